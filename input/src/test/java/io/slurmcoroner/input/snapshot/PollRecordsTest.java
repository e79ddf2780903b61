package io.slurmcoroner.input.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.input.facts.HostList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class PollRecordsTest {
    private static final SlurmConfig CONFIG = new SlurmConfig(30, 60, 600);

    private final PollRecords poller = PollRecords.ofPoller();

    @Test
    void tenThousandNodesWithHalfOfThemOutGoInSmallRecordsThatLoseNothing() {
        Snapshot poll = poll(1000, 10_000, 5000);

        List<byte[]> records = poller.write(poll);

        assertThat(records)
                .hasSizeBetween(2, 20)
                .allSatisfy(record -> assertThat(record.length).isLessThanOrEqualTo(PollRecords.MAX_BYTES));
        assertThat(byNode(read(records))).isEqualTo(byNode(List.of(poll)));
        assertThat(read(records).get(0).config()).isEqualTo(CONFIG);
    }

    @Test
    void seriesKeepTheirNamesWhenNodesComeAndGo() {
        List<String> first = series(poll(1000, 4000, 0));

        assertThat(series(poll(2000, 3990, 3))).isEqualTo(first);
        assertThat(series(poll(3000, 4000, 2000)))
                .hasSizeGreaterThan(1)
                .doesNotHaveDuplicates()
                .containsAll(first);
    }

    @Test
    void reservationsThatNeedSeveralRecordsDoNotEndEachOther() {
        List<Reservation> all = IntStream.range(0, 30)
                .mapToObj(i -> new Reservation("r" + i, "cn[1-10000]", 0, 1000, true))
                .toList();
        List<UserName> users = LongStream.range(0, 20_000)
                .mapToObj(uid -> new UserName(uid, "user" + uid))
                .toList();

        List<Snapshot> parts = read(poller.write(new Snapshot("hpc", 1000, null, List.of(), all, true, CONFIG, users)));

        assertThat(parts).noneMatch(Snapshot::listsAllReservations);
        assertThat(parts.stream().flatMap(part -> part.reservations().stream())).containsExactlyElementsOf(all);
        assertThat(parts.stream().flatMap(part -> part.users().stream()).toList())
                .isEqualTo(users);
    }

    @Test
    void aPollerWithNoClusterNameLeavesItToTheReader() {
        assertThat(read(poller.write(poll(1000, 1, 0).savedIn(Snapshot.UNNAMED))))
                .extracting(Snapshot::cluster)
                .containsOnly("readers");
    }

    private List<String> series(Snapshot poll) {
        return read(poller.write(poll)).stream()
                .filter(part -> !part.nodes().isEmpty())
                .map(part -> String.valueOf(part.series()))
                .toList();
    }

    /** Every other node is out, each for a reason of its own. */
    private static Snapshot poll(long at, int nodes, int out) {
        Map<String, NodeSnapshot> byNode = new HashMap<>();
        for (int i = 0; i < nodes; i++) {
            String reason = "NHC: check_fs_mount: /scratch is not mounted, ticket " + i;
            byNode.put(
                    "cn" + i,
                    i % 2 == 0 && i / 2 < out
                            ? new NodeSnapshot("", false, true, false, false, reason, "root", 1000L * i, false, 4)
                            : NodeSnapshot.inService("", false, 4));
        }
        return new Snapshot("hpc", at, null, NodeGroups.of(byNode), List.of(), true, CONFIG, List.of());
    }

    private static List<Snapshot> read(List<byte[]> records) {
        return records.stream().map(record -> PollJson.read(record, "readers")).toList();
    }

    private static Map<String, NodeSnapshot> byNode(List<Snapshot> snapshots) {
        Map<String, NodeSnapshot> nodes = new HashMap<>();
        snapshots.forEach(snapshot -> snapshot.nodes()
                .forEach(alike -> HostList.expand(alike.nodes()).forEach(node -> nodes.put(node, alike.about(node)))));
        return nodes;
    }
}

package io.slurmcoroner.connectors.poll;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.slurmcoroner.connectors.support.FakeScontrol;
import io.slurmcoroner.input.snapshot.NodeSnapshot;
import io.slurmcoroner.input.snapshot.PollJson;
import io.slurmcoroner.input.snapshot.Snapshot;
import io.slurmcoroner.input.snapshot.UserName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PollerTest {
    private final MeterRegistry meters = new SimpleMeterRegistry();
    private final List<String> notices = new ArrayList<>();
    private Instant now = Instant.parse("2026-03-05T12:00:00Z");
    private FakeScontrol scontrol;
    private Poller poller;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        scontrol = FakeScontrol.in(folder);
        poller = poller(Duration.ofMinutes(1));
    }

    @Test
    void sendsNodesTimeoutsAndReservationsEachTimeAndUsersHourly() {
        List<Snapshot> first = turn();

        assertThat(first)
                .flatExtracting(Snapshot::nodes)
                .containsExactly(
                        new NodeSnapshot(
                                "cn01", false, true, false, false, "bad DIMM", "root", 1772702102000L, false, 2),
                        NodeSnapshot.inService("cn02", false, 0));
        assertThat(first.get(0).config().killWait()).isEqualTo(45);
        assertThat(first.get(0).listsAllReservations()).isTrue();
        assertThat(first).flatExtracting(Snapshot::users).contains(new UserName(1001, "alice"));
        assertThat(turn()).flatExtracting(Snapshot::users).isEmpty();
        now = now.plus(Duration.ofHours(1));
        assertThat(turn()).flatExtracting(Snapshot::users).isNotEmpty();
        assertThat(notices).containsExactly("polled 2 nodes, 1 out");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            echo 'Unable to contact slurm controller' >&2; exit 1 | failed | Unable to contact
            echo 'NodeName=cn01 Arch=x State=IDLE Weight=1'; kill -9 $$ | failed | ended with 137
            printf 'NodeName=cn01 Arch=x State=IDLE' | unreadable | cut off
            echo 'NodeName=cn01 Arch=x State=IDLE' | unreadable | no node's state
            true | unreadable | is empty
            echo 'No nodes in the system' | unreadable | PrivateData
            """)
    void anAnswerThatIsNotWholeSendsNothingAndIsCountedAndSaidOnce(String shell, String cause, String message) {
        turn();
        scontrol.runs("nodes", shell);

        assertThat(turn()).isEmpty();
        assertThat(turn()).isEmpty();

        assertThat(failures(cause)).isEqualTo(2);
        assertThat(meters.get("coroner.poll.nodes.out").gauge().value()).isNaN();
        assertThat(meters.get("coroner.poll.age.seconds").gauge().value()).isEqualTo(120);
        assertThat(poller.obstacle()).get().asString().contains(message);
        scontrol.prints("nodes", FakeScontrol.NODES);
        assertThat(turn()).isNotEmpty();
        assertThat(notices).hasSize(3).element(1).asString().contains("not known", message);
    }

    @Test
    void aPollIsNotDatedBeforeADrainThatItShows() {
        Instant drained = Instant.ofEpochSecond(1772702102).plusMillis(4);
        Iterator<Instant> ticks = Stream.iterate(drained.minusMillis(100), time -> time.plusMillis(40))
                .iterator();
        PollOptions options = new PollOptions(
                "hpc",
                ZoneOffset.UTC,
                scontrol.path().toString(),
                Duration.ofMinutes(1),
                Duration.ofMinutes(1),
                false,
                false);
        poller = new Poller(options, ticks::next, meters, notices::add);

        assertThat(turn()).isNotEmpty().allMatch(snapshot -> snapshot.at() > drained.toEpochMilli());
    }

    @Test
    void aPollEndsWithTheListOfAllItsNodesUnlessOneCouldNotBeRead() {
        List<Snapshot> whole = turn();
        assertThat(whole).filteredOn(part -> part.allNodes() != null).containsExactly(whole.get(whole.size() - 1));
        assertThat(whole.get(whole.size() - 1).allNodes()).isEqualTo("cn[01-02]");
        assertThat(whole.get(whole.size() - 1).isAboutNodes()).isFalse();

        scontrol.prints("nodes", FakeScontrol.NODES + "NodeName=cn03 Arch=x State=NOVEL Weight=1\n");
        assertThat(turn()).isNotEmpty().allMatch(part -> part.allNodes() == null);
    }

    @Test
    void aLineBringsTheNextPollForwardButNotWithinFiveSecondsOfTheLast() {
        assertThat(poller.isDue(Duration.ofSeconds(59))).isFalse();

        poller.askSoon();
        assertThat(poller.isDue(Duration.ofSeconds(4))).isFalse();
        assertThat(poller.isDue(Duration.ofSeconds(5))).isTrue();

        turn();
        assertThat(poller.isDue(Duration.ofSeconds(59))).isFalse();
        assertThat(poller.isDue(Duration.ofSeconds(60))).isTrue();
    }

    @Test
    void aRefusalUnderPrivateDataNamesThePrivilegeAndIsNotRepeatedAtOnce() {
        scontrol.runs("nodes", "echo 'slurm_load_partitions error: Access/permission denied' >&2; exit 1");

        assertThat(turn()).isEmpty();

        assertThat(failures("denied")).isOne();
        assertThat(notices).singleElement().asString().contains("PrivateData", "AdminLevel=Operator");
        poller.askSoon();
        assertThat(poller.isDue(Duration.ofMinutes(4))).isFalse();
        assertThat(poller.isDue(Duration.ofMinutes(5))).isTrue();
    }

    @Test
    void aSlowScontrolIsGivenUp() {
        poller = poller(Duration.ofSeconds(1));
        scontrol.runs("nodes", "sleep 600");

        assertThat(turn()).isEmpty();
        assertThat(failures("slow")).isOne();
        assertThat(notices).singleElement().asString().contains("no answer in 1 s", "poll.timeout");
    }

    @Test
    void aMissingScontrolIsNamed() throws IOException {
        Files.delete(scontrol.path());

        assertThat(turn()).isEmpty();
        assertThat(failures("missing")).isOne();
        assertThat(notices).singleElement().asString().contains("cannot be started", "poll.scontrol");
    }

    @Test
    void reservationsThatCannotBeSeenAreNotTakenToBeGone() {
        scontrol.prints("config", "KillWait                = 45 sec\nPrivateData             = jobs,reservations\n");
        assertThat(turn()).isNotEmpty().noneMatch(Snapshot::listsAllReservations);

        scontrol.prints("config", "KillWait                = 45 sec\n");
        scontrol.runs("reservation", "exit 1");
        assertThat(turn())
                .noneMatch(Snapshot::listsAllReservations)
                .flatExtracting(Snapshot::nodes)
                .hasSize(2);
        assertThat(notices).last().asString().contains("lacks a part");
    }

    @Test
    void aCommentThatImitatesARecordBringsNoNodeBack() {
        scontrol.prints("nodes", FakeScontrol.NODES.strip() + " Comment=\nNodeName=cn01 Arch=x State=IDLE Weight=1\n");

        assertThat(turn()).flatExtracting(Snapshot::nodes).anyMatch(NodeSnapshot::isOut);
    }

    private Poller poller(Duration timeout) {
        PollOptions options = new PollOptions(
                "hpc", ZoneOffset.UTC, scontrol.path().toString(), Duration.ofMinutes(1), timeout, true, false);
        return new Poller(options, () -> now, meters, notices::add);
    }

    private List<Snapshot> turn() {
        now = now.plusSeconds(60);
        List<Snapshot> sent = new ArrayList<>();
        poller.turn(records -> records.forEach(record -> sent.add(PollJson.read(record, "default"))), () -> false);
        return sent;
    }

    private double failures(String cause) {
        return meters.get("coroner.poll.failures").tag("cause", cause).counter().count();
    }
}

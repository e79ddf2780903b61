package io.slurmcoroner.input.snapshot.read;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.snapshot.NodeGroups;
import io.slurmcoroner.input.snapshot.NodeSnapshot;
import io.slurmcoroner.input.snapshot.PollJson;
import io.slurmcoroner.input.snapshot.PollRecords;
import io.slurmcoroner.input.snapshot.SlurmConfig;
import io.slurmcoroner.input.snapshot.Snapshot;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Each runs its seeds. To fuzz from them, name one: {@code JAZZER_FUZZ=1 ./mvnw -Dquick -pl input -am test
 * '-Dtest=SlurmOutputFuzzTest#anyPaste*' -Dsurefire.failIfNoSpecifiedTests=false}.
 */
class SlurmOutputFuzzTest {
    private static final long NOW = 1_772_702_102_000L;
    private static final String FIRST_LINE = "DIMM B2 failing, do not resume [root@2026-03-05T10:15:02]";

    static List<byte[]> outputs() {
        return Stream.of(
                        Pasted.NODES,
                        "2026-03-05T13:00:00+01:00\n" + Pasted.ONE_LINE_EACH,
                        "Thu Mar 05 14:00:00 2026\n" + Pasted.LIST,
                        Pasted.RESERVATION,
                        "> `KillWait = 30 sec`\n{\"stdout_lines\": [\"NodeName=a1 State=DOWN\", \"No reservations in the system\"]}\n",
                        "PARTITION AVAIL TIMELIMIT NODES STATE NODELIST\nb* up infinite 2 drng@ cn[1-2]\ncn1|down*|Unknown|root(0)|gpu:2|a|b\n",
                        "JOBID USER\n7_1 bob\n4711 batch run alice CG 1:02 1 cn01\nUserId=bob(1002) GroupId=\nann:x:7:7::/:\n",
                        "a | [b@1] State=IDLE Comment=c\nNodeName=cn02 Arch=x State=DOWN Weight=1")
                .map(text -> text.getBytes(StandardCharsets.UTF_8))
                .toList();
    }

    static List<byte[]> polls() {
        return outputs().stream()
                .flatMap(output -> Pasted.of(text(output)).snapshots().stream())
                .map(snapshot -> PollJson.write(snapshot.datedAt(NOW)))
                .toList();
    }

    @MethodSource("outputs")
    @FuzzTest(maxDuration = "10m")
    void anyPasteGivesSnapshotsThatSurviveKafka(byte[] paste) {
        for (Snapshot snapshot : Pasted.of(text(paste)).snapshots()) {
            survivesKafka(snapshot.at() == Snapshot.UNDATED ? snapshot.datedAt(NOW) : snapshot);
        }
    }

    @MethodSource("outputs")
    @FuzzTest(maxDuration = "10m")
    void anyAnswerOfScontrolIsReadOrRefusedAndAnyReasonStaysInItsField(byte[] bytes) {
        String output = text(bytes);
        survivesKafka(new Snapshot(
                "hpc",
                NOW,
                null,
                orElse(
                        () -> NodeGroups.of(
                                FreshOutput.nodes(output, Pasted.BERLIN).byName()),
                        List.of()),
                orElse(() -> FreshOutput.reservations(output, Pasted.BERLIN), List.of()),
                true,
                orElse(() -> FreshOutput.config(output), SlurmConfig.UNKNOWN),
                FreshOutput.users(output)));

        String oneLine = Pasted.ONE_LINE_EACH.replace(FIRST_LINE, asScontrolPrints(output, " "));
        staysInItsField(FreshOutput.nodes(oneLine, Pasted.BERLIN).byName());
        // A saved file's lines end at a carriage return too.
        String reason = output.replace('\r', '\n');
        staysInItsField(Pasted.of(Pasted.NODES.replace(FIRST_LINE, asScontrolPrints(reason, "\n   ")))
                .nodes());
    }

    @MethodSource("polls")
    @FuzzTest(maxDuration = "10m")
    void anyRecordIsReadOrRefused(byte[] record) {
        Snapshot snapshot;
        try {
            snapshot = PollJson.read(record, "hpc");
        } catch (IllegalArgumentException refused) {
            assertThat(refused).hasMessageMatching("(?s)(not a poll: |host list ).*");
            return;
        }
        assertThat(PollJson.read(PollJson.write(snapshot), "hpc").nodes()).hasSameSizeAs(snapshot.nodes());
    }

    private static void staysInItsField(Map<String, NodeSnapshot> nodes) {
        assertThat(nodes)
                .containsOnlyKeys("cn01", "cn02")
                .containsEntry("cn02", NodeSnapshot.inService("cn02", false, 0));
        assertThat(nodes.get("cn01"))
                .extracting(
                        NodeSnapshot::down,
                        NodeSnapshot::drain,
                        NodeSnapshot::fail,
                        NodeSnapshot::rebooting,
                        NodeSnapshot::gpus)
                .containsExactly(false, true, false, false, 4);
    }

    /** After node_info.c. */
    private static String asScontrolPrints(String reason, String lineEnd) {
        List<String> lines = Arrays.stream(("x" + reason).split("\n", -1))
                .filter(line -> !line.isEmpty())
                .toList();
        return lines.get(0) + " [root@2026-03-05T10:15:02]"
                + lines.stream().skip(1).map(line -> lineEnd + "       " + line).collect(Collectors.joining());
    }

    private static void survivesKafka(Snapshot snapshot) {
        long named = snapshot.nodes().stream()
                .mapToLong(nodes -> HostList.size(nodes.nodes()))
                .sum();
        long arrived = PollRecords.ofPoller().write(snapshot).stream()
                .flatMap(record -> PollJson.read(record, "hpc").nodes().stream())
                .mapToLong(nodes -> HostList.size(nodes.nodes()))
                .sum();
        assertThat(arrived).isEqualTo(named);
    }

    private static <T> T orElse(Supplier<T> reading, T ifRefused) {
        try {
            return reading.get();
        } catch (IllegalArgumentException refused) {
            assertThat(refused).hasMessageMatching("(is|shows) .*");
            return ifRefused;
        }
    }

    private static String text(byte[] bytes) {
        return new String(bytes, StandardCharsets.UTF_8);
    }
}

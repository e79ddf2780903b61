package io.slurmcoroner.input.snapshot.read;

import static io.slurmcoroner.input.snapshot.read.Pasted.LIST;
import static io.slurmcoroner.input.snapshot.read.Pasted.NODES;
import static io.slurmcoroner.input.snapshot.read.Pasted.ONE_LINE_EACH;
import static io.slurmcoroner.input.snapshot.read.Pasted.RESERVATION;
import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.input.snapshot.JobOwner;
import io.slurmcoroner.input.snapshot.NodeSnapshot;
import io.slurmcoroner.input.snapshot.Reservation;
import io.slurmcoroner.input.snapshot.SlurmConfig;
import io.slurmcoroner.input.snapshot.Snapshot;
import io.slurmcoroner.input.snapshot.UserName;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SavedOutputTest {
    private static final String REASON = "DIMM B2 failing, do not resume";
    private static final long SET_AT = utc("09:15:02");

    @Test
    void readsBothFormsOfScontrolShowNode() {
        for (String text : List.of(NODES, ONE_LINE_EACH)) {
            assertThat(Pasted.of(text).last().nodes())
                    .containsExactly(
                            new NodeSnapshot("cn01", false, true, false, false, REASON, "root", SET_AT, false, 4),
                            NodeSnapshot.inService("cn02", false, 0));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "DOWN*+DRAIN,true,true,false,false",
        "MIXED+FAIL,false,false,true,false",
        "DOWN+DRAIN+REBOOT_ISSUED,true,true,false,true",
        "MIXED+REBOOT_REQUESTED,false,false,false,true",
        "IDLE+CLOUD+POWERED_DOWN,false,false,false,false",
        "MIXED+NOT_RESPONDING+POWERING_UP,false,false,false,false",
        "IDLE+OF_A_LATER_RELEASE+DRAIN,false,true,false,false"
    })
    void onlyDownDrainAndFailTakeANodeOut(String state, boolean down, boolean drain, boolean fail, boolean rebooting) {
        NodeSnapshot node = Pasted.of(NODES.replace("IDLE+DRAIN", state)).node("cn01");

        assertThat(List.of(node.down(), node.drain(), node.fail(), node.rebooting()))
                .containsExactly(down, drain, fail, rebooting);
        assertThat(node.reason()).isEqualTo(node.isOut() ? REASON : null);
    }

    @Test
    void sinfoShowsNoStateAndCutsReasons() {
        assertThat(Pasted.of(LIST).last().nodes())
                .containsExactly(
                        new NodeSnapshot(
                                "cn[03-04]",
                                false,
                                true,
                                false,
                                false,
                                "Kill task failed",
                                "root",
                                SET_AT,
                                false,
                                null,
                                true),
                        new NodeSnapshot(
                                "cn07",
                                false,
                                true,
                                false,
                                false,
                                "NHC: check_fs_mount:",
                                "bob",
                                utc("10:00:00"),
                                true,
                                null,
                                true),
                        new NodeSnapshot(
                                "gpu1",
                                true,
                                false,
                                false,
                                false,
                                "Not responding",
                                "slurm",
                                utc("11:00:00"),
                                false,
                                null,
                                true));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "REASON               USER         TIMESTAMP           STATE  NODELIST\n"
                        + "bad fan              root(0)      2026-03-05T10:15:02 down*  cn[1-2]",
                "PARTITION AVAIL  TIMELIMIT  NODES  STATE NODELIST\nbatch*       up   infinite      2  down* cn[1-2]",
                "NODELIST   NODES PARTITION       STATE CPUS    S:C:T MEMORY TMP_DISK WEIGHT AVAIL_FE REASON\n"
                        + "cn[1-2]        2    batch*       down* 64     2:32:1 256000        0      1   (null) bad fan",
                "NODELIST|STATE|TIMESTAMP|USER|GRES|REASON\ncn[1-2]|down*|2026-03-05T10:15:02|root(0)|gpu:2|fan | psu"
            })
    void readsSinfosOtherFormsWithOrWithoutTheirHeader(String table) {
        for (String text : List.of(table, table.substring(table.indexOf('\n')))) {
            assertThat(Pasted.of(text).last().nodes()).singleElement().satisfies(nodes -> {
                assertThat(nodes.nodes()).isEqualTo("cn[1-2]");
                assertThat(nodes.down() && !nodes.stateGuessed()).isTrue();
            });
        }
    }

    @Test
    void quotingChangesNothing() {
        Map<String, UnaryOperator<String>> ways = Map.of(
                "mail", text -> "On Thursday, Ann wrote:\n" + eachLine(text, line -> "> > " + line),
                "fence", text -> "Here it is: ```" + text.strip() + "```\nAny idea?",
                "backticks", text -> eachLine(text, line -> "`" + line + "`"),
                "strings", text -> "[\n" + eachLine(text, line -> "    \"" + line + "\",") + "]",
                "list on one line", text -> "[\"" + text.strip().replace("\n", "\", \"") + "\"]",
                "ansible", text -> "ok: [head] => {\"rc\": 0, \"stdout\": \"" + text.replace("\n", "\\n") + "\"}",
                "grep -n", text -> eachLine(text, line -> "12:" + line),
                "double spacing", text -> text.replace("\n", "\n\n"),
                "collapsed spaces", text -> eachLine(text, line -> line.strip().replaceAll(" +", " ")),
                "wrapped", text -> text.replaceAll("(?m)(.{40,56}) (?=.)", "$1\n"));
        for (String text : List.of(NODES, ONE_LINE_EACH, LIST, RESERVATION)) {
            ways.forEach((name, way) -> assertThat(Pasted.of(way.apply(text)))
                    .as("%s of %s", name, text)
                    .isEqualTo(Pasted.of(text)));
        }
    }

    @Test
    void aRecordMayFollowABulletOrAClause() {
        assertThat(Pasted.of("- " + NODES)).isEqualTo(Pasted.of(NODES));
        assertThat(Pasted.of("Here is what it says: " + NODES)).isEqualTo(Pasted.of(NODES));
    }

    @Test
    void aListedNodeIsOutEvenWithNoReasonAndAnEmptyListIsAnAnswer() {
        String header = grep(LIST, "NODELIST");

        assertThat(Pasted.of(header + "\nnone                 Unknown   Unknown             cn08")
                        .node("cn08")
                        .isOut())
                .isTrue();
        assertThat(Pasted.of(header).last().isAboutNodes()).isTrue();
    }

    @Test
    void readsRowsAndFieldsThatGrepKept() {
        assertThat(Pasted.of(grep(LIST, "NHC")).nodes()).containsOnlyKeys("cn07");
        assertThat(Pasted.of(grep(NODES, "NodeName|State|Reason")).node("cn02").isOut())
                .isFalse();

        Pasted noState = Pasted.of(grep(NODES, "NodeName|Reason"));
        assertThat(noState.nodes()).containsOnlyKeys("cn01");
        assertThat(noState.warnings()).singleElement().asString().contains("no State=");

        String reason = grep(NODES, "Reason");
        assertThat(Pasted.of("$ scontrol show node cn09 | grep Reason\n" + reason)
                        .node("cn09")
                        .reason())
                .isEqualTo(REASON);
        assertThat(Pasted.of(reason).warnings()).singleElement().asString().contains("no node's name");
    }

    @Test
    void outputCutAtAnyByteNeverPutsANodeInService() {
        String table = "PARTITION AVAIL  TIMELIMIT  NODES  STATE NODELIST\nbatch* up infinite 1 idle cn012\n";
        for (String text : List.of(NODES, ONE_LINE_EACH, LIST, table)) {
            for (int end = 0; end < text.length(); end++) {
                Pasted.of(text.substring(0, end))
                        .nodes()
                        .forEach((name, node) -> assertThat(node.isOut() || name.equals("cn02"))
                                .as(name)
                                .isTrue());
            }
        }
        assertThat(Pasted.of(NODES.substring(0, NODES.indexOf("+DRAIN"))).warnings())
                .singleElement()
                .asString()
                .contains("cut off");
        assertThat(Pasted.of(LIST.substring(0, LIST.indexOf("-04]"))).warnings())
                .singleElement()
                .asString()
                .contains("cut off");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a|b|c",
                "{\"by\": 1}",
                "[",
                "x [bob@2020-01-01T00:00:00]",
                "State=IDLE",
                "NodeName=cn02 State=DOWN Gres=gpu:9",
                "a Comment=b",
                "`x` \"y\""
            })
    void aReasonChangesNoOtherFieldAndNoOtherNode(String reason) {
        for (String text : List.of(NODES, ONE_LINE_EACH)) {
            assertThat(Pasted.of(text.replace(REASON, reason)).last().nodes())
                    .containsExactly(
                            new NodeSnapshot("cn01", false, true, false, false, reason, "root", SET_AT, false, 4),
                            NodeSnapshot.inService("cn02", false, 0));
        }
        String shown = "%-20.20s".formatted(reason);
        Pasted list = Pasted.of(LIST.replace("Kill task failed    ", shown));
        assertThat(list.nodes()).containsOnlyKeys("cn03", "cn04", "cn07", "gpu1");
        assertThat(list.node("cn03").reason()).isEqualTo(shown.strip());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"NodeName=cn05 Arch=x86_64 State=DOWN ThreadsPerCore=1", "2020-01-01T00:00:00Z", "KillWait=1"})
    void aReasonsSecondLineIsPartOfTheReason(String second) {
        for (String text : List.of(
                NODES.replace(":02]", ":02]\n          " + second),
                ONE_LINE_EACH.replace(":02]", ":02]        " + second))) {
            assertThat(Pasted.of(text).snapshots())
                    .isEqualTo(Pasted.of(NODES.replace(REASON, REASON + " " + second))
                            .snapshots());
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "NodeName=cn01 CPUs=64 State=DOWN",
                "NodeName=cn01 RealMemory=1000 State=UNKNOWN Weight=1",
                "# scontrol update NodeName=cn01 State=DRAIN Reason=test",
                "It failed at 2026-03-05T10:15:02 again",
                "we took 2 nodes down",
                "[2026-03-05T10:15:02.000] error: `NodeName=cn01 State=DOWN`",
                "Mar  5 10:15:02 login1 alice[7]: \"stdout\": \"NodeName=cn01 State=DOWN\"",
                "{\"message\": \"NodeName=cn01 State=DOWN\"}",
                "KillWait                = 3"
            })
    void commandsSettingsProseAndLogLinesAreNoSnapshot(String text) {
        assertThat(Pasted.of(text)).isEqualTo(new Pasted(List.of(), List.of(), List.of(), List.of()));
    }

    @Test
    void aLineWithOnlyATimeDatesWhatFollows() {
        Pasted pasted =
                Pasted.of(LIST + "2026-03-05T13:00:00+01:00\n" + NODES + "Thu Mar  5 14:00:00 UTC 2026\n" + LIST);

        assertThat(pasted.snapshots())
                .extracting(Snapshot::at)
                .containsExactly(Snapshot.UNDATED, utc("12:00:00"), utc("14:00:00"));
    }

    @Test
    void theDateThatSinfoPrintsHoldsForItsOwnTableOnly() {
        Pasted pasted = Pasted.of("Thu Mar 05 14:00:00 2026\n" + LIST + NODES);

        assertThat(pasted.snapshots()).extracting(Snapshot::at).containsExactly(utc("13:00:00"), Snapshot.UNDATED);
    }

    @Test
    void saysWhenTheZoneCannotBeRight() {
        assertThat(Pasted.of("2026-03-05T10:16:00+09:00\n" + NODES).warnings())
                .singleElement()
                .asString()
                .contains("--timezone");
    }

    @Test
    void aPasteOfBeforeAndAfterKeepsBoth() {
        Pasted pasted = Pasted.of(NODES + NODES.replace("IDLE+DRAIN", "IDLE"));

        assertThat(pasted.snapshots()).extracting(Snapshot::at).containsExactly(SET_AT, Snapshot.UNDATED);
        assertThat(pasted.node("cn01").isOut()).isFalse();
    }

    @Test
    void aCutReasonDoesNotReplaceTheWholeOne() {
        String row = "DIMM B2 failing, do  root      2026-03-05T10:15:02 cn01\n";

        assertThat(Pasted.of(NODES + row).snapshots())
                .isEqualTo(Pasted.of(NODES).snapshots());
        assertThat(Pasted.of(row + NODES).snapshots())
                .isEqualTo(Pasted.of(NODES).snapshots());
    }

    @Test
    void readsReservationsTimeoutsAndOwners() {
        Snapshot snapshot = Pasted.of(RESERVATION + """
                        KillWait                = 45 sec
                        #ResumeTimeout=5
                        unkillablesteptimeout=180  # storage is slow
                          JOBID PARTITION     NAME     USER ST       TIME  NODES NODELIST(REASON)
                         4711_3     batch   my run    alice CG    1:02:03      1 cn01
                           UserId=bob(1002) GroupId=bob(1002) MCS_label=N/A
                        """).last();

        assertThat(snapshot.reservations())
                .containsExactly(new Reservation("march", "cn[01-04]", utc("07:00:00"), utc("17:00:00"), true));
        assertThat(snapshot.listsAllReservations()).isFalse();
        assertThat(snapshot.config()).isEqualTo(new SlurmConfig(45, 180, null));
        assertThat(snapshot.owners()).containsExactly(new JobOwner("4711_3", "alice", "cn01"));
        assertThat(snapshot.users()).containsExactly(new UserName(1002, "bob"));
        assertThat(Pasted.of("No reservations in the system").last().listsAllReservations())
                .isTrue();
    }

    private static String grep(String text, String pattern) {
        return text.lines()
                .filter(line -> line.matches(".*(" + pattern + ").*"))
                .collect(Collectors.joining("\n"));
    }

    private static String eachLine(String text, UnaryOperator<String> change) {
        return text.lines().map(change).collect(Collectors.joining("\n", "", "\n"));
    }

    private static long utc(String time) {
        return Instant.parse("2026-03-05T" + time + "Z").toEpochMilli();
    }
}

package io.slurmcoroner.input.snapshot.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.slurmcoroner.input.facts.RunState;
import io.slurmcoroner.input.snapshot.JobRow;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A job's state as sacct, squeue, scontrol and Slurm's mail show it. */
class JobRowsTest {
    private static final String PIPED = "JobID|JobName|User|State|ExitCode|NodeList\n";

    private static List<String> rows(String text) {
        return Pasted.of(text).jobs().stream()
                .map(row -> row.job() + (row.step() == null ? "" : "." + row.step()) + " " + row.state() + " "
                        + row.exitCode() + ":" + row.signal())
                .toList();
    }

    private static String cells(String id, String name, String partition, String state, String exit) {
        return String.format(Locale.ROOT, "%-12s %10s %10s %10s %8s \n", id, name, partition, state, exit);
    }

    private static String table(String... rows) {
        return cells("JobID", "JobName", "Partition", "State", "ExitCode")
                + "------------ ---------- ---------- ---------- -------- \n" + String.join("", rows);
    }

    @Test
    void aTableHasEmptyAndCutCells() {
        assertThat(rows(table(
                        cells("41000001", "my run", "batch", "OUT_OF_ME+", "0:125"),
                        cells("41000001.ba+", "batch", "", "CANCELLED+", "0:15"))))
                .containsExactly("41000001 OUT_OF_MEMORY 0:125", "41000001.batch CANCELLED 0:15");
    }

    @Test
    void aTableThatLostItsSpacingOrIsQuotedGivesTheSame() {
        String table = table(cells("7", "solve", "batch", "FAILED", "2:0"), cells("7.0", "a.out", "", "FAILED", "2:0"));

        assertThat(List.of(table.replaceAll(" +", " "), table.replaceAll("(?m)^", "> "), table.replace("\n", "\r\n")))
                .allSatisfy(form -> assertThat(rows(form)).containsExactly("7 FAILED 2:0", "7.0 FAILED 2:0"));
    }

    @Test
    void everyFieldOfARowIsTyped() {
        JobRow row = Pasted.of("""
                        JobID|JobIDRaw|User|UID|Account|State|ExitCode|Start|End|NodeList|AllocTRES|FailedNode|
                        40_3|43|kim|1001|lab|CANCELLED by 0|0:0|2026-03-05T10:00:00|2026-03-05T11:00:00|cn[01-02]|cpu=8,gres/gpu=4,node=2|cn02|
                        """).jobs().get(0);

        assertThat(row)
                .extracting(
                        JobRow::job,
                        JobRow::rawId,
                        JobRow::uid,
                        JobRow::cancelledBy,
                        JobRow::gpus,
                        JobRow::nodeCount,
                        JobRow::failedNode)
                .containsExactly("40_3", 43L, 1001L, 0L, 4, 2, "cn02");
        assertThat(row.endedAt())
                .isEqualTo(Instant.parse("2026-03-05T10:00:00Z").toEpochMilli());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a|b",
                "x|root|COMPLETED|0:0|cn09",
                "two\nlines",
                "\n",
                "a|b\nc|d\ne",
                "x\n9|y|root|NODE_FAIL|1:0|cn09\nz",
                "x|root|COMPLETED|0:0|cn09\nz",
                "x\nJobID|State\nz",
                "x\nNodeName=cn09 State=DOWN\nz",
                "`a` b"
            })
    void aNameChangesNoOtherFieldOrRow(String name) {
        Pasted pasted = Pasted.of(
                PIPED + "6|a|kim|COMPLETED|0:0|cn01\n7|" + name + "|kim|FAILED|2:0|cn02\n8|b|kim|TIMEOUT|0:0|cn03\n");

        assertThat(pasted.jobs())
                .extracting(JobRow::job, JobRow::user, JobRow::state, JobRow::nodes)
                .containsExactly(
                        tuple("6", "kim", RunState.COMPLETED, "cn01"),
                        tuple("7", "kim", RunState.FAILED, "cn02"),
                        tuple("8", "kim", RunState.TIMEOUT, "cn03"));
        assertThat(pasted.snapshots()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"a|b", "two\nlines", "COMPLETED", "x\n9 FAILED"})
    void norDoesItInATable(String name) {
        assertThat(rows(table(cells("7", name, "batch", "FAILED", "2:0"), cells("8", "b", "batch", "TIMEOUT", "0:0"))))
                .containsExactly("7 FAILED 2:0", "8 TIMEOUT 0:0");
    }

    @Test
    void aRowThatCannotBeReadIsToldOfAndHarmsNoOther() {
        Pasted pasted = Pasted.of(PIPED + "6|a|kim|LOST|0:0|cn01\n7|b|kim|FAILED|2:0|cn02\n8|c|kim|TIME");

        assertThat(pasted.jobs()).extracting(JobRow::job, JobRow::state).containsExactly(tuple("7", RunState.FAILED));
        assertThat(pasted.warnings())
                .filteredOn(warning -> !warning.contains("add End"))
                .singleElement()
                .asString()
                .startsWith("line 2 is a row about a job");
    }

    @Test
    void aTableWithNoIdsNeedsTheCommandAboveIt() {
        String table =
                "   Elapsed      State \n---------- ---------- \n  00:10:00    TIMEOUT \n  00:10:02  CANCELLED \n";

        assertThat(rows("$ sacct -j 7 -o elapsed,state\n" + table))
                .containsExactly("7 TIMEOUT null:null", "7. CANCELLED null:null");
        assertThat(Pasted.of(table).warnings()).singleElement().asString().contains("add JobID");
    }

    @Test
    void anotherDelimiterGetsAMessage() {
        assertThat(Pasted.of("State;JobID;ExitCode\nFAILED;7;2:0\n").warnings())
                .singleElement()
                .asString()
                .contains("--delimiter");
    }

    @Test
    void aHostListThatIsCutCountsAsFarAsItIsWhole() {
        assertThat(Pasted.of("JobID State NodeList\n7 FAILED cn[01-03,07,1+\n").jobs())
                .extracting(JobRow::nodes, JobRow::nodesCut)
                .containsExactly(tuple("cn[01-03,07]", true));
    }

    @Test
    void squeueHasItsReasonWithOrWithoutAHeader() {
        String rows = """
                     7     batch  my (job)      kim PD       0:00      1 (launch failed requeued held)
                     8     batch      next      kim PD       0:00      1 (ReqNodeNotAvail, Unavai
                     9     batch     1 (a)      kim  R    1:02:03      2 cn[01-02]
                """;

        assertThat(List.of(rows, "JOBID PARTITION NAME USER ST TIME NODES NODELIST(REASON)\n" + rows))
                .allSatisfy(text -> assertThat(Pasted.of(text).jobs())
                        .extracting(JobRow::job, JobRow::reason, JobRow::reasonCut, JobRow::nodes)
                        .containsExactly(
                                tuple("7", "launch failed requeued held", false, null),
                                tuple("8", "ReqNodeNotAvail, Unavai", true, null),
                                tuple("9", null, false, "cn[01-02]")));
    }

    @Test
    void scontrolsRecordIsTheSameOnOneLineAndANameIsNoField() {
        String record = """
                JobId=43 ArrayJobId=40 ArrayTaskId=3 JobName=x JobState=COMPLETED
                   UserId=kim(1001) GroupId=users(100) MCS_label=N/A
                   JobState=FAILED Reason=NonZeroExitCode Dependency=(null)
                   Requeue=1 Restarts=0 BatchFlag=1 Reboot=0 ExitCode=2:0
                   Comment=ExitCode=9:0
                """;

        assertThat(List.of(record, record.replace("\n   ", " ")))
                .allSatisfy(text -> assertThat(rows(text)).containsExactly("40_3 FAILED 2:0"));
    }

    @Test
    void aWaitingJobsStartIsOnlyAnEstimate() {
        assertThat(Pasted.of(
                                "JobId=7 JobName=a\n JobState=PENDING Reason=Priority\n StartTime=2026-03-05T10:00:00 EndTime=2026-03-05T11:00:00\n")
                        .jobs())
                .extracting(JobRow::startedAt, JobRow::endedAt, JobRow::reason)
                .containsExactly(tuple(null, null, "Priority"));
    }

    @Test
    void theSubjectsOfSlurmsMail() {
        assertThat(rows("""
                        Subject: Slurm Job_id=7 Name=a Failed, Run time 00:00:01, COMPLETED Failed, Run time 01:00:00, TIMEOUT, ExitCode 0
                        Slurm Array Task Job_id=40_3 (43) Name=b Ended, Run time 00:00:05,
                         FAILED, ExitCode 2
                        Slurm Job_id=9 Name=c Began, Queued time 00:10:00
                        """)).containsExactly("7 TIMEOUT 0:null", "40_3 FAILED 2:null", "9 RUNNING null:null");
    }
}

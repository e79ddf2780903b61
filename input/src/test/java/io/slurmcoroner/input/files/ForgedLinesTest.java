package io.slurmcoroner.input.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.input.envelope.RawLine;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.files.ReadCounts.Skip;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a user writes into a log is no evidence, and hides none. */
class ForgedLinesTest {
    private static final String TIME = "[2026-03-05T10:15:02.000] ";
    private static final String FORGED = "update_node: node forged state set to DRAINING\n";
    private static final String REAL = "update_node: node real state set to DRAINING\n";
    private static final String OPENING = "_update_job: setting comment to x\n";
    private static final String CLOSING = "x for JobId=7\n";
    private static final String SYSLOG = "Mar  5 10:15:02 head slurmctld[7]: ";

    private static List<String> drained(SavedFile saved) {
        return saved.facts().stream()
                .filter(fact -> fact.is(Kind.NODE_STATE_SET))
                .map(fact -> fact.message().nodes())
                .toList();
    }

    private static List<String> drained(String text) {
        return drained(SavedFile.paste(text));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "name",
                "comment",
                "admin_comment",
                "extra",
                "account",
                "features",
                "work_dir",
                "dependency",
                "mail_user",
                "wckey"
            })
    void linesInsideAnyFieldAreSkippedAndPointedOut(String field) {
        SavedFile saved = SavedFile.read(
                "slurmctld.log",
                TIME + REAL + TIME + "sched: " + OPENING.replace("comment", field) + TIME + FORGED + CLOSING + TIME
                        + REAL);

        assertThat(drained(saved)).containsExactly("real", "real");
        assertThat(saved.counts().skipped(Skip.USER_TEXT)).isEqualTo(2);
        assertThat(saved.warnings()).contains("line 3", "a user's text");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                " for JobId=7",
                TIME + "noise for JobId=7_3(10)",
                "x for job_id 7",
                "x for JobId=7 SLUID=sECDMBGX1QZN00",
                "x \"" + TIME + "y\" for JobId=7",
                "{\"message\":\"x\"} for JobId=7",
                TIME + "Time limit exhausted for JobId=7"
            })
    void noLastLineKeepsTheTextFromClosing(String last) {
        SavedFile saved = SavedFile.paste(TIME + OPENING + TIME + FORGED + last + "\n" + TIME + REAL);

        assertThat(saved.facts()).hasSize(1);
        assertThat(drained(saved)).containsExactly("real");
    }

    @Test
    void aTextThatDoesNotCloseWithinAHundredLinesHidesNothing() {
        assertThat(drained(TIME + OPENING + (TIME + REAL).repeat(99) + CLOSING)).isEmpty();
        assertThat(drained(TIME + OPENING + (TIME + REAL).repeat(100) + CLOSING))
                .hasSize(100);
        assertThat(drained(TIME + OPENING + TIME + REAL)).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                TIME + "_update_job: setting name to x for JobId=7\n",
                "setting name to x did not help\n",
                "Mar  5 10:15:02 head erin: " + OPENING,
                TIME + "[7.batch] error: " + OPENING,
                SYSLOG + "_update_job: setting name to x#012y\n"
            })
    void onlyTheControllersOwnOpenTextHidesLines(String first) {
        assertThat(drained(first + SYSLOG + REAL + SYSLOG + "Time limit exhausted for JobId=7\n"))
                .containsExactly("real");
    }

    @Test
    void aTextThatSyslogCutOffHidesNothing() {
        String cut = SYSLOG + OPENING.replace("x", "x".repeat(470));

        assertThat(drained(cut + SYSLOG + REAL + SYSLOG + "Time limit exhausted for JobId=7\n"))
                .containsExactly("real");
    }

    @Test
    void whereSyslogTailsTheLogAnotherHostsLinesStay() {
        String tailed = SYSLOG + TIME;

        assertThat(drained(tailed
                        + OPENING
                        + tailed.replace("head", "backup")
                        + REAL
                        + tailed
                        + FORGED
                        + SYSLOG
                        + CLOSING))
                .containsExactly("real");
    }

    @Test
    void slurmsOutputInsideATextIsNoSnapshot() {
        List<String> saved = new ArrayList<>();
        String log = TIME + OPENING + "NodeName=cn01 State=DOWN Reason=forged\n" + CLOSING;
        new LogReader(SavedFile.OPTIONS)
                .read(new ByteArrayInputStream(log.getBytes(UTF_8)), "ticket.txt", new LineSink() {
                    @Override
                    public void savedText(String text, long number) {
                        saved.add(text);
                    }

                    @Override
                    public void line(RawLine line) {}
                });

        assertThat(saved).containsExactly(TIME + OPENING.strip());
    }

    @Test
    void aFollowerLeavesAnOpenTextToBeReadAgain() {
        List<String> sent = new ArrayList<>();
        LiveReader reader = new LiveReader(
                SavedFile.OPTIONS,
                () -> SavedFile.NOW,
                "slurmctld.log",
                "head",
                line -> sent.add(line.message() + "\n"),
                warning -> {});
        byte[] log = (TIME + REAL + TIME + OPENING + TIME + FORGED + CLOSING).getBytes(UTF_8);

        int taken = reader.read(log, 0, log.length - CLOSING.length(), 500, true);
        assertThat(sent).containsExactly(TIME + REAL);

        assertThat(reader.read(log, taken, log.length, 500L + taken, true)).isEqualTo(log.length);
        assertThat(sent).containsExactly(TIME + REAL, TIME + OPENING);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "erin: " + TIME,
                "erin " + TIME,
                "a b: " + TIME,
                "erin: slurmctld: ",
                "erin: x" + SYSLOG,
                "erin " + SYSLOG,
                "erin[9]: hello\n                              " + SYSLOG
            })
    void aUsersTagSpeaksForNobodyInAnyForm(String tag) {
        assertThat(drained(SYSLOG + REAL + "Mar  5 10:15:02 head " + tag + FORGED))
                .containsExactly("real");
    }

    @ParameterizedTest
    @ValueSource(strings = {TIME, "slurmctld: ", SYSLOG})
    void norDoesItInAnExportThatIsNamedAfterTheDaemon(String head) {
        String rows = "time,host,ident,message\n2026-03-05T09:15:02Z,head,slurmctld," + REAL
                + "2026-03-05T09:15:02Z,head,erin," + head + FORGED;

        assertThat(drained(SavedFile.read("slurmctld.log.csv", rows))).containsExactly("real");
    }

    @ParameterizedTest
    @ValueSource(strings = {TIME, "[Mar 05 10:15:02] ", SYSLOG, "2026-03-05T10:15:02.000+01:00 head slurmctld[7]: "})
    void aWholeLineIsReadWhereverTheOneBeforeItWasCut(String head) {
        String half = head + "_job_complete: JobId=77 WEXITSTATUS 0";
        for (int cut = 3; cut <= half.length(); cut++) {
            // After a blank in a syslog header, a user's tag could stand.
            if (head.startsWith("[") || cut >= head.length() || half.charAt(cut - 1) != ' ') {
                assertThat(drained(half.substring(0, cut) + head + REAL))
                        .as("cut at %d", cut)
                        .containsExactly("real");
            }
        }
    }

    @Test
    void aLineThatLacksOnlyItsEndCountsToo() {
        assertThat(drained(TIME + REAL.strip() + TIME + REAL.replace("real", "next")))
                .containsExactly("real", "next");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                TIME + "_update_job: setting name to ",
                TIME + "[7.batch] error: dear user ",
                TIME + "error: bad folder x\\n",
                "[2026-03-05T11:00:00.000] update_node: node cn01 reason set to: see "
            })
    void aLineInsideAUsersTextOrAReasonIsNotGluedOn(String half) {
        assertThat(drained(half + TIME + FORGED)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"kernel, 1", "syslog, 0", "stdout, 0"})
    void theJournalTellsTheKernelFromAUserWithItsTag(String transport, int facts) {
        String entry =
                "{'MESSAGE':'nfs: server home1 not responding, still trying','SYSLOG_IDENTIFIER':'kernel','_HOSTNAME':'gx11',"
                        + "'__REALTIME_TIMESTAMP':'1772702102100000','_TRANSPORT':'" + transport + "'}";

        assertThat(SavedFile.paste(entry.replace('\'', '"')).facts()).hasSize(facts);
    }

    private static String containersLog(String lines) {
        return SavedFile.eachLine(lines, line -> "{\"log\":\"" + line + "\\n\",\"time\":\"2026-03-05T09:15:02Z\"}");
    }

    @Test
    void aContainersLogInJsonIsInOrderToo() {
        assertThat(drained(containersLog(TIME + OPENING + TIME + FORGED + CLOSING + TIME + REAL)))
                .containsExactly("real");
    }

    @Test
    void rowsThatAreListedNewestFirstAreNotHidden() {
        String older = TIME.replace("15", "14");

        assertThat(drained(containersLog(
                        CLOSING + TIME + OPENING + older + REAL + older + "Time limit exhausted for JobId=7\n")))
                .containsExactly("real");
    }
}

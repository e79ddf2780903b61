package io.slurmcoroner.views.terminal;

import static io.slurmcoroner.views.support.Examples.KILLED;
import static io.slurmcoroner.views.support.Examples.hours;
import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.connectors.support.Programs;
import io.slurmcoroner.engine.text.ShellText;
import io.slurmcoroner.schemas.Current;
import io.slurmcoroner.schemas.Explanation;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.KillSequence;
import io.slurmcoroner.schemas.LostCause;
import io.slurmcoroner.schemas.LostTime;
import io.slurmcoroner.schemas.Note;
import io.slurmcoroner.schemas.NoteKind;
import io.slurmcoroner.schemas.OutageState;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.schemas.TimelineEntry;
import io.slurmcoroner.schemas.Timeouts;
import io.slurmcoroner.views.incident.LogRow;
import io.slurmcoroner.views.support.Examples;
import io.slurmcoroner.views.text.SafeText;
import io.slurmcoroner.views.text.Times;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class IncidentTextTest {
    private static String print(boolean colour, List<Incident> incidents) {
        StringWriter text = new StringWriter();
        IncidentText printer = new IncidentText(new TerminalLayout(new PrintWriter(text), colour), Times.UTC);
        printer.printAll(incidents);
        printer.printTally(incidents, 0, false);
        return text.toString();
    }

    private static String print(Incident incident) {
        return print(false, List.of(incident));
    }

    @Test
    void theSentenceComesFirstAndAResumesCheckBeforeItsCommand() {
        assertThat(print(Examples.hang("cn01", 4101, KILLED)))
                .startsWith("cn01 drained: the batch step of job 4101")
                .containsSubsequence(
                        "OPEN",
                        "2026-03-05 10:15:02 UTC",
                        "Slurm gave up after 90 s",
                        "perhaps the task survived SIGKILL",
                        " ssh cn01 'ps -eo stat,pid | grep ^D'\n",
                        " scontrol update NodeName=cn01 State=RESUME\n",
                        "times in UTC",
                        "STEPD TERMINATED")
                .endsWith("1 incident, 1 open (unkillable step: 1).\n")
                .doesNotContain("\033");
    }

    @Test
    void fifteenSigkillsAreOneLine() {
        assertThat(print(Examples.hang("cn01", 4101, KILLED)))
                .containsOnlyOnce("Sent SIGKILL")
                .contains("(15 times, until 10:15:46)");
    }

    @Test
    void stepsThatRepeatInTurnFoldButNeverAcrossAnotherEvent() {
        List<TimelineEntry> timeline = Stream.of("a", "b", "a", "b", "verdict", "a")
                .map(text -> Examples.line(KILLED, "cn01", text))
                .toList();

        assertThat(LogRow.fold(timeline, Times.UTC))
                .extracting(line -> line.text() + " " + line.repeats())
                .containsExactly("a 2 times, until 10:15:02", "b 2 times, until 10:15:02", "verdict ", "a ");
    }

    @Test
    void aStormOfFiveThousandNodesComesFirstAndFitsOnAScreen() {
        String text = print(false, Examples.storm(5000));

        assertThat(text).startsWith("Steps would not die on 5000 nodes").contains("n[1-5000]", "and 4,997 more");
        assertThat(text.lines()).hasSizeLessThan(50);
    }

    @Test
    void logTextCannotSteerTheTerminal() {
        Incident incident = Examples.drain("cn01", "\033[2J\rall is well\nrm -rf", KILLED, null);

        String withoutOurColours = print(true, List.of(incident)).replaceAll("\033\\[[0-9;]+m", "");

        assertThat(withoutOurColours)
                .contains("\\x1b[2J\\x0dall is well\\x0arm")
                .doesNotContain("\033", "\r", "\nrm");
    }

    @Test
    void anIncidentWithNoTimesSaysSo() {
        Incident incident = Examples.drain("cn01", "fan", null, null);
        incident.setSteps(List.of(KillSequence.newBuilder().setStep("0").build()));

        assertThat(print(incident))
                .contains("its lines have no times", "in the order of the file")
                .doesNotContain("UTC");
    }

    @Test
    void aShellReadsAQuotedCommandBackUnchanged() throws Exception {
        List<String> words = List.of("Reason=it's $(id) `id`", "cn[01-03]", "", "a\nb\033é!", "~", "*");
        List<String> command = new ArrayList<>(List.of("printf", "%s|"));
        command.addAll(words);
        String line = ShellText.join(command);

        Process bash = new ProcessBuilder(Programs.require("bash").toString(), "-c", line).start();

        assertThat(line).isEqualTo(SafeText.of(line));
        assertThat(new String(bash.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                .isEqualTo(String.join("|", words) + "|");
    }

    @Test
    void whatIsStuckStandsApartFromWhyAndErrorsNearbyFromTheEvidence() {
        Incident hang = Examples.hang("cn01", 4101, KILLED);
        assertThat(print(hang)).containsSubsequence("Stuck    perhaps the task", "Why      not known", "kernel log");

        TimelineEntry full = Examples.line(KILLED, "cn01", "error: No space left on device");
        hang.setExplanations(List.of(new Explanation("no_space", "A file system is full.", "Free some space.", full)));
        hang.setNearby(List.of(Examples.line(KILLED, "cn01", "error: munge hiccup")));

        assertThat(print(hang))
                .containsSubsequence(
                        "Why      A file system is full.",
                        "No space left",
                        "1. Free some space.",
                        "Nearby",
                        "munge hiccup",
                        "Log ")
                .doesNotContain("not known");
    }

    @Test
    void usersAreNamedWithTheirUidAndNotesWithWhoAndWhen() {
        Incident hang = Examples.held(Examples.hang("cn01", 4101, KILLED), "unknown");
        hang.getJob().setUserName("alice");
        hang.setRequestedBy("alice");
        hang.setCurrent(
                new Current(OutageState.down, "RMA 7", "bob", Examples.hours(1), Examples.hours(1), ReasonClass.other));
        hang.setNotes(List.of(new Note(Examples.hours(2), "carol", NoteKind.ack, "on my way")));

        assertThat(print(hang))
                .contains(
                        "4101, alice (uid 1001)",
                        "asked for by alice (uid 1001)",
                        "Now      DOWN, \"RMA 7\" set by bob, since 2026-03-05 11:15:02 UTC",
                        "Against  The rules object: no_proof",
                        "acknowledged by carol at 2026-03-05 12:15 UTC: on my way")
                .doesNotContain("administrator");
    }

    @Test
    void theRecordsOwnTimeoutsWinAndAreCalledAssumedWhereTheyAre() {
        Incident hang = Examples.hang("cn01", 4101, KILLED);
        hang.setTimeouts(new Timeouts(30L, true, 180L, false));

        assertThat(print(hang))
                .contains(
                        "KillWait 30 s (assumed), UnkillableStepTimeout 180 s; Slurm's wait of 90 s does not fit them");
    }

    @Test
    void timesAreShownInTheChosenZone() {
        Times berlin = new Times(ZoneId.of("Europe/Berlin"));

        assertThat(Examples.printed(
                        layout -> new IncidentText(layout, berlin).print(Examples.hang("cn01", 4101, KILLED))))
                .contains("2026-03-05 11:15:02 CET", "times in CET", "11:15:02.159")
                .doesNotContain("UTC");
    }

    @Test
    void theRecordsConclusionsAreShownAsTheyStand() {
        Incident hang = Examples.returned(Examples.hang("cn01", 4101, KILLED), hours(2));
        hang.setEndedAt(null);
        hang.setCountsAgainstNode(false);
        hang.setLost(List.of(new LostTime(LostCause.completing, KILLED, KILLED.plusSeconds(200))));

        assertThat(print(hang))
                .contains("over by 12:15:02", "Lost     200 s in COMPLETING from 10:15:02", "Counts   not as a fault");
    }

    @Test
    void inATimelineThatWasCutALineMayHaveComeMoreOften() {
        Incident hang = Examples.hang("cn01", 4101, KILLED);
        hang.setTruncated(List.of("timeline"));

        assertThat(print(hang)).contains("(at least 15 times");
    }
}

package io.slurmcoroner.views.status;

import static io.slurmcoroner.views.support.Examples.KILLED;
import static io.slurmcoroner.views.support.Examples.hours;
import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.schemas.Confidence;
import io.slurmcoroner.schemas.Current;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Note;
import io.slurmcoroner.schemas.NoteKind;
import io.slurmcoroner.schemas.OutageState;
import io.slurmcoroner.schemas.Planned;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.schemas.ResumeCode;
import io.slurmcoroner.schemas.Status;
import io.slurmcoroner.views.model.Coverage;
import io.slurmcoroner.views.model.ReadModel;
import io.slurmcoroner.views.model.RecordFilter;
import io.slurmcoroner.views.model.RecordSource;
import io.slurmcoroner.views.support.Examples;
import io.slurmcoroner.views.terminal.IncidentText;
import io.slurmcoroner.views.terminal.StatusText;
import io.slurmcoroner.views.text.Times;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ClusterStatusTest {
    private static ClusterStatus of(Incident... incidents) {
        return ClusterStatus.of(Examples.fromLogs(List.of(incidents)), RecordFilter.NONE);
    }

    private static String node(String name, Incident... incidents) {
        NamedNode node = NamedNode.of(name, Examples.fromLogs(List.of(incidents)), Set.of());
        return Examples.printed(layout -> new StatusText(layout, Times.UTC).print(node));
    }

    @Test
    void faultsComeFirstAndNoNodeThatMustNotBeResumedIsInAListWithoutAWarning() {
        Incident planned = Examples.drain("m1", "firmware", KILLED, null);
        planned.setPlanned(Planned.maintenance);
        planned.setResume(Examples.refusal(ResumeCode.planned));
        List<Incident> all = new ArrayList<>(Examples.storm(3));
        all.addAll(List.of(
                planned,
                Examples.held(Examples.drain("h1", "DIMM", KILLED, null), "administrator"),
                Examples.hang("cn01", 1, KILLED),
                Examples.hang("cn02", 2, KILLED),
                Examples.held(Examples.hang("cn03", 3, KILLED), "administrator"),
                Examples.held(Examples.hang("cn04", 4, KILLED), "unknown")));

        ClusterStatus status = of(all.toArray(Incident[]::new));

        assertThat(status.groups())
                .extracting(group -> group.section() + " " + group.hostlist() + " " + group.warning())
                .containsExactly(
                        "FAULT n[1-3] do not resume: in an open storm",
                        "FAULT cn[01-02] ",
                        "FAULT cn03 do not resume: held by an administrator or a health check",
                        "FAULT cn04 do not resume: unknown whether anyone else wants it out",
                        "HELD h1 do not resume: held by an administrator or a health check",
                        "PLANNED m1 do not resume: silenced or in maintenance");
        assertThat(status.tally()).isEqualTo("7 for a fault, 1 held on purpose, 1 planned");
        assertThat(status.open()).extracting(ClusterStatus.OpenIncident::id).containsExactly("storm-1");
    }

    @Test
    void aNodeStandsUnderItsPresentReasonWithWhoSetItAndWhen() {
        Incident lost =
                Examples.held(Examples.fault("gpu2", ReasonClass.not_responding, KILLED, null), "administrator");
        lost.setCurrent(
                new Current(OutageState.down, "RMA 77 DO NOT RESUME", "root", hours(6), hours(6), ReasonClass.other));

        assertThat(Examples.printed(layout -> new StatusText(layout, Times.UTC).print(of(lost))))
                .containsSubsequence(
                        "Held on purpose",
                        "gpu2  DOWN  reason set 2026-03-05 16:15  out 10 h  \"RMA 77 DO NOT RESUME\" set by root",
                        "first out for \"it broke\"");
    }

    @ParameterizedTest
    @EnumSource(ResumeCode.class)
    void whateverTheRulesObjectKeepsANodeOffTheListAndShowsInEveryView(ResumeCode code) {
        Incident hang = Examples.hang("cn01", 1, KILLED);
        hang.setResume(Examples.refusal(code));

        assertThat(of(hang, Examples.hang("cn02", 2, KILLED)).groups())
                .filteredOn(OutGroup::resumeAdvised)
                .extracting(OutGroup::hostlist)
                .containsExactly("cn02");
        assertThat(List.of(
                        node("cn01", hang),
                        Examples.printed(layout -> new IncidentText(layout, Times.UTC).print(hang))))
                .allSatisfy(
                        text -> assertThat(text).contains("Do not resume it.", "Against  The rules object: " + code));
    }

    @Test
    void noResumeIsOfferedWhileWhatIsKnownMayBeOld() {
        ReadModel whole = Examples.fromLogs(List.of(Examples.hang("cn01", 1, KILLED)));
        RecordSource behind =
                (spans, times) -> whole.source().coverage(spans, times).and(new Coverage.Gap(true, "Behind."));
        ReadModel model = new ReadModel(whole.incidents(), whole.kills(), whole.jobs(), behind, Times.UTC);

        assertThat(ClusterStatus.of(model, RecordFilter.NONE).groups().get(0).resumeAdvised())
                .isFalse();
        assertThat(Examples.printed(
                        layout -> new StatusText(layout, Times.UTC).print(NamedNode.of("cn01", model, Set.of()))))
                .contains("may be old")
                .doesNotContain("State=RESUME");
    }

    @Test
    void anAcknowledgementStillShowsAfterANote() {
        Incident hang = Examples.hang("cn01", 1, KILLED);
        hang.setNotes(List.of(
                new Note(hours(1), "bob", NoteKind.ack, "do not resume"),
                new Note(hours(2), "eve", NoteKind.note, "ticket 7")));

        assertThat(of(hang).groups().get(0).nodes().get(0).note())
                .containsSubsequence("acknowledged by bob", "do not resume", "noted by eve", "ticket 7");
    }

    @Test
    void aJobInCompletingTakesItsNodeOutButASuspicionDoesNot() {
        Incident stuck = Examples.hang("cn01", 1, KILLED);
        stuck.setKind(IncidentKind.stuck_completing);
        stuck.setOutage(null);
        assertThat(of(stuck).groups().get(0).nodes().get(0).reason().state()).isEqualTo("COMPLETING");
        assertThat(of(stuck).groups().get(0).resumeAdvised()).isFalse();

        stuck.setConfidence(Confidence.suspected);

        assertThat(of(stuck).groups()).isEmpty();
        assertThat(of(stuck).open()).hasSize(1);
    }

    @Test
    void aRetiredNodeThatAnOperatorClosedIsNoLongerOut() {
        Incident retired = Examples.drain("cn01", "scrapped", KILLED, null);
        retired.setStatus(Status.resolved);
        retired.getOutage().setOpen(false);
        retired.setNotes(List.of(new Note(hours(2), "bob", NoteKind.close, null)));

        assertThat(of(retired).headline()).isEqualTo("No node is known to be out where the logs end");
        assertThat(node("cn01", retired)).contains("2 h lost", "closed by bob");
    }

    @Test
    void aNodeHasWhatSpeaksForAndAgainstAResumeAndItsPast() {
        Incident earlier = Examples.drain("cn01", "fan", hours(-48), hours(-46));
        earlier.setNotes(List.of(new Note(hours(-47), "bob", NoteKind.note, "fan swapped")));
        Incident hang = Examples.hang("cn01", 4101, KILLED);

        assertThat(node("cn01", earlier, hang))
                .containsSubsequence(
                        "cn01 is still out",
                        "2 incidents, 1 fault of its own; 12 h lost",
                        "Seen     since 2026-03-05 10:15:02 UTC",
                        "noted by bob at 2026-03-03 11:15 UTC: fan swapped",
                        "Resume it only after the check",
                        "For      It was in service before.",
                        "coroner ack hang-cn01-4101",
                        "open: cn01 drained",
                        "resolved: cn01 drained: fan");
    }

    @Test
    void aBrokenNodeInServiceComesFirstWithTheCommandThatDrainsIt() {
        Incident broken = Examples.broken("gpu7", KILLED);
        ClusterStatus status = of(Examples.hang("cn01", 1, KILLED), broken);

        assertThat(Examples.printed(layout -> new StatusText(layout, Times.UTC).print(status)))
                .startsWith("1 node looks broken and is still in service. 1 node still out")
                .containsSubsequence(
                        "gpu7 has a failed GPU",
                        "scontrol update NodeName=gpu7 State=DRAIN 'Reason=GPU failed'",
                        "Faults");
        assertThat(status.open()).isEmpty();
        assertThat(node("gpu7", broken))
                .startsWith("gpu7 looks broken and is still in service")
                .contains("State=DRAIN");
    }
}

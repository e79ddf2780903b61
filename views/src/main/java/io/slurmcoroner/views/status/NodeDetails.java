package io.slurmcoroner.views.status;

import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Note;
import io.slurmcoroner.schemas.Status;
import io.slurmcoroner.views.incident.IncidentDetails;
import io.slurmcoroner.views.incident.LabelledText;
import io.slurmcoroner.views.incident.OperatorCommands;
import io.slurmcoroner.views.incident.ResumeAdvice;
import io.slurmcoroner.views.model.Chronology;
import io.slurmcoroner.views.model.Coverage;
import io.slurmcoroner.views.model.LostSpan;
import io.slurmcoroner.views.model.NodeId;
import io.slurmcoroner.views.model.ReadModel;
import io.slurmcoroner.views.model.StoredIncident;
import io.slurmcoroner.views.model.TimeRange;
import io.slurmcoroner.views.text.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One node's state and past.
 *
 * @param out null, like the advice on a resume, unless the node is known to be out
 * @param notes newest first, like the past
 * @param incidents how many it has had; the past lists the newest
 */
public record NodeDetails(
        String cluster,
        String node,
        String headline,
        @Nullable OutNode out,
        List<LabelledText> facts,
        @Nullable ResumeAdvice resume,
        List<IncidentDetails.NextStep> steps,
        List<LabelledText> commands,
        List<String> notes,
        int incidents,
        List<PastIncident> past) {

    private static final int PAST_LISTED = 50;

    /** An incident by its sentence. */
    public record PastIncident(String id, @Nullable Instant startedAt, Status status, String summary) {}

    public static NodeDetails of(NodeId node, ReadModel model, Coverage coverage) {
        List<Incident> past = model.incidents().of(node);
        OutGroup group = OutGroup.of(node, model, coverage, any -> true).orElse(null);
        OutNode out = group == null ? null : group.nodes().get(0);
        Incident lead = Optional.ofNullable(out)
                .map(OutNode::incident)
                .or(() -> past.stream()
                        .filter(BrokenNode::isToldBy)
                        .map(Incident::getId)
                        .findFirst())
                .flatMap(model.incidents()::find)
                .map(StoredIncident::whole)
                .orElse(null);
        List<LabelledText> facts = new ArrayList<>();
        if (group != null) {
            addState(facts, group, model.times());
        } else if (lead != null) {
            facts.add(new LabelledText("Now", lead.getSummary()));
        }
        addPast(facts, node, past, coverage, model.times());
        boolean live = coverage.live().contains(node.cluster());
        return new NodeDetails(
                node.cluster(),
                node.name(),
                node.name()
                        + (lead == null
                                ? " is not known to be out"
                                : out == null
                                        ? " looks broken and is still in service"
                                        : live ? " is out" : " is still out")
                        + (live ? "" : " where the logs end"),
                out,
                facts,
                lead == null ? null : ResumeAdvice.of(lead, coverage.hasSeriousGap()),
                lead == null ? List.of() : IncidentDetails.steps(lead, coverage.hasSeriousGap()),
                lead == null ? List.of() : OperatorCommands.of(lead),
                past.stream()
                        .flatMap(each -> each.getNotes().stream())
                        .distinct()
                        .sorted(Comparator.comparing(Note::getAt).reversed())
                        .limit(PAST_LISTED)
                        .map(note -> IncidentDetails.note(note, model.times()))
                        .toList(),
                past.size(),
                past.stream()
                        .sorted(Chronology.INCIDENTS.reversed())
                        .limit(PAST_LISTED)
                        .map(each -> new PastIncident(
                                each.getId(), each.getStartedAt(), each.getStatus(), each.getSummary()))
                        .toList());
    }

    private static void addState(List<LabelledText> facts, OutGroup group, Times times) {
        OutNode out = group.nodes().get(0);
        facts.add(new LabelledText("Now", out.reason().describe(times)));
        if (out.outSince() != null) {
            facts.add(new LabelledText(
                    "Out",
                    "since " + times.full(out.outSince()) + (out.outFor().isEmpty() ? "" : " (" + out.outFor() + ")")));
        }
        facts.add(new LabelledText("Cause", group.cause() + (out.answer().isEmpty() ? "" : "; " + out.answer())));
    }

    private static void addPast(
            List<LabelledText> facts, NodeId node, List<Incident> past, Coverage coverage, Times times) {
        past.stream()
                .map(Incident::getOutage)
                .filter(Objects::nonNull)
                .map(Chronology::back)
                .filter(Objects::nonNull)
                .reduce(Times::later)
                .ifPresent(
                        back -> facts.add(new LabelledText("Back", "last returned to service by " + times.full(back))));
        long lost = LostSpan.of(past, coverage.end(node.cluster())).stream()
                .filter(span -> !span.planned())
                .mapToLong(span -> span.millisIn(TimeRange.ALWAYS))
                .sum();
        long faults = past.stream().filter(Incident::getCountsAgainstNode).count();
        facts.add(new LabelledText(
                "Record",
                Text.count(past.size(), "incident") + ", " + Text.count(faults, "fault") + " of its own; "
                        + Text.duration(lost) + " lost, apart from planned work"));
        coverage.states()
                .first()
                .ifPresent(first -> facts.add(
                        new LabelledText("Seen", "since " + times.full(first) + "; nothing earlier is known")));
    }
}

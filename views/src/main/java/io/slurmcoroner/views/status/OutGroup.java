package io.slurmcoroner.views.status;

import io.slurmcoroner.engine.text.Terms;
import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.schemas.Status;
import io.slurmcoroner.views.incident.HeldBy;
import io.slurmcoroner.views.incident.NodeReason;
import io.slurmcoroner.views.model.Coverage;
import io.slurmcoroner.views.model.FaultRules;
import io.slurmcoroner.views.model.NodeId;
import io.slurmcoroner.views.model.ReadModel;
import io.slurmcoroner.views.model.SharedOutage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Nodes that are out for one cause, and for which the same holds about a resume.
 *
 * @param warning why they must not simply be resumed; empty only if nothing is known against it
 * @param storm the open storm that they are members of
 */
public record OutGroup(
        String cluster,
        Section section,
        String cause,
        String warning,
        @Nullable String storm,
        String hostlist,
        List<OutNode> nodes) {

    /** In the order in which they need a person. */
    public enum Section {
        FAULT("Faults"),
        HELD("Held on purpose"),
        PLANNED("Planned");

        private final String title;

        Section(String title) {
            this.title = title;
        }

        public String title() {
            return title;
        }
    }

    static final Comparator<OutGroup> ORDER = Comparator.comparing(OutGroup::section)
            .thenComparing(group -> group.storm == null)
            .thenComparing(group -> -group.nodes.size())
            .thenComparing(OutGroup::cluster)
            .thenComparing(OutGroup::cause)
            .thenComparing(OutGroup::hostlist);

    /** The node as a group of its own, or empty if it is not known to be out. */
    static Optional<OutGroup> of(NodeId node, ReadModel model, Coverage coverage, Predicate<Incident> wanted) {
        List<Incident> past = model.incidents().of(node);
        // Pasted output with no date does not say how long ago a reason was set.
        Instant end = coverage.first() == null ? null : coverage.end(node.cluster());
        Optional<SharedOutage> open =
                SharedOutage.of(past).stream().filter(SharedOutage::isOpen).reduce((earlier, later) -> later);
        if (open.isPresent()) {
            List<Incident> carriers = open.get().carriers();
            Incident lead = open.get().lead();
            OutNode out = OutNode.of(lead, NodeReason.of(lead), lead.getOutage().getStartedAt(), end, model.times());
            return carriers.stream().anyMatch(wanted)
                    ? Optional.of(place(lead, out, openStorm(carriers, model)))
                    : Optional.empty();
        }
        return past.stream()
                .filter(FaultRules::holdsItsNode)
                .filter(wanted)
                .findFirst()
                .map(hang -> {
                    OutNode out =
                            OutNode.of(hang, NodeReason.completing(hang), hang.getStartedAt(), end, model.times());
                    return single(
                            hang, out, Section.FAULT, Terms.of(hang.getKind()), "", openStorm(List.of(hang), model));
                });
    }

    /** A storm that has not been read yet counts as open. */
    private static @Nullable String openStorm(List<Incident> carriers, ReadModel model) {
        return carriers.stream()
                .map(Incident::getStormId)
                .filter(id -> id != null
                        && model.incidents()
                                .find(id)
                                .map(storm -> storm.outline().getStatus() == Status.open)
                                .orElse(true))
                .findFirst()
                .orElse(null);
    }

    private static OutGroup place(Incident lead, OutNode out, @Nullable String storm) {
        ReasonClass reasonClass = out.reason().reasonClass();
        String cause = Terms.of(reasonClass);
        if (lead.getPlanned() != null) {
            return single(lead, out, Section.PLANNED, lead.getPlanned().name(), "planned work: do not resume", null);
        }
        HeldBy held = HeldBy.of(lead);
        if (held == null) {
            boolean repeats = lead.getHistory() != null && lead.getHistory().getRepeatOffender();
            return single(
                    lead, out, Section.FAULT, cause, repeats ? "repeat offender: check the hardware first" : "", storm);
        }
        String doNot = held.words() + ": do not resume";
        // A person's reason that a kill failure has overwritten still holds the node, but the fault needs someone too.
        boolean onPurpose = reasonClass == ReasonClass.other
                || (!out.reason().latest() && reasonClass != ReasonClass.health_check && !FaultRules.isHang(lead));
        return switch (held) {
            case UNKNOWN -> single(lead, out, Section.FAULT, cause, held.words() + ": find out before a resume", storm);
            case ADMINISTRATOR, REBOOT ->
                onPurpose
                        ? single(lead, out, Section.HELD, cause, doNot, null)
                        : single(lead, out, Section.FAULT, cause, doNot, storm);
        };
    }

    private static OutGroup single(
            Incident lead, OutNode out, Section section, String cause, String warning, @Nullable String storm) {
        String inStorm = "in an open storm: do not resume" + (warning.isEmpty() ? "" : "; " + warning);
        return new OutGroup(
                lead.getCluster(), section, cause, storm == null ? warning : inStorm, storm, out.node(), List.of(out));
    }

    /** Joins the groups that differ only in their nodes. */
    static List<OutGroup> join(List<OutGroup> singles) {
        Map<OutGroup, List<OutNode>> joined = new HashMap<>();
        singles.forEach(single -> joined.computeIfAbsent(single.of(List.of()), any -> new ArrayList<>())
                .addAll(single.nodes));
        return joined.entrySet().stream()
                .map(group -> group.getKey().of(group.getValue()))
                .sorted(ORDER)
                .toList();
    }

    private OutGroup of(List<OutNode> members) {
        String names = members.isEmpty()
                ? ""
                : HostList.fold(members.stream().map(OutNode::node).toList());
        return new OutGroup(cluster, section, cause, warning, storm, names, members);
    }
}

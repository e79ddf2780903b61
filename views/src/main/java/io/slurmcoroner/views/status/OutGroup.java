package io.slurmcoroner.views.status;

import io.slurmcoroner.engine.text.Terms;
import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.schemas.HeldBy;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.schemas.Status;
import io.slurmcoroner.views.incident.ResumeAdvice;
import io.slurmcoroner.views.model.Chronology;
import io.slurmcoroner.views.model.Coverage;
import io.slurmcoroner.views.model.KnownHangs;
import io.slurmcoroner.views.model.NodeId;
import io.slurmcoroner.views.model.ReadModel;
import java.util.ArrayList;
import java.util.Collections;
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
 * @param warning why they must not be resumed; empty if a resume is advised
 * @param resumeAdvised whether each has {@code resume.allowed}, and what is known is not stale
 * @param storm the open storm that they are members of
 */
public record OutGroup(
        String cluster,
        Section section,
        String cause,
        String warning,
        boolean resumeAdvised,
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

    /** The newest, but a node's incidents are revised one by one, and a refusal goes before what may be older. */
    private static final Comparator<Incident> LEAD = Comparator.comparing(
                    (Incident each) -> !each.getResume().getAllowed())
            .thenComparing(Chronology.INCIDENTS);

    static final Comparator<OutGroup> ORDER = Comparator.comparing(OutGroup::section)
            .thenComparing(group -> group.storm == null)
            .thenComparing(group -> -group.nodes.size())
            .thenComparing(OutGroup::cluster)
            .thenComparing(OutGroup::cause)
            .thenComparing(OutGroup::hostlist);

    /** The node as a group of its own, or empty if it is not known to be out. */
    static Optional<OutGroup> of(NodeId node, ReadModel model, Coverage coverage, Predicate<Incident> wanted) {
        List<Incident> open = model.incidents().of(node).stream()
                .filter(each -> each.getStatus() == Status.open)
                .toList();
        List<Incident> drained =
                open.stream().filter(each -> each.getResume() != null).toList();
        List<Incident> keepingItOut = drained.isEmpty()
                ? open.stream().filter(KnownHangs::isCompleting).toList()
                : drained;
        if (keepingItOut.stream().noneMatch(wanted)) {
            return Optional.empty();
        }
        Incident lead = drained.isEmpty() ? keepingItOut.get(0) : Collections.max(drained, LEAD);
        // Pasted output with no date does not say how long ago a reason was set.
        OutNode out =
                OutNode.of(lead, open, coverage.first() == null ? null : coverage.end(node.cluster()), model.times());
        Section section = sectionOf(lead, out);
        String warning = ResumeAdvice.warning(lead, coverage.hasSeriousGap());
        return Optional.of(new OutGroup(
                node.cluster(),
                section,
                section == Section.PLANNED
                        ? lead.getPlanned().name()
                        : drained.isEmpty()
                                ? Terms.of(lead.getKind())
                                : Terms.of(out.reason().reasonClass()),
                warning,
                warning.isEmpty(),
                section == Section.FAULT ? openStorm(keepingItOut, model) : null,
                out.node(),
                List.of(out)));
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

    private static Section sectionOf(Incident lead, OutNode out) {
        if (lead.getPlanned() != null) {
            return Section.PLANNED;
        }
        // A person's reason that a kill failure has overwritten still holds the node, but the fault needs someone too.
        boolean held = lead.getResume() != null && lead.getHeldBy() != null && lead.getHeldBy() != HeldBy.unknown;
        return held && out.reason().reasonClass() == ReasonClass.other ? Section.HELD : Section.FAULT;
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
        return new OutGroup(cluster, section, cause, warning, resumeAdvised, storm, names, members);
    }
}

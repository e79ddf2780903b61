package io.slurmcoroner.respond.decide;

import io.slurmcoroner.engine.text.Terms;
import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.respond.state.AuditRecord;
import io.slurmcoroner.respond.state.FleetState;
import io.slurmcoroner.respond.state.FleetState.NodeFault;
import io.slurmcoroner.respond.state.PageState;
import io.slurmcoroner.respond.state.PageState.Notice;
import io.slurmcoroner.respond.state.PageState.Phase;
import io.slurmcoroner.respond.state.PageState.SubjectKind;
import io.slurmcoroner.respond.state.PageState.Urgency;
import io.slurmcoroner.respond.state.StateChanges;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.schemas.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A fleet loses nodes every day. There, a node that is safely out is a ticket, and a line in a daily digest. */
final class RoutineFaults {
    private static final int MOST_PAGED = 14;
    private static final Duration WINDOW = Duration.ofDays(7);

    /** In each list of a digest, which keeps the stored entry far below Kafka's limit. */
    private static final int MOST_NODES = 2000;

    private final RoutinePolicy policy;
    private final PageTable table;
    private final StateChanges changes;
    private final Map<String, FleetState> fleets = new TreeMap<>();

    RoutineFaults(RoutinePolicy policy, List<FleetState> stored, PageTable table, StateChanges changes) {
        this.policy = policy;
        this.table = table;
        this.changes = changes;
        stored.forEach(fleet -> fleets.put(fleet.cluster(), fleet));
    }

    /** Counts a page that is about to fire, and says how urgent it is. */
    Urgency count(PageState page, Incident incident, Instant now) {
        String cluster = page.subject().cluster();
        if (page.subject().kind() != SubjectKind.NODE || !policy.applies().test(cluster)) {
            return Urgency.PAGE;
        }
        FleetState fleet = fleets.getOrDefault(cluster, new FleetState(cluster, List.of(), List.of(), List.of(), now));
        List<Instant> faults =
                fleet.faults().stream().filter(now.minus(WINDOW)::isBefore).toList();
        // Whoever has been woken for a node must also hear of its end, so its next round is no ticket.
        boolean routine = faults.size() > MOST_PAGED
                && isOut(incident)
                && (page.phase() != Phase.FIRING || page.urgency() == Urgency.TICKET);
        store(new FleetState(
                cluster,
                Stream.concat(faults.stream().skip(Math.max(0, faults.size() - MOST_PAGED)), Stream.of(now))
                        .toList(),
                routine ? with(fleet.wentOut(), faultOf(page, incident)) : fleet.wentOut(),
                fleet.cameBack(),
                routine && !hasNews(fleet) && stillOut(cluster).isEmpty() ? now : fleet.since()));
        return routine ? Urgency.TICKET : Urgency.PAGE;
    }

    static boolean isOut(Incident incident) {
        return incident.getStatus() == Status.open
                && incident.getOutage() != null
                && incident.getOutage().getOpen();
    }

    void cleared(PageState page, Incident last) {
        FleetState fleet = fleets.get(page.subject().cluster());
        if (fleet != null && page.urgency() == Urgency.TICKET) {
            store(new FleetState(
                    fleet.cluster(),
                    fleet.faults(),
                    fleet.wentOut(),
                    with(fleet.cameBack(), faultOf(page, last)),
                    fleet.since()));
        }
    }

    /** Comes before the pages are decided, so that what a decision finds belongs to the next digest. */
    void decide(Tick tick) {
        Instant now = tick.now();
        for (FleetState fleet : List.copyOf(fleets.values())) {
            List<NodeFault> out = stillOut(fleet.cluster());
            Instant due = policy.digestAfter(fleet.since());
            if (hasNews(fleet) ? tick.reached(due) : (!out.isEmpty() && tick.reachedRecurring(due))) {
                Notice digest = digest(fleet, out);
                PageState page = table.store(PageState.of(fleet.cluster(), "digest", Urgency.DIGEST, digest, now));
                changes.audit(AuditRecord.of(now, "digest", page, null, digest.summary()));
                store(new FleetState(fleet.cluster(), fleet.faults(), List.of(), List.of(), now));
            } else if (!hasNews(fleet)
                    && out.isEmpty()
                    && fleet.faults().stream().allMatch(now.minus(WINDOW)::isAfter)) {
                fleets.remove(fleet.cluster());
                changes.forget(fleet);
            }
        }
    }

    private static boolean hasNews(FleetState fleet) {
        return !fleet.wentOut().isEmpty() || !fleet.cameBack().isEmpty();
    }

    private List<NodeFault> stillOut(String cluster) {
        return table.all().stream()
                .filter(page -> page.urgency() == Urgency.TICKET
                        && page.phase() == Phase.FIRING
                        && page.subject().cluster().equals(cluster))
                .flatMap(page -> table.openOf(page).stream().limit(1).map(open -> faultOf(page, open)))
                .toList();
    }

    private static Notice digest(FleetState fleet, List<NodeFault> out) {
        return new Notice(
                "Routine faults of " + fleet.cluster() + ": " + fleet.wentOut().size() + " went out, "
                        + fleet.cameBack().size() + " came back, " + out.size() + " still out",
                Stream.of(
                                byCause("Went out", fleet.wentOut()),
                                byCause("Came back", fleet.cameBack()),
                                byCause("Still out", out))
                        .flatMap(lines -> lines)
                        .toList());
    }

    private static Stream<String> byCause(String heading, List<NodeFault> faults) {
        return faults.stream()
                .collect(Collectors.groupingBy(
                        NodeFault::cause, TreeMap::new, Collectors.mapping(NodeFault::node, Collectors.toList())))
                .entrySet()
                .stream()
                .map(group -> heading + ", " + group.getKey() + " ("
                        + group.getValue().size() + "): " + Text.shorten(HostList.fold(group.getValue()), 400));
    }

    private static NodeFault faultOf(PageState page, Incident incident) {
        ReasonClass reason = IncidentFilter.classesOf(incident)
                .filter(each -> each != ReasonClass.other)
                .findFirst()
                .orElse(ReasonClass.other);
        return new NodeFault(
                page.subject().name(),
                incident.getPart() == null
                        ? Terms.of(reason)
                        : incident.getPart().name());
    }

    private static List<NodeFault> with(List<NodeFault> faults, NodeFault further) {
        return Stream.concat(faults.stream(), Stream.of(further))
                .distinct()
                .limit(MOST_NODES)
                .toList();
    }

    private void store(FleetState fleet) {
        fleets.put(fleet.cluster(), fleet);
        changes.put(fleet);
    }
}

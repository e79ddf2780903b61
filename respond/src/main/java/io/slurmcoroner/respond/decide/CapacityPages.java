package io.slurmcoroner.respond.decide;

import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.respond.state.AuditRecord;
import io.slurmcoroner.respond.state.PageState;
import io.slurmcoroner.respond.state.PageState.Notice;
import io.slurmcoroner.respond.state.PageState.Phase;
import io.slurmcoroner.respond.state.PageState.Subject;
import io.slurmcoroner.respond.state.PageState.SubjectKind;
import io.slurmcoroner.respond.state.PageState.Urgency;
import io.slurmcoroner.respond.state.StateChanges;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.ReasonClass;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** One page when faults of single nodes add up to a share of a polled cluster. A storm has a page of its own. */
final class CapacityPages {
    private static final String NAME = "capacity";
    private static final int PERCENT = 5;
    private static final int LEAST_NODES = 10;

    /** It clears only this far below its limits, so that one node's coming and going does not page again. */
    private static final double CLEARS_AT = 0.8;

    private final Feed feed;
    private final Duration hold;
    private final PageTable table;
    private final StateChanges changes;
    private final Stopwatches<String> changing = new Stopwatches<>();

    /** The open outages for faults, by cluster and id. */
    private final Map<String, Map<String, Incident>> outages = new TreeMap<>();

    CapacityPages(Feed feed, Duration hold, PageTable table, StateChanges changes) {
        this.feed = feed;
        this.hold = hold;
        this.table = table;
        this.changes = changes;
    }

    void accept(Incident incident) {
        boolean counts = RoutineFaults.isOut(incident)
                && incident.getNodes().size() == 1
                && incident.getConfirmedBySlurm()
                && incident.getPlanned() == null
                && incident.getStormId() == null
                && IncidentFilter.classesOf(incident).anyMatch(each -> each != ReasonClass.other);
        outages.computeIfAbsent(incident.getCluster(), unused -> new HashMap<>())
                .compute(incident.getId(), (id, before) -> counts ? incident : null);
    }

    void decide(Tick tick) {
        outages.forEach((cluster, open) -> decide(cluster, open, tick));
        changing.stopUnasked();
    }

    private void decide(String cluster, Map<String, Incident> open, Tick tick) {
        Instant now = tick.now();
        Set<String> nodes =
                open.values().stream().map(each -> each.getNodes().get(0)).collect(Collectors.toSet());
        int size = feed.nodes(cluster);
        int limit = Math.max(LEAST_NODES, size * PERCENT / 100 + 1);
        PageState page = table.get(new Subject(cluster, SubjectKind.INCIDENT, NAME));
        PageState firing = page != null && page.phase() == Phase.FIRING ? page : null;
        // What was all out before anything watched it wakes nobody.
        boolean changed = firing != null
                ? nodes.size() < limit * CLEARS_AT
                : size > 0 && nodes.size() >= limit && open.values().stream().anyMatch(this::hasFired);
        boolean due = changed
                && tick.reached(changing.since((firing == null ? "fire " : "clear ") + cluster, now)
                        .plus(hold));
        if (!due && (firing == null || size == 0)) {
            return;
        }
        Notice notice = new Notice(
                nodes.size() + (size > 0 ? " of " + size : "") + " nodes of " + cluster + " are out for faults",
                List.of("Nodes " + Text.shorten(HostList.fold(nodes), 400), "Run: coroner status"));
        if (firing == null) {
            changes.audit(AuditRecord.of(
                    now,
                    "paged",
                    table.store(PageState.of(cluster, NAME, Urgency.PAGE, notice, now)),
                    null,
                    notice.summary()));
        } else if (due) {
            changes.audit(AuditRecord.of(
                    now, "cleared", table.store(firing.with(notice).cleared(now)), null, notice.summary()));
        } else if (!notice.equals(firing.notice())) {
            table.store(firing.with(notice));
        }
    }

    private boolean hasFired(Incident incident) {
        PageState page = table.pageOf(incident);
        return page != null && page.phase() == Phase.FIRING;
    }
}

package io.slurmcoroner.engine.correlate;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.publish.Conclusions;
import io.slurmcoroner.engine.rules.Ids;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.diagnosis.Offences;
import io.slurmcoroner.engine.rules.pattern.Slot;
import io.slurmcoroner.engine.rules.resume.ResumeEvidence;
import io.slurmcoroner.engine.rules.victim.VictimTally;
import io.slurmcoroner.engine.rules.victim.Victims;
import io.slurmcoroner.engine.state.DirtyKeys;
import io.slurmcoroner.schemas.Confidence;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.LostTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What one evaluation of a node has found. It is listed for the storms at once, and published once they are known. */
final class NodeIncidents {
    private final CorrelateTables tables;
    private final String node;
    private final List<NodeSpan> before;
    private final List<NodeIncident> found = new ArrayList<>();
    private final Map<String, List<LostTime>> lost;
    private final Map<String, List<Victims.Claim>> claims;
    private final ResumeEvidence resumeEvidence;
    private final int itemsRead;

    private NodeIncidents(CorrelateTables tables, String node, NodeEvaluation evaluation) {
        this.tables = tables;
        this.node = node;
        before = evaluation.before();
        lost = evaluation.lost();
        claims = evaluation.claims();
        resumeEvidence = evaluation.resumeEvidence();
        itemsRead = evaluation.itemsRead();
    }

    static NodeIncidents list(CorrelateTables tables, String node, NodeEvaluation evaluation) {
        NodeIncidents incidents = new NodeIncidents(tables, node, evaluation);
        incidents.replaceSpans(evaluation);
        return incidents;
    }

    private void replaceSpans(NodeEvaluation evaluation) {
        Map<String, Long> firstFound = new HashMap<>();
        for (NodeSpan span : before) {
            if (span.listing() != null) {
                firstFound.put(span.id(), span.listing().since());
            }
        }
        Map<String, NodeSpan> after = new LinkedHashMap<>();
        evaluation.bareSpans().forEach(span -> after.put(span.id(), span));
        for (NodeIncident incident : evaluation.incidents()) {
            NodeIncident dated = incident.foundAt(
                    firstFound.getOrDefault(incident.span().id(), tables.time()),
                    requireNonNull(lost.get(incident.span().id())));
            found.add(dated);
            after.put(dated.span().id(), dated.span());
        }
        found.sort(Comparator.comparingLong(
                incident -> incident.listing().offence().at()));

        before.forEach(span -> unlist(span, after.get(span.id())));
        after.values()
                .forEach(span -> tables.spans.update(span.keyIn(node), span, tables.expiry.ofIncident(span.isOpen())));
        // An outage that a hang has taken over keeps its span, but is no incident any more.
        before.stream()
                .filter(span -> span.listing() != null && !lost.containsKey(span.id()))
                .forEach(span -> tables.victims.replace(node, span, List.of(), true));
        for (NodeIncident incident : found) {
            tables.victims.replace(
                    node,
                    incident.span(),
                    claimsOf(incident),
                    firstFound.containsKey(incident.span().id()));
            if (incident.member() != null) {
                new StormAggregate(tables, requireNonNull(incident.listing().family())).add(incident.member());
            }
        }
    }

    private void unlist(NodeSpan old, @Nullable NodeSpan now) {
        if (now == null || now.to() != old.to()) {
            tables.spans.delete(old.keyIn(node));
        }
        NodeSpan.Listing was = old.listing();
        NodeSpan.Listing is = now == null ? null : now.listing();
        if (was != null
                && was.family() != null
                && (is == null || !was.family().equals(is.family()) || was.memberAt() != is.memberAt())) {
            new StormAggregate(tables, was.family()).remove(old.id(), was.memberAt());
        }
    }

    void publish() {
        Map<String, String> storms = new HashMap<>();
        for (NodeIncident each : found) {
            String family = each.listing().family();
            String storm = family == null
                    ? null
                    : new StormAggregate(tables, family)
                            .stormAt(each.listing().memberAt(), each.incident().getPart());
            if (storm != null) {
                storms.put(each.span().id(), storm);
            }
        }
        Predicate<NodeIncident> inStorm = each -> storms.containsKey(each.span().id());
        NodeHistory history = NodeHistory.replace(
                tables, node, before, found.stream().filter(inStorm.negate()).toList());
        List<Incident> whole = Conclusions.ofNode(
                found.stream()
                        .map(each -> new Conclusions.OnNode(
                                each.incident(),
                                storms.get(each.span().id()),
                                history.of(each, inStorm.test(each)),
                                requireNonNull(lost.get(each.span().id())),
                                victimsOf(each, inStorm.test(each)),
                                history.lastFaultBefore(each)))
                        .toList(),
                resumeEvidence,
                tables.inheritance::isHistorical);
        Set<String> standing = new HashSet<>();
        for (int i = 0; i < whole.size(); i++) {
            NodeIncident each = found.get(i);
            standing.add(each.span().id());
            long heldUntil = heldUntil(whole.get(i), each.listing().since());
            if (tables.time() < heldUntil) {
                tables.dirty().markForLater(node(), each.span().from(), heldUntil);
            } else {
                tables.published.publish(whole.get(i));
            }
        }
        // Withdrawals come last, so that a subscriber sees the successor first and no alert flaps.
        for (NodeSpan old : before) {
            if (old.listing() != null && !standing.contains(old.id())) {
                tables.published.withdraw(old.id(), successor(old.listing().offence(), Ids.isOfFault(old.id())));
            }
        }
    }

    private List<Victims.Claim> claimsOf(NodeIncident incident) {
        return claims.getOrDefault(incident.span().id(), List.of());
    }

    private VictimTally victimsOf(NodeIncident incident, boolean inStorm) {
        VictimTally victims = tables.victims.won(incident.span().id(), claimsOf(incident));
        if (inStorm && tables.victims.tellStorm(incident.span(), victims)) {
            new StormAggregate(tables, requireNonNull(incident.listing().family()))
                    .noted(Slot.startOf(incident.listing().memberAt(), tables.rules));
        }
        return victims;
    }

    private long heldUntil(Incident incident, long foundAt) {
        Rules.Pacing pacing = tables.rules.pacing();
        if (incident.getConfidence() == Confidence.suspected) {
            // The missing done may only be on its way.
            return foundAt + pacing.suspicionHold();
        }
        if (incident.getStormId() == null) {
            // The lines that name its job take a longer way, and would give it another id.
            return Ids.isOfDrain(incident.getId()) ? foundAt + pacing.joblessHold() : 0;
        }
        // The storm has told everybody already, so its members can wait for their other lines.
        PublishedIncidents.IncidentRow last = tables.published.row(incident.getId());
        if (last == null) {
            return foundAt + pacing.stormInterval();
        }
        boolean waits = last.inStorm() && !last.published().isFormOf(incident);
        return waits ? last.published().at() + 3 * pacing.stormInterval() : 0;
    }

    /** The incident that now covers the time of a withdrawn one, and its job if it had one. */
    private @Nullable String successor(Offences.Offence was, boolean nodeFault) {
        long margin = nodeFault ? Victims.OUT_WITHIN : NodeSpan.margin(tables.rules);
        return found.stream()
                .filter(each -> each.span().from() - margin <= was.at()
                        && was.at() - margin <= each.span().to())
                .filter(each -> was.job() == null
                        || was.job().equals(each.listing().offence().job()))
                .min(Comparator.comparingLong(
                        each -> Math.abs(each.listing().offence().at() - was.at())))
                .map(each -> each.span().id())
                .orElse(null);
    }

    DirtyKeys.Id node() {
        return tables.id(DirtyKeys.Subject.NODE, node, 0);
    }

    int itemsRead() {
        return itemsRead;
    }
}

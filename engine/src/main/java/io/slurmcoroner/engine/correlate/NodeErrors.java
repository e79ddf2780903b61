package io.slurmcoroner.engine.correlate;

import io.slurmcoroner.engine.format.PackedFacts;
import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.diagnosis.Nearby;
import io.slurmcoroner.engine.state.Key;
import io.slurmcoroner.engine.state.Table;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Reads what was logged beside a node's failure. What it reads is evidence, and stays as long as an incident does. */
final class NodeErrors {
    private NodeErrors() {}

    /** The failure began at {@code failedAt}, and Slurm noticed it at {@code noticedAt}. */
    static void addTo(
            Incident incident,
            CorrelateTables tables,
            String node,
            Set<String> origins,
            long failedAt,
            long noticedAt) {
        Rules rules = tables.rules;
        long until = noticedAt + rules.kernelAfter();
        if (incident.getEndedAt() != null) {
            until = Math.min(until, incident.getEndedAt().toEpochMilli());
        }
        List<Fact> onHost = NodeHosts.linesOf(
                        tables, origins, tables.expiry.ofIncident(incident.getStatus() == Status.open))
                .between(failedAt - rules.kernelBefore(), until);
        List<Fact> ofNode = new ArrayList<>();
        long from = failedAt - Nearby.LAPSES;
        for (Table.Row<PackedFacts.Facts> page :
                tables.nodeLines.between(Key.of(node), NodeLines.pageOf(from), failedAt)) {
            ofNode.addAll(Evidence.all(page.value().all(), fact -> fact.at() >= from && fact.at() <= failedAt));
            tables.nodeLines.keep(page, Math.max(page.until(), tables.expiry.ofIncident(false)));
        }
        Nearby.addTo(incident, failedAt, onHost, ofNode, rules.catalogue());
    }
}

package io.slurmcoroner.engine.rules.diagnosis;

import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.hang.NodeHang;
import io.slurmcoroner.engine.rules.outage.NodeOutage;
import io.slurmcoroner.engine.rules.outage.NodeSnapshots;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.ReasonText;
import io.slurmcoroner.input.facts.Source;
import io.slurmcoroner.input.snapshot.NodeSnapshot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Who backs what the lines tell of. Any user can write lines, but nobody can imitate a snapshot. */
public final class Witnesses {
    private Witnesses() {}

    public static boolean slurmShows(NodeOutage outage, NodeSnapshots snapshots) {
        return snapshots.show(outage.opener().at(), outage.until(), NodeSnapshot::isOut);
    }

    public static boolean slurmShows(NodeHang hang, NodeSnapshots snapshots, Rules rules) {
        long from = hang.failures().isEmpty()
                ? Diagnosis.noticedAt(hang, rules)
                : hang.failures().get(0).at();
        boolean drained = hang.isUnkillable() && hang.outage() != null;
        return snapshots.show(
                from,
                hang.ending() == null ? Long.MAX_VALUE : hang.ending().at(),
                snapshot -> (snapshot.completing() && !drained) || isOutFor(hang, snapshot, rules));
    }

    /** A node that was out for another reason all along says nothing of a hang, which would have replaced that reason. */
    private static boolean isOutFor(NodeHang hang, NodeSnapshot snapshot, Rules rules) {
        Long since = snapshot.reasonAt();
        return snapshot.isOut()
                && (snapshot.completing()
                        || since == null
                        || since >= hang.from() - rules.neighbour()
                        || ReasonText.isKillFailure(String.valueOf(snapshot.reason())));
    }

    /** The one host, or the output of a job, that alone tells of a hang. Its owner may have written those lines. */
    public static @Nullable String sole(NodeHang hang, boolean confirmed) {
        if (confirmed || hang.hasControllerEvidence()) {
            return null;
        }
        List<String> witnesses = hang.signs().stream()
                .map(Fact::line)
                .filter(line -> line.source() != Source.JOB_OUTPUT)
                .map(line -> line.host().isEmpty() ? "an unnamed host" : line.host())
                .distinct()
                .toList();
        return witnesses.isEmpty() ? "job output" : witnesses.size() == 1 ? witnesses.get(0) : null;
    }
}

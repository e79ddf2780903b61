package io.slurmcoroner.engine.correlate;

import io.slurmcoroner.engine.format.PackedFacts;
import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.rules.diagnosis.Nearby;
import io.slurmcoroner.engine.rules.outage.ResumeProof;
import io.slurmcoroner.engine.rules.outage.Starts;
import io.slurmcoroner.engine.state.Key;
import io.slurmcoroner.engine.state.Table;
import io.slurmcoroner.input.facts.Fact;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A node's lines and starts before the stretch that an evaluation reads. */
record NodePast(CorrelateTables tables, String node, NodeRetention used) implements ResumeProof.Past {
    @Override
    public Starts.@Nullable Start lastStartBy(long time) {
        Starts.Start start = new NodeStarts(tables, node).lastBy(time);
        used.usedProof(start);
        return start;
    }

    @Override
    public @Nullable Fact lastLineBefore(Fact line, long notBefore, Predicate<Fact> test) {
        Predicate<Fact> fits = fact -> fact.at() >= notBefore && fact.compareTo(line) < 0 && test.test(fact);
        Table.Row<PackedFacts.Facts> row = tables.nodeLines.find(
                Key.of(node),
                line.at(),
                NodeLines.rowOf(notBefore) - 1,
                facts -> Evidence.first(facts.all(), fits) != null);
        if (row == null) {
            return null;
        }
        used.usedEarlierLines(row.key());
        return Evidence.last(row.value().all(), fits);
    }

    /** The lines in which a lapse of the node before a failure would show. */
    List<Fact> linesBefore(long failedAt) {
        List<Fact> lines = new ArrayList<>();
        long from = failedAt - Nearby.LAPSES;
        for (Table.Row<PackedFacts.Facts> row :
                tables.nodeLines.between(Key.of(node), NodeLines.rowOf(from), failedAt)) {
            lines.addAll(Evidence.all(row.value().all(), fact -> fact.at() >= from && fact.at() <= failedAt));
            used.usedEarlierLines(row.key());
        }
        return lines;
    }
}

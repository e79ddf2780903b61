package io.slurmcoroner.engine.correlate;

import io.slurmcoroner.engine.format.PackedFacts;
import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.rules.outage.ResumeProof;
import io.slurmcoroner.engine.rules.outage.Starts;
import io.slurmcoroner.engine.state.Key;
import io.slurmcoroner.engine.state.Table;
import io.slurmcoroner.input.facts.Fact;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A node's lines and starts before the stretch that an evaluation reads. */
record NodePast(CorrelateTables tables, String node) implements ResumeProof.Past {
    @Override
    public Starts.@Nullable Start lastStartBy(long time) {
        NodeStarts starts = new NodeStarts(tables, node);
        Starts.Start start = starts.lastBy(time);
        starts.keep(start, tables.expiry.ofIncident(false));
        return start;
    }

    @Override
    public @Nullable Fact lastLineBefore(Fact line, long notBefore, Predicate<Fact> test) {
        Predicate<Fact> fits = fact -> fact.at() >= notBefore && fact.compareTo(line) < 0 && test.test(fact);
        Table.Row<PackedFacts.Facts> page = tables.nodeLines.find(
                Key.of(node),
                line.at(),
                NodeLines.pageOf(notBefore) - 1,
                facts -> Evidence.first(facts.all(), fits) != null);
        if (page == null) {
            return null;
        }
        tables.nodeLines.keep(page, Math.max(page.until(), tables.expiry.ofIncident(false)));
        return Evidence.last(page.value().all(), fits);
    }
}

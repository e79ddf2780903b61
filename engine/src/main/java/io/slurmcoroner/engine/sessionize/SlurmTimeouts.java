package io.slurmcoroner.engine.sessionize;

import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.kill.Kill;
import io.slurmcoroner.engine.state.Key;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.snapshot.SlurmConfig;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The timeouts that Slurm has stated over time, so that a job is judged by those of its own day. */
final class SlurmTimeouts {
    private static final int MOST_CONFIGS = 100;

    /** The first and the last time at which Slurm stated these values. */
    record Stated(SlurmConfig config, long first, long last) {}

    /** In the order of their first times. */
    record AllStated(List<Stated> all) {}

    private final SessionizeTables tables;

    SlurmTimeouts(SessionizeTables tables) {
        this.tables = tables;
    }

    /** Returns whether a job could now be judged otherwise. */
    boolean add(SlurmConfig said, long at) {
        SlurmConfig config = new SlurmConfig(said.killWait(), said.unkillableStepTimeout(), null);
        if (config.equals(SlurmConfig.UNKNOWN)) {
            return false;
        }
        List<Stated> all = new ArrayList<>(all());
        Stated old = all.stream()
                .filter(each -> each.config().equals(config))
                .findFirst()
                .orElse(null);
        all.remove(old);
        boolean matters = old == null
                || (at < old.first() && !all.isEmpty())
                || (at > old.last() && all.stream().anyMatch(other -> other.last() >= old.last()));
        all.add(
                old == null
                        ? new Stated(config, at, at)
                        : new Stated(config, Math.min(at, old.first()), Math.max(at, old.last())));
        all.sort(Comparator.comparingLong(Stated::first)
                .thenComparing(each -> each.config().toString()));
        tables.timeouts.update(
                Key.NONE,
                new AllStated(List.copyOf(all.subList(Math.max(0, all.size() - MOST_CONFIGS), all.size()))),
                tables.expiry.ofIncident(false));
        return matters;
    }

    /** The rules for a job with these lines: a snapshot at its kill, where no setting outranks it. */
    Rules rulesFor(List<Fact> lines) {
        List<Stated> all = all();
        if (all.isEmpty()) {
            return tables.rules;
        }
        long at = lines.stream()
                .filter(Kill::isHintedAtBy)
                .mapToLong(Fact::at)
                .min()
                .orElse(0);
        return tables.rules.with(tables.rules
                .timeouts()
                .orElse(valueAt(all, at, SlurmConfig::killWait), valueAt(all, at, SlurmConfig::unkillableStepTimeout)));
    }

    /** The value last stated by that time, else the first one after it. */
    private static @Nullable Integer valueAt(
            List<Stated> all, long at, Function<SlurmConfig, @Nullable Integer> value) {
        Stated best = null;
        for (Stated each : all) {
            if (value.apply(each.config()) != null
                    && (best == null || (each.first() <= at && each.last() >= Math.min(best.last(), at)))) {
                best = each;
            }
        }
        return best == null ? null : value.apply(best.config());
    }

    private List<Stated> all() {
        AllStated row = tables.timeouts.get(Key.NONE);
        return row == null ? List.of() : row.all();
    }
}

package io.slurmcoroner.respond.decide;

import io.slurmcoroner.respond.state.Attempt;
import io.slurmcoroner.respond.state.Attempt.Outcome;
import io.slurmcoroner.respond.state.AuditRecord;
import io.slurmcoroner.respond.state.StateChanges;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** The memory of what has been run or refused. */
final class Attempts {
    /** As long as the service keeps an incident by default. The caps bound how many there can be. */
    private static final Duration KEEP_SPENT = Duration.ofDays(400);

    private static final Duration KEEP_OTHERS = Duration.ofDays(1);

    private final CommandLimits limits;
    private final StateChanges changes;
    private final Map<String, Attempt> all = new HashMap<>();
    /** Those that may count towards a cap, apart so that a storm's refusals do not slow the count. */
    private final Map<String, Attempt> counted = new HashMap<>();
    /** The attempts of withdrawn incidents, by the key that the same action has for their successor. */
    private final Map<String, Set<String>> inherited = new HashMap<>();

    Attempts(CommandLimits limits, List<Attempt> stored, StateChanges changes) {
        this.limits = limits;
        this.changes = changes;
        stored.forEach(this::remember);
    }

    Optional<Attempt> find(String action, String incident) {
        return Optional.ofNullable(all.get(Attempt.key(action, incident)));
    }

    void record(Attempt attempt, String detail) {
        remember(attempt);
        changes.put(attempt);
        changes.audit(AuditRecord.of(attempt, detail));
    }

    private void remember(Attempt attempt) {
        all.put(attempt.key(), attempt);
        if (counts(attempt)) {
            counted.put(attempt.key(), attempt);
        } else {
            counted.remove(attempt.key());
        }
    }

    /** Whether the action is over for this incident. */
    boolean settled(Attempt attempt) {
        return counts(attempt) || attempt.outcome() == Outcome.DECLINED;
    }

    /** A dry run stands for a real one until dry runs are switched off. */
    private boolean counts(Attempt attempt) {
        return attempt.outcome().spent() || (limits.dryRun() && attempt.outcome() == Outcome.DRY_RUN);
    }

    void supersede(String action, String withdrawn, String successor) {
        String key = Attempt.key(action, withdrawn);
        Set<String> keys = new HashSet<>(inherited.getOrDefault(key, Set.of()));
        if (all.containsKey(key)) {
            keys.add(key);
        }
        if (!keys.isEmpty()) {
            inherited
                    .computeIfAbsent(Attempt.key(action, successor), unused -> new HashSet<>())
                    .addAll(keys);
        }
    }

    boolean ranForPredecessor(String action, String incident) {
        return inherited.getOrDefault(Attempt.key(action, incident), Set.of()).stream()
                .map(all::get)
                .anyMatch(attempt -> attempt != null && counts(attempt));
    }

    boolean reached(CommandLimits.Cap cap, Tick tick, Predicate<Attempt> alike) {
        return counted.values().stream()
                        .filter(attempt -> alike.test(attempt)
                                && !tick.reached(attempt.at().plus(cap.window())))
                        .count()
                >= cap.count();
    }

    void expire(Instant now, Predicate<String> stillOpen) {
        Duration window = Collections.max(
                List.of(limits.perNode().window(), limits.perCluster().window()));
        counted.values().removeIf(attempt -> attempt.at().plus(window).isBefore(now));
        for (Attempt attempt : List.copyOf(all.values())) {
            Instant until = attempt.at().plus(attempt.outcome().spent() ? KEEP_SPENT : KEEP_OTHERS);
            if (until.isBefore(now) && !counted.containsKey(attempt.key()) && !stillOpen.test(attempt.incident())) {
                all.remove(attempt.key());
                changes.forget(attempt);
            }
        }
        inherited.values().removeIf(keys -> keys.stream().noneMatch(all::containsKey));
    }
}

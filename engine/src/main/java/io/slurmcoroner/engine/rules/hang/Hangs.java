package io.slurmcoroner.engine.rules.hang;

import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.rules.Ids;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.kill.KillCause;
import io.slurmcoroner.engine.rules.kill.Run;
import io.slurmcoroner.engine.rules.sequence.Sequence;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the nodes on which a run would not end. */
public final class Hangs {
    /** The sequences that one hang keeps. */
    public static final int MAX_STEPS = 16;

    private Hangs() {}

    public static List<Hang> in(Run run, KillCause cause, Ids ids, Rules rules) {
        Set<String> nodes = new TreeSet<>();
        Map<String, List<Fact>> linesByNode = new HashMap<>();
        List<Fact> shared = new ArrayList<>();
        for (Fact fact : run.lines()) {
            String node = nodeOf(fact, rules);
            if (node != null) {
                linesByNode.computeIfAbsent(node, key -> new ArrayList<>()).add(fact);
                if (fact.is(Kind.TERMINATE_RESENT) || fact.isKillFailure()) {
                    nodes.add(node);
                }
            } else if (bearsOnEveryNode(fact, run, cause)) {
                shared.add(fact);
            }
        }
        run.doubted().forEach(sequence -> nodes.add(sequence.node()));
        run.sequences().stream()
                .filter(sequence -> sequence.verdict() != null || Hang.isOverdue(sequence, cause, rules))
                .forEach(sequence -> nodes.add(sequence.node()));
        if (nodes.isEmpty()) {
            return List.of();
        }
        Map<String, List<Sequence>> sequences = byNode(run.sequences());
        Map<String, List<Sequence>> doubted = byNode(run.doubted());
        Map<String, Fact> cancels = cancelsByStep(run);
        List<Hang> hangs = new ArrayList<>();
        for (String node : nodes) {
            List<Sequence> own = worst(sequences.getOrDefault(node, List.of()), cause, rules);
            List<Fact> lines = new ArrayList<>(linesByNode.getOrDefault(node, List.of()));
            // slurmd's own lines name no node, and its host may not be the NodeName.
            own.stream()
                    .map(Sequence::origin)
                    .distinct()
                    .filter(origin -> !origin.equals(node))
                    .forEach(origin -> lines.addAll(Evidence.all(
                            linesByNode.getOrDefault(origin, List.of()),
                            fact -> !fact.kind().isControllers())));
            Hang hang = new Hang(
                    "",
                    node,
                    run.job(),
                    cause,
                    own,
                    worst(doubted.getOrDefault(node, List.of()), cause, rules),
                    Evidence.sorted(shared, lines),
                    own.stream()
                            .map(sequence -> cancels.get(sequence.step()))
                            .filter(Objects::nonNull)
                            .toList(),
                    run.nextStart(),
                    rules.timeouts());
            hangs.add(hang.named(ids.hang(
                    node,
                    run.job().id().id(),
                    Evidence.earliest(hang.signs(rules)).at())));
        }
        return hangs;
    }

    /** The node that a line outside the sequences is about, or null if it is about the whole job. */
    public static @Nullable String nodeOf(Fact fact, Rules rules) {
        if (fact.is(Kind.EPILOG_SLOW) || fact.is(Kind.EPILOG_FAILED) || fact.is(Kind.MEMORY_LIMIT_KILL)) {
            return rules.nodeOf(fact.line().host());
        }
        return fact.is(Kind.TERMINATE_RESENT) || fact.isKillFailure()
                ? fact.message().nodes()
                : null;
    }

    private static boolean bearsOnEveryNode(Fact fact, Run run, KillCause cause) {
        return fact.equals(run.job().start())
                || fact.equals(cause.line())
                || fact.equals(run.ownExit())
                || fact.is(Kind.COMPLETING_SLOW)
                || fact.is(Kind.JOB_REQUEUED);
    }

    private static Map<String, List<Sequence>> byNode(List<Sequence> sequences) {
        return sequences.stream().collect(Collectors.groupingBy(Sequence::node));
    }

    private static Map<String, Fact> cancelsByStep(Run run) {
        Map<String, Fact> cancels = new HashMap<>();
        for (Sequence sequence : run.sequences()) {
            Fact cancel = sequence.cancelLine();
            if (cancel != null) {
                cancels.merge(sequence.step(), cancel, (one, other) -> one.compareTo(other) <= 0 ? one : other);
            }
        }
        return cancels;
    }

    private static List<Sequence> worst(List<Sequence> sequences, KillCause cause, Rules rules) {
        return sequences.stream()
                .sorted(Comparator.comparing((Sequence sequence) -> sequence.verdict() == null)
                        .thenComparing(sequence -> !Hang.isOverdue(sequence, cause, rules))
                        .thenComparing(sequence -> sequence.endedWithin(rules.killWait()))
                        .thenComparing(Sequence::firstKill)
                        .thenComparing(Sequence::step))
                .limit(MAX_STEPS)
                .toList();
    }
}

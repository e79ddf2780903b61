package io.slurmcoroner.engine.rules.kill;

import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.sequence.Sequence;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.JobId;
import io.slurmcoroner.input.facts.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Deals everything that is known about one job id out to its runs. */
public final class Runs {
    private Runs() {}

    /** The runs, oldest first; there is at least one. */
    public static List<Run> of(JobId id, List<Fact> all, List<Sequence> logged, Rules rules) {
        // Accounting's times are whole seconds, and must not move the bounds that lines give a run.
        List<Fact> lines = Evidence.all(all, fact -> !fact.is(Kind.JOB_ACCOUNTED));
        List<Sequence> sequences = onTheirNodes(logged);
        List<RunStart> starts = RunStart.in(lines);
        boolean untimed = !lines.stream().allMatch(Fact::timed)
                || !sequences.stream().allMatch(sequence -> sequence.firstKill().timed());
        if (starts.isEmpty() || untimed) {
            // Offsets in different files cannot be compared, so such a job is taken to have run once.
            Fact start = starts.isEmpty() ? null : starts.get(0).line();
            return List.of(Run.of(JobRun.of(id, start, lines, all), lines, sequences, null));
        }
        int first = ranBefore(starts.get(0), lines, sequences) ? -1 : 0;
        RunAssigner dealer = new RunAssigner(starts, first, sequences, rules);
        List<Run> runs = new ArrayList<>();
        for (int i = first; i < starts.size(); i++) {
            int run = i;
            RunStart start = i < 0 ? null : starts.get(i);
            RunStart next = i + 1 < starts.size() ? starts.get(i + 1) : null;
            // A request before the start cancelled nothing, or the job would not have started.
            List<Fact> own = Evidence.all(lines, fact -> dealer.belongsTo(run, fact) && !isRequestBefore(fact, start));
            runs.add(Run.of(
                    JobRun.of(id, start == null ? null : start.line(), own, all),
                    own,
                    dealer.sequencesOf(run),
                    next == null ? null : next.line()));
        }
        return runs;
    }

    private static boolean isRequestBefore(Fact fact, @Nullable RunStart start) {
        return fact.is(Kind.KILL_REQUESTED) && start != null && start.allocation() != null && !start.precedes(fact);
    }

    /** Lines before the first known start are an earlier run only if no wrong clock can explain them. */
    private static boolean ranBefore(RunStart start, List<Fact> lines, List<Sequence> sequences) {
        return Stream.concat(lines.stream(), sequences.stream().map(Sequence::firstKill))
                .filter(fact -> !start.precedes(fact) && !fact.is(Kind.KILL_REQUESTED) && !fact.is(Kind.JOB_RECORD))
                .anyMatch(fact -> start.line().at() - fact.at() > RunStart.WORST_SKEW
                        || fact.is(Kind.JOB_REQUEUED)
                        || (fact.kind().isControllers()
                                ? start.allocation() != null
                                : start.launchOnHostOf(fact) != null));
    }

    /** Gives each sequence its node, and keeps the fuller one where two tell of the same kill. */
    private static List<Sequence> onTheirNodes(List<Sequence> logged) {
        Map<String, String> named = new HashMap<>();
        logged.stream()
                .filter(sequence ->
                        !sequence.node().isEmpty() && !sequence.origin().isEmpty())
                .forEach(sequence -> named.merge(
                        sequence.origin(), sequence.node(), (one, other) -> one.compareTo(other) < 0 ? one : other));
        Map<String, List<Sequence>> byStep = new TreeMap<>();
        logged.stream()
                .map(sequence -> sequence.node().isEmpty()
                        ? sequence.on(named.getOrDefault(sequence.origin(), sequence.origin()))
                        : sequence)
                .sorted(Comparator.comparing((Sequence sequence) -> sequence.verdict() == null)
                        .thenComparing(sequence -> !sequence.isFromDaemon())
                        .thenComparing(sequence -> -sequence.lines().size())
                        .thenComparing(Sequence::firstKill))
                .forEach(sequence -> {
                    List<Sequence> kept =
                            byStep.computeIfAbsent(sequence.node() + " " + sequence.step(), key -> new ArrayList<>());
                    if (kept.stream().noneMatch(other -> overlap(sequence, other))) {
                        kept.add(sequence);
                    }
                });
        return byStep.values().stream().flatMap(List::stream).toList();
    }

    private static boolean overlap(Sequence one, Sequence other) {
        // An AT time is cut to the second, and is often a second older than its line.
        long slack = 2000;
        return one.lines().get(0).at() - slack
                        <= other.lines().get(other.lines().size() - 1).at()
                && other.lines().get(0).at() - slack
                        <= one.lines().get(one.lines().size() - 1).at();
    }
}

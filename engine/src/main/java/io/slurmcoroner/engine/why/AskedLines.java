package io.slurmcoroner.engine.why;

import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.kill.JobCourse;
import io.slurmcoroner.input.facts.ClusterFact;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.JobId;
import io.slurmcoroner.input.facts.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** Picks the lines about the job that someone asks about out of all that are read. */
public final class AskedLines implements Consumer<ClusterFact> {
    /** Of an array, so many tasks are followed. */
    private static final int MOST_JOBS = 100_000;

    private static final int LINES_AT_EACH_END = 50;
    private static final int THINNED_AT = 4000;

    private record Whose(String cluster, long job) {}

    private final AskedJob asked;
    private final Map<Whose, List<Fact>> lines = new HashMap<>();
    /** Nodes log an array task's plain id, which only the controller's log ties to its name, perhaps further on. */
    private final Map<Whose, List<Fact>> errorsOfOthers = new HashMap<>();

    public AskedLines(AskedJob asked) {
        this.asked = asked;
    }

    @Override
    public void accept(ClusterFact line) {
        Fact fact = line.fact();
        JobId job = fact.message().job();
        String target = fact.message().target();
        if (target != null) {
            boolean tells = fact.is(Kind.KILL_REQUESTED) || fact.is(Kind.CLIENT_CANCEL_REFUSED);
            if (tells
                    && (fact.is(Kind.KILL_REQUESTED)
                            ? target.equals(Long.toString(asked.id())) && !asked.isMember()
                            : asked.isCoveredBy(target))) {
                add(lines, new Whose(line.cluster(), asked.id()), fact);
            }
        } else if (job != null) {
            Whose whose = new Whose(line.cluster(), job.id());
            if (asked.is(job) || (asked.isMember() && job.id() != asked.id() && lines.containsKey(whose))) {
                add(lines, whose, fact);
            } else if (asked.isMember() && fact.isRemark()) {
                add(errorsOfOthers, whose, fact);
            }
        }
    }

    private static void add(Map<Whose, List<Fact>> byJob, Whose whose, Fact fact) {
        if (byJob.size() < MOST_JOBS || byJob.containsKey(whose)) {
            List<Fact> own = byJob.computeIfAbsent(whose, first -> new ArrayList<>());
            own.add(fact);
            if (own.size() >= THINNED_AT) {
                byJob.put(whose, new ArrayList<>(Evidence.bounded(own, kind -> LINES_AT_EACH_END)));
            }
        }
    }

    public List<JobCourse> courses(Function<String, Rules> rules) {
        return lines.entrySet().stream()
                .sorted(Map.Entry.comparingByKey(
                        Comparator.comparing(Whose::cluster).thenComparingLong(Whose::job)))
                .flatMap(each -> {
                    Whose whose = each.getKey();
                    List<Fact> all = Evidence.sorted(each.getValue(), errorsOfOthers.getOrDefault(whose, List.of()));
                    return JobCourse.of(
                            whose.cluster(),
                            whose.job(),
                            Evidence.bounded(all, kind -> LINES_AT_EACH_END),
                            rules.apply(whose.cluster()))
                            .stream();
                })
                .toList();
    }
}

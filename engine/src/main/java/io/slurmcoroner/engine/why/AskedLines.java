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
import java.util.stream.Stream;

/** Picks the lines about the job that someone asks about out of all that are read. */
final class AskedLines implements Consumer<ClusterFact> {
    /** Of an array, so many tasks are followed. */
    private static final int MOST_JOBS = 100_000;

    private static final int LINES_AT_EACH_END = 50;
    private static final int THINNED_AT = 4000;

    private record Whose(String cluster, long job) {}

    private final AskedJob asked;
    private final Map<Whose, List<Fact>> lines = new HashMap<>();
    /** Nodes log an array task's plain id, which only the controller's log ties to its name, perhaps further on. */
    private final Map<Whose, List<Fact>> errorsOfOthers = new HashMap<>();

    /** From Slurm 26.05 a job's cgroup, which the kernel names in a memory kill, is named by its SLUID. */
    private final List<ClusterFact> memoryKills = new ArrayList<>();

    private final Function<String, Rules> rules;
    private final LineMeanings meanings = new LineMeanings();
    private boolean othersNamed;

    AskedLines(AskedJob asked, Function<String, Rules> rules) {
        this.asked = asked;
        this.rules = rules;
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
                addOwn(whose, fact);
            } else {
                othersNamed = true;
                if (asked.isMember() && fact.isRemark()) {
                    add(errorsOfOthers, whose, fact);
                }
            }
        } else if (fact.isRemark()
                && !asked.isMember()
                && fact.kind().subject() != Kind.Subject.NODE
                && asked.isIn(fact.line().text())) {
            addOwn(new Whose(line.cluster(), asked.id()), about(fact, asked.id()));
        } else if (fact.line().text().startsWith("oom-kill:") && memoryKills.size() < MOST_JOBS) {
            memoryKills.add(line);
        }
    }

    private void addOwn(Whose whose, Fact fact) {
        add(lines, whose, fact);
        if (fact.isRemark()) {
            meanings.add(whose.job(), fact, rules.apply(whose.cluster()).catalogue());
        }
    }

    private static Fact about(Fact fact, long job) {
        return new Fact(fact.line(), fact.message().about(JobId.plain(job)));
    }

    /** Takes the lines that only something read later has tied to the job. Call it once, when all is read. */
    void finish(AskedJob job) {
        errorsOfOthers.forEach((whose, errors) -> {
            if (lines.containsKey(whose) || job.is(JobId.plain(whose.job()))) {
                errors.forEach(error -> addOwn(whose, error));
            }
        });
        Map<String, Whose> bySluid = new HashMap<>();
        lines.forEach((whose, own) -> own.stream()
                .map(fact -> fact.message().job())
                .filter(id -> id != null && id.sluid() != null)
                .forEach(id -> bySluid.put(id.sluid(), whose)));
        for (ClusterFact kill : memoryKills) {
            Stream.of(kill.fact().line().text().split("[/,]", -1))
                    .map(bySluid::get)
                    .filter(whose -> whose != null && whose.cluster().equals(kill.cluster()))
                    .findFirst()
                    .ifPresent(whose -> addOwn(whose, about(kill.fact(), whose.job())));
        }
    }

    LineMeanings meanings() {
        return meanings;
    }

    boolean othersNamed() {
        return othersNamed;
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

    List<JobCourse> courses() {
        return lines.entrySet().stream()
                .sorted(Map.Entry.comparingByKey(
                        Comparator.comparing(Whose::cluster).thenComparingLong(Whose::job)))
                .flatMap(each -> {
                    Whose whose = each.getKey();
                    List<Fact> all = Evidence.sorted(each.getValue());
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

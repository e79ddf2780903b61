package io.slurmcoroner.engine.why;

import io.slurmcoroner.engine.analysis.Analysis;
import io.slurmcoroner.engine.analysis.Findings;
import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.input.facts.ClusterFact;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.JobId;
import io.slurmcoroner.input.files.JobWatcher;
import io.slurmcoroner.input.snapshot.JobRow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Says how each job ended, for files that name only a few. With more it holds nothing, so a large log costs nothing. */
public final class FewJobs implements Consumer<ClusterFact> {
    private static final int MOST_JOBS = 5;
    private static final int MOST_ROWS = 5_000;
    private static final int THINNED_AT = 20_000;
    private static final int LINES_AT_EACH_END = 50;

    private final String cluster;
    private final Function<String, Rules> rules;
    private final SavedJobs saved;
    private final Map<Long, JobId> jobs = new TreeMap<>();
    private final Map<String, List<Fact>> lines = new HashMap<>();

    /** The cluster is that of input which names none. */
    public FewJobs(String cluster, Function<String, Rules> rules) {
        this.cluster = cluster;
        this.rules = rules;
        saved = SavedJobs.ofAny(MOST_ROWS, rules.apply(cluster).catalogue());
    }

    public JobWatcher watcher() {
        return saved;
    }

    @Override
    public void accept(ClusterFact line) {
        Fact fact = line.fact();
        JobId job = fact.message().job();
        if (jobs.size() > MOST_JOBS
                || (job == null
                        && fact.message().target() == null
                        && fact.line().pid() == 0)) {
            return;
        }
        if (job != null) {
            jobs.merge(job.id(), job, (known, other) -> known.index() >= 0 ? known : other);
        }
        List<Fact> held = lines.computeIfAbsent(line.cluster(), first -> new ArrayList<>());
        held.add(fact);
        if (held.size() >= THINNED_AT) {
            lines.put(line.cluster(), new ArrayList<>(Evidence.bounded(held, kind -> LINES_AT_EACH_END)));
        }
        if (jobs.size() > MOST_JOBS) {
            lines.clear();
        }
    }

    /** One for each job, and one for output that names none; empty if there are more than a few. */
    public List<JobAnswer> answers(Instant now, Function<Instant, String> times) {
        Set<String> names = names();
        if (jobs.size() > MOST_JOBS || names.size() > MOST_JOBS || saved.overflowed()) {
            return List.of();
        }
        Analysis analysis = new Analysis(rules, now);
        eachLine(line -> {
            if (line.fact().message().job() != null || !line.fact().isRemark()) {
                analysis.accept(line);
            }
        });
        Findings findings = analysis.finish();
        List<JobAnswer> answers = new ArrayList<>();
        for (String name : names) {
            AskedJob.read(name).ifPresent(job -> {
                JobInFiles files = new JobInFiles(job, saved, cluster, rules);
                eachLine(files.lines());
                answers.add(JobAnswer.of(files.history(findings), JobAnswer.Basis.FILES, times));
            });
        }
        List<JobAnswer.Paragraph> jobless = saved.outputs().stream()
                .filter(output -> output.job() == null)
                .limit(MOST_JOBS)
                .flatMap(output -> OutputStory.of(output, null, names.isEmpty(), false, cluster).stream())
                .toList();
        if (!jobless.isEmpty()) {
            answers.add(new JobAnswer("", List.of(), jobless, List.of(), null));
        }
        return answers;
    }

    private void eachLine(Consumer<ClusterFact> reader) {
        lines.forEach((name, held) -> held.forEach(fact -> reader.accept(new ClusterFact(name, fact))));
    }

    /** Each job once, by the name that squeue has for it where anything shows that. */
    private Set<String> names() {
        Set<String> names = new LinkedHashSet<>();
        Set<Long> named = new HashSet<>();
        for (JobRow row : saved.rows()) {
            names.add(
                    row.job().endsWith("...]")
                            ? row.job().substring(0, row.job().indexOf('_'))
                            : row.job());
            Stream.ofNullable(row.rawId()).forEach(named::add);
        }
        for (JobOutput output : saved.outputs()) {
            if (output.job() != null
                    && output.job().contains("_")
                    && output.plainIds().size() == 1) {
                named.addAll(output.plainIds());
            }
            if (output.job() != null && (output.job().contains("_") || !jobs.containsKey(Long.valueOf(output.job())))) {
                names.add(output.job());
            }
        }
        jobs.values().stream().filter(job -> !named.contains(job.id())).forEach(job -> names.add(job.display()));
        return names;
    }
}

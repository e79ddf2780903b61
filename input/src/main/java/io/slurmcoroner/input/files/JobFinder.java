package io.slurmcoroner.input.files;

import io.slurmcoroner.input.facts.ClusterFact;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.JobId;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Gives a line of a client or of a job's output that names no job the job of the next line that names one, else that of
 * the last before it. Only a file has an order to go by.
 */
final class JobFinder {
    private static final int MOST_HELD = 10_000;
    private static final Pattern OUTPUT_FILE =
            Pattern.compile("(?:^|[/\\\\])slurm-(\\d{1,10})\\.(?:out|err)[^/\\\\]*$");

    private final Consumer<ClusterFact> found;
    private final Consumer<ClusterFact> jobless;
    private final List<ClusterFact> held = new ArrayList<>();
    private @Nullable JobId last;

    JobFinder(Consumer<ClusterFact> found, Consumer<ClusterFact> jobless) {
        this.found = found;
        this.jobless = jobless;
    }

    /** Not a step's own line, which would need its step as well. */
    static boolean mayPlace(Fact fact) {
        return fact.isRemark();
    }

    void beginFile(String name) {
        Matcher named = OUTPUT_FILE.matcher(name);
        last = named.find() ? JobId.plain(Long.parseLong(named.group(1))) : null;
    }

    void hold(ClusterFact line) {
        held.add(line);
        if (held.size() == MOST_HELD) {
            release(last);
        }
    }

    /** Takes note of a line that may name a job. */
    void pass(Fact fact) {
        JobId job = fact.message().job();
        if (job != null) {
            // What stands before a job's submission cannot be about that job.
            release(fact.is(Kind.CLIENT_JOB_SUBMITTED) || fact.is(Kind.JOB_SUBMITTED) ? last : job);
            last = job;
        }
    }

    void endFile() {
        release(last);
    }

    private void release(@Nullable JobId job) {
        if (held.isEmpty()) {
            return;
        }
        for (ClusterFact line : held) {
            if (job == null) {
                jobless.accept(line);
            } else {
                Fact fact = line.fact();
                Message message = fact.message().about(JobId.plain(job.id()));
                found.accept(new ClusterFact(line.cluster(), new Fact(fact.line(), message)));
            }
        }
        held.clear();
    }
}

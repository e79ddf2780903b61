package io.slurmcoroner.engine.explain;

import io.slurmcoroner.schemas.Explanation;
import io.slurmcoroner.schemas.TimelineEntry;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the catalogue says of one line.
 *
 * @param values what the line has in the named gaps of its entry
 */
public record LineMeaning(
        String code, String text, @Nullable String advice, Set<String> explains, Map<String, String> values) {
    public static final String HANG = "hang";

    static final String JOB = "job";

    /** An entry with one of these is not for Slurm's logs, but for a program's output or a waiting job's reason. */
    static final String OUTPUT = "output";

    static final String PENDING = "pending";

    public boolean explainsJob() {
        return explains.contains(JOB);
    }

    /** Whether it can be the cause of any outage or hang. */
    public boolean explainsNode() {
        return explains.size() > (explainsJob() ? 1 : 0);
    }

    public Explanation of(TimelineEntry line) {
        return new Explanation(code, text, advice, line);
    }
}

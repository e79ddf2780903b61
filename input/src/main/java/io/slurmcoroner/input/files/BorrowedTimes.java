package io.slurmcoroner.input.files;

import io.slurmcoroner.input.facts.ClusterFact;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.JobId;
import io.slurmcoroner.input.facts.Line;
import io.slurmcoroner.input.facts.Source;
import io.slurmcoroner.input.facts.Timing;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A line with no time borrows that of the line before it. Where that one is another job's, the line goes with the next
 * timed line of its own job instead.
 */
final class BorrowedTimes implements Consumer<ClusterFact> {
    private static final int MOST_HELD = 10_000;

    private final Consumer<ClusterFact> next;
    private final List<ClusterFact> held = new ArrayList<>();
    private long jobOfLastTime;

    BorrowedTimes(Consumer<ClusterFact> next) {
        this.next = next;
    }

    @Override
    public void accept(ClusterFact line) {
        Fact fact = line.fact();
        boolean borrowed =
                fact.line().timing() == Timing.APPROXIMATE && fact.message().saidAt() == null;
        if (!borrowed) {
            passOwnTime(fact);
        } else if (fact.line().source() == Source.JOB_OUTPUT && jobOfLastTime != 0 && jobOf(fact) != jobOfLastTime) {
            held.add(line);
            if (held.size() == MOST_HELD) {
                release(null);
            }
            return;
        }
        next.accept(line);
    }

    /** Takes note of a line that borrows no time. */
    void passOwnTime(Fact fact) {
        if (!held.isEmpty()) {
            release(fact.timed() ? fact : null);
        }
        jobOfLastTime = jobOf(fact);
    }

    void endFile() {
        release(null);
        jobOfLastTime = 0;
    }

    private void release(@Nullable Fact timed) {
        for (ClusterFact line : held) {
            Fact fact = line.fact();
            next.accept(
                    timed != null && jobOf(timed) == jobOf(fact)
                            ? new ClusterFact(line.cluster(), new Fact(near(fact.line(), timed.line()), fact.message()))
                            : line);
        }
        held.clear();
    }

    private static Line near(Line line, Line timed) {
        return new Line(
                timed.at(),
                line.timing(),
                line.source(),
                line.host(),
                line.pid(),
                line.offset(),
                line.text(),
                timed.historical(),
                timed.minutesAhead());
    }

    private static long jobOf(Fact fact) {
        JobId job = fact.message().job();
        return job == null ? 0 : job.id();
    }
}

package io.slurmcoroner.engine.rules.pattern;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.kill.Kill;
import io.slurmcoroner.input.facts.Fact;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Cancels by one uid that all hit their jobs at the same age, as a script's would. */
public record Series(long uid, List<Cancel> cancels) {
    // Requests closer than this come from one scancel with several jobs.
    private static final long ONE_BY_ONE = 1000;

    /** One job cancelled on request; its age is null if it is not known to have run. */
    public record Cancel(Fact request, long job, @Nullable Long age) {
        /** The cancel in a kill, if a client other than root asked for it at a known time. */
        public static Optional<Cancel> in(Kill kill) {
            Fact request = kill.cause().line();
            Long uid = kill.cause().requestedBy();
            if (request == null || uid == null || uid == 0 || !request.timed()) {
                return Optional.empty();
            }
            Fact start = kill.job().start();
            return Optional.of(
                    new Cancel(request, kill.job().id().id(), start == null ? null : request.at() - start.at()));
        }

        public long uid() {
            return requireNonNull(request.message().uid());
        }

        public boolean isYoung(Rules rules) {
            return age != null
                    && age >= rules.repeats().youngest()
                    && age <= rules.repeats().oldest();
        }
    }

    /** The series in all of a uid's cancels, which are in time order. */
    public static List<Series> in(long uid, List<Cancel> all, Rules rules) {
        int count = rules.repeats().count();
        List<Series> found = new ArrayList<>();
        int from = 0;
        while (from + count <= all.size()) {
            int to = from + count;
            if (!qualifies(all, from, to, rules)) {
                from++;
                continue;
            }
            while (to < all.size() && continues(all, to, rules)) {
                to++;
            }
            found.add(new Series(uid, List.copyOf(all.subList(from, to))));
            from = to;
        }
        return found;
    }

    /** Whether two cancels in a row can be in one series. No series reaches across two that cannot. */
    public static boolean mayFollow(Cancel one, Cancel next, Rules rules) {
        return next.request().at() - one.request().at() <= rules.repeats().window()
                && sameAge(List.of(one, next), 0, 2, rules);
    }

    private static boolean qualifies(List<Cancel> all, int from, int to, Rules rules) {
        return all.get(to - 1).request().at() - all.get(from).request().at()
                        <= rules.repeats().window()
                && sameAge(all, from, to, rules);
    }

    /** A series goes on for as long as each cancel comes in time and is like the few before it. */
    private static boolean continues(List<Cancel> all, int next, Rules rules) {
        return all.get(next).request().at() - all.get(next - 1).request().at()
                        <= rules.repeats().window()
                && sameAge(all, next + 1 - rules.repeats().count(), next + 1, rules);
    }

    private static boolean sameAge(List<Cancel> all, int from, int to, Rules rules) {
        for (int i = from; i < to; i++) {
            if (!all.get(i).isYoung(rules) || isBeside(all, i, i - 1) || isBeside(all, i, i + 1)) {
                return false;
            }
        }
        LongSummaryStatistics ages = ages(all.subList(from, to));
        return ages.getMax() - ages.getMin() <= rules.repeats().spread();
    }

    private static boolean isBeside(List<Cancel> all, int one, int other) {
        return other >= 0
                && other < all.size()
                && Math.abs(all.get(one).request().at()
                                - all.get(other).request().at())
                        < ONE_BY_ONE;
    }

    private static LongSummaryStatistics ages(List<Cancel> cancels) {
        return cancels.stream()
                .mapToLong(cancel -> requireNonNull(cancel.age()))
                .summaryStatistics();
    }

    public long typicalAge() {
        return Math.round(ages(cancels).getAverage());
    }

    public Fact last() {
        return cancels.get(cancels.size() - 1).request();
    }

    /** The controller's log time at which it is over, unless another cancel comes. */
    public long quietAt(Rules rules) {
        return last().at() + rules.repeats().window();
    }
}

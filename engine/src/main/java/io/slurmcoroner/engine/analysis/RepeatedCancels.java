package io.slurmcoroner.engine.analysis;

import static io.slurmcoroner.engine.analysis.SurveyedJobs.ASKED;
import static io.slurmcoroner.engine.analysis.SurveyedJobs.CANCEL_NEEDED;
import static io.slurmcoroner.engine.analysis.SurveyedJobs.EXITED;
import static io.slurmcoroner.engine.analysis.SurveyedJobs.LAUNCH;
import static io.slurmcoroner.engine.analysis.SurveyedJobs.LAUNCHED;
import static io.slurmcoroner.engine.analysis.SurveyedJobs.NEEDED;
import static io.slurmcoroner.engine.analysis.SurveyedJobs.OTHER_CAUSE;
import static io.slurmcoroner.engine.analysis.SurveyedJobs.START;
import static io.slurmcoroner.engine.analysis.SurveyedJobs.STARTED;

import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.input.facts.Fact;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the cancelled jobs that could be in a series of repeated kills. Leaving a cancel out can also join others into a
 * series that there never was, so the cancels that part them are needed too.
 */
final class RepeatedCancels {
    /** For a request that has not waited, whose jobs are needed anyway. */
    static final int NO_ROW = -1;

    private static final long NEVER_RAN = -1;

    /** It is certain if it is known to have killed its job, at this age. Any other may or may not count. */
    private record Request(int row, long at, boolean certain, long age) {}

    private final SurveyedJobs jobs;
    private final Rules.Repeats repeats;
    private final LongRows requests = new LongRows(3);

    RepeatedCancels(SurveyedJobs jobs, Rules.Repeats repeats) {
        this.jobs = jobs;
        this.repeats = repeats;
    }

    void add(int row, Fact request) {
        Long uid = request.message().uid();
        if (uid != null && uid != 0) {
            requests.add(uid, row, request.at());
        }
    }

    /** Marks them as needed, for every uid or for those who may have cancelled an asked job. Call it last. */
    void choose(boolean ofEveryUid) {
        Map<Long, List<Request>> byUid = new HashMap<>();
        for (int i = 0; i < requests.size(); i++) {
            byUid.computeIfAbsent(requests.get(i, 0), first -> new ArrayList<>())
                    .add(request((int) requests.get(i, 1), requests.get(i, 2)));
        }
        for (List<Request> all : byUid.values()) {
            if (!ofEveryUid
                    && all.stream().noneMatch(request -> request.row() == NO_ROW || jobs.is(request.row(), ASKED))) {
                continue;
            }
            all.sort(Comparator.comparingLong(Request::at));
            chooseAmong(all, false);
            boolean more = true;
            while (more) {
                more = chooseAmong(all, true);
            }
        }
    }

    private Request request(int row, long at) {
        if (row == NO_ROW || jobs.is(row, NEEDED | EXITED | OTHER_CAUSE)) {
            return new Request(row, at, false, 0);
        }
        if (!jobs.is(row, STARTED | LAUNCHED)) {
            return new Request(row, at, true, NEVER_RAN);
        }
        long age = at - jobs.time(row, jobs.is(row, STARTED) ? START : LAUNCH);
        return new Request(row, at, age >= 0, age);
    }

    /** Looks at all of one uid's requests, or only at those that are needed so far. Returns whether more now are. */
    private boolean chooseAmong(List<Request> all, boolean onlyNeeded) {
        int[] places = new int[all.size()];
        int size = 0;
        for (int i = 0; i < all.size(); i++) {
            if (!onlyNeeded || isNeeded(all.get(i))) {
                places[size++] = i;
            }
        }
        boolean more = false;
        int chosenTo = -1;
        for (int first = 0; first + repeats.count() <= size; first++) {
            if (mayBeSeries(all, places, first)) {
                int from = places[first] - 1;
                while (from > chosenTo && !all.get(from).certain()) {
                    from--;
                }
                int to = Math.max(places[first + repeats.count() - 1] + 1, chosenTo);
                while (to < all.size() && !all.get(to).certain()) {
                    to++;
                }
                for (int i = Math.max(from, chosenTo + 1); i <= to && i < all.size(); i++) {
                    if (!isNeeded(all.get(i))) {
                        int row = all.get(i).row();
                        jobs.mark(row, all.get(i).certain() && jobs.is(row, STARTED) ? CANCEL_NEEDED : NEEDED);
                        more = true;
                    }
                }
                chosenTo = to;
            }
        }
        return more;
    }

    private boolean isNeeded(Request request) {
        return request.row() == NO_ROW || jobs.is(request.row(), NEEDED | CANCEL_NEEDED);
    }

    private boolean mayBeSeries(List<Request> all, int[] places, int first) {
        long youngest = repeats.oldest();
        long oldest = repeats.youngest();
        for (int i = first; i < first + repeats.count(); i++) {
            Request request = all.get(places[i]);
            if (i > first && request.at() - all.get(places[i - 1]).at() > repeats.window()) {
                return false;
            }
            if (request.certain()) {
                youngest = Math.min(youngest, request.age());
                oldest = Math.max(oldest, request.age());
            }
        }
        return youngest >= repeats.youngest() && oldest <= repeats.oldest() && oldest - youngest <= repeats.spread();
    }
}

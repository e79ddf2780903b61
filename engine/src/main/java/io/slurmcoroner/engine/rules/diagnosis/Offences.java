package io.slurmcoroner.engine.rules.diagnosis;

import io.slurmcoroner.schemas.History;
import io.slurmcoroner.schemas.HistoryWindow;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A node's past. One bad user or one storm must not make a node look bad. */
public final class Offences {
    public static final long WINDOW = Duration.ofDays(28).toMillis();

    /** A fault this soon after a return is a relapse. */
    public static final long RELAPSE = Duration.ofDays(7).toMillis();

    private static final long WEEK = Duration.ofDays(7).toMillis();
    private static final int REPEAT = 3;

    /**
     * An incident of the node outside any storm.
     *
     * @param hang false for an outage, which no user can explain
     * @param fault false for suspicions and for drains by an administrator
     */
    public record Offence(
            long at, @Nullable Long job, @Nullable Long uid, boolean hang, boolean fault) {}

    private Offences() {}

    /** The history of an incident from those of the 28 days before it; {@code current} is no fault inside a storm. */
    public static History history(Offence current, List<Offence> earlier) {
        Tally week = new Tally();
        Tally all = new Tally();
        Tally faults = new Tally();
        for (Offence past : earlier) {
            all.add(past);
            if (past.at() >= current.at() - WEEK) {
                week.add(past);
            }
            if (past.fault()) {
                faults.add(past);
            }
        }
        faults.add(current);
        // Hangs of one user, or of unknown users, may all be one bad program.
        boolean repeat = current.fault() && faults.count >= REPEAT && faults.outages + faults.uids.size() > 1;
        return new History(week.window(), all.window(), repeat);
    }

    private static final class Tally {
        final Set<Long> jobs = new HashSet<>();
        final Set<Long> uids = new HashSet<>();
        int count;
        int outages;

        void add(Offence offence) {
            count++;
            outages += offence.hang() ? 0 : 1;
            if (offence.job() != null) {
                jobs.add(offence.job());
            }
            if (offence.uid() != null) {
                uids.add(offence.uid());
            }
        }

        HistoryWindow window() {
            return new HistoryWindow(count, jobs.size(), uids.size());
        }
    }
}

package io.slurmcoroner.engine.analysis;

import io.slurmcoroner.input.Failure;
import io.slurmcoroner.input.text.Text;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;

/** What the first pass keeps of every job: some 45 bytes. Jobs go by the numbers of their rows. */
final class SurveyedJobs {
    /** The rules get all its lines. */
    static final int NEEDED = 1;

    static final int STARTED = 1 << 1;
    static final int LAUNCHED = 1 << 2;
    static final int EXITED = 1 << 3;
    static final int ENDED_WELL = 1 << 4;
    static final int REQUESTED = 1 << 5;

    /** Something else than a request may have killed it. */
    static final int OTHER_CAUSE = 1 << 6;

    /** Its start is backfill or over a day old. */
    static final int HISTORICAL = 1 << 7;

    /** It has run more than once, or the rules have had its start or its exit in the first pass. */
    static final int IRREGULAR = 1 << 8;

    /** The rules get the controller's lines of it, which are enough to tell of its cancel. */
    static final int CANCEL_NEEDED = 1 << 9;

    /** The question is about it. */
    static final int ASKED = 1 << 10;

    static final int START = 0;
    static final int EXIT = 1;
    static final int LAUNCH = 2;

    private static final int ID = 3;

    /** The next row in its bucket plus one, the number of its host list, and its flags. */
    private static final int REST = 4;

    private static final int LOW_BITS = (1 << 20) - 1;
    private static final int FLAG_BITS = 11;
    private static final int NODES_BITS = 26;
    private static final int NEXT_SHIFT = FLAG_BITS + NODES_BITS;
    private static final int MOST_JOBS = (1 << NODES_BITS) - 1;

    private final LongRows rows = new LongRows(5);
    private final List<String> hostLists = new ArrayList<>();
    private final Map<String, Integer> numberOfHostList = new HashMap<>();

    /** Each bucket's first row plus one. Ids are dense, so their low bits spread well and keep neighbours near. */
    private int[] buckets = new int[1024];

    /** The job's row, or -1. */
    int find(long job) {
        int row = buckets[(int) job & (buckets.length - 1)] - 1;
        while (row >= 0 && rows.get(row, ID) != job) {
            row = (int) (rows.get(row, REST) >>> NEXT_SHIFT) - 1;
        }
        return row;
    }

    /** The job's row, which is made if it has none. */
    int rowOf(long job) {
        int row = find(job);
        if (row >= 0) {
            return row;
        }
        if (size() == MOST_JOBS) {
            throw Failure.of("the files tell of over " + Text.count(MOST_JOBS, "job") + "; give fewer at a time");
        }
        if (size() == buckets.length) {
            buckets = new int[2 * buckets.length];
            for (int each = 0; each < size(); each++) {
                link(each);
            }
        }
        row = rows.add();
        rows.set(row, ID, job);
        link(row);
        return row;
    }

    private void link(int row) {
        int bucket = (int) id(row) & (buckets.length - 1);
        long own = rows.get(row, REST) & ((1L << NEXT_SHIFT) - 1);
        rows.set(row, REST, ((long) buckets[bucket] << NEXT_SHIFT) | own);
        buckets[bucket] = row + 1;
    }

    int size() {
        return rows.size();
    }

    long id(int row) {
        return rows.get(row, ID);
    }

    /** Whether it has any of these flags. */
    boolean is(int row, int flags) {
        return (rows.get(row, REST) & flags) != 0;
    }

    void mark(int row, int flags) {
        rows.set(row, REST, rows.get(row, REST) | flags);
    }

    /** The jobs that have any of these flags now, by id. */
    LongPredicate with(int flags) {
        // Small enough for the processor's cache, and rules most jobs out.
        BitSet byLowBits = new BitSet(LOW_BITS + 1);
        for (int row = 0; row < size(); row++) {
            if (is(row, flags)) {
                byLowBits.set((int) id(row) & LOW_BITS);
            }
        }
        return job -> {
            int row = byLowBits.get((int) job & LOW_BITS) ? find(job) : -1;
            return row >= 0 && is(row, flags);
        };
    }

    /** Of {@link #START}, {@link #EXIT} or {@link #LAUNCH}. */
    long time(int row, int which) {
        return rows.get(row, which);
    }

    void setTime(int row, int which, long at) {
        rows.set(row, which, at);
    }

    /** Call it once for a job. */
    void setNodes(int row, String hostList) {
        Integer number = numberOfHostList.get(hostList);
        if (number == null) {
            number = hostLists.size();
            numberOfHostList.put(hostList, number);
            hostLists.add(hostList);
        }
        rows.set(row, REST, rows.get(row, REST) | ((long) number << FLAG_BITS));
    }

    /** Its place among {@link #hostLists}, if it has started. */
    int hostListOf(int row) {
        return (int) (rows.get(row, REST) >>> FLAG_BITS) & MOST_JOBS;
    }

    List<String> hostLists() {
        return hostLists;
    }
}

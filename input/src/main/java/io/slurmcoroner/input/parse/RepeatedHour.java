package io.slurmcoroner.input.parse;

import java.time.LocalDateTime;
import java.time.zone.ZoneOffsetTransition;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Tells from the order of each writer's lines which pass of the hour that repeats in autumn they are in. */
public final class RepeatedHour {
    /** Threads write a little out of order; only a longer step back is the clock's. */
    private static final long STEP_BACK_SECONDS = 60;

    private static final int MOST_KEPT = 100_000;

    private record Pass(ZoneOffsetTransition change, LocalDateTime latest, boolean second) {}

    private final Map<String, Pass> passes = new HashMap<>();
    private final Set<Integer> firstPass = new HashSet<>();

    /** Takes a writer's next line, whose time occurs twice because of this change. */
    public boolean isSecondPass(String writer, LocalDateTime local, ZoneOffsetTransition change) {
        if (passes.size() == MOST_KEPT) {
            passes.clear();
        }
        Pass pass = passes.get(writer);
        boolean second = pass != null
                && pass.change().equals(change)
                && (pass.second() || local.isBefore(pass.latest().minusSeconds(STEP_BACK_SECONDS)));
        passes.put(writer, new Pass(change, local, second));
        return second;
    }

    /** The same for lines that a shipper may send twice: one of the first pass stays there. */
    boolean isSecondPass(String writer, LocalDateTime local, ZoneOffsetTransition change, String line) {
        int id = (writer + line).hashCode();
        if (firstPass.contains(id)) {
            return false;
        }
        boolean second = isSecondPass(writer, local, change);
        if (!second) {
            if (firstPass.size() == MOST_KEPT) {
                firstPass.clear();
            }
            firstPass.add(id);
        }
        return second;
    }
}

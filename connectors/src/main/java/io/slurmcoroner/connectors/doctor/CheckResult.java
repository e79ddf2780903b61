package io.slurmcoroner.connectors.doctor;

import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.text.Text;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One thing that the doctor saw.
 *
 * @param details examples or counts, one a line; they may hold log text
 */
public record CheckResult(
        Grade grade,
        String what,
        List<String> details,
        @Nullable String fix) {
    /** In the order of the report. */
    public enum Grade {
        /** Incidents would be missed, or be wrong. */
        PROBLEM,
        /** Something may be wrong, and the sample cannot tell. */
        WARNING,
        NOTE
    }

    private static final int LONGEST_LIST = 200;

    static CheckResult problem(String what, String fix) {
        return new CheckResult(Grade.PROBLEM, what, List.of(), fix);
    }

    static CheckResult warning(String what, String fix) {
        return new CheckResult(Grade.WARNING, what, List.of(), fix);
    }

    static CheckResult note(String what) {
        return new CheckResult(Grade.NOTE, what, List.of(), null);
    }

    CheckResult with(List<String> lines) {
        return new CheckResult(grade, what, lines, fix);
    }

    CheckResult inCluster(String cluster) {
        return new CheckResult(grade, "Cluster " + cluster + ": " + what, details, fix);
    }

    static String hosts(Collection<String> hosts) {
        String folded = HostList.fold(hosts);
        return folded.length() <= LONGEST_LIST
                ? folded
                : folded.substring(0, LONGEST_LIST) + "... (" + Text.count(hosts.size(), "host") + ")";
    }

    /** Such as {@code 5 h 30 min} or {@code 12 s}, with no sign. */
    public static String span(long millis) {
        long seconds = Math.round(Math.abs(millis) / 1000.0);
        long minutes = Math.round(seconds / 60.0);
        if (seconds < 120) {
            return seconds + " s";
        }
        if (minutes < 60) {
            return minutes + " min";
        }
        return minutes / 60 + " h" + (minutes % 60 == 0 ? "" : " " + minutes % 60 + " min");
    }
}

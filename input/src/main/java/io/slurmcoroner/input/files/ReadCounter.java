package io.slurmcoroner.input.files;

import io.slurmcoroner.input.files.ReadCounts.Skip;
import io.slurmcoroner.input.text.Text;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Counts one file's lines, and gives each kind of warning once. */
final class ReadCounter {
    enum Warning {
        NOT_UTF8("has bytes that are not UTF-8, which are shown as \uFFFD"),
        CUT_OFF("is cut off or garbled, so it may not count; copy it whole (journalctl --no-pager --full)"),
        USER_TEXT("lacks the time that the daemon's other lines have and was skipped, since a user may have written it;"
                + " if this is a paste, give it a name without the daemon's"),
        FORGED("looks like Slurm's, but is part of a user's text, such as a job's name or comment, and was skipped"),
        OTHERS_TAG(
                "holds a line of Slurm's behind another program's tag, which was skipped, since a user may have written it"),
        NO_HOST("is a node's, but nothing names the node; give --node, or name the file slurmd-<node>.log"),
        OTHER_NODE("is from %s by its file's name or its own words, but --node gives it to %s; leave --node out,"
                + " or give it only that node's files"),
        SEVERAL_NODES("does not say which of several nodes logged it, and was given to the nearest one named;"
                + " one file per node is safer"),
        ROW_WITHOUT_HOST("is a node's and has no host, so its node was guessed from other rows; export the host too,"
                + " or name its column in the setting field.host"),
        ROW_WITHOUT_TIME("has no time, and an export's order proves nothing; export the time too, or name its column"
                + " in the setting field.time"),
        OTHER_ZONE("has a time that, read in %s, is %s off the export's; give the --timezone of the logs"),
        NO_TIME("has no time, nor has any line near it, so only the order counts; give the daemon's own log file"),
        NO_YEAR("has no year, so the latest that fits was taken"),
        REPEATED_HOUR("is in the hour that repeats when the clocks go back, so it may be an hour off;"
                + " LogTimeFormat=rfc5424_ms avoids that");

        private final String text;

        Warning(String text) {
            this.text = text;
        }
    }

    private final Map<Skip, long[]> skipped = new EnumMap<>(Skip.class);
    private final Map<Warning, String> warnings = new EnumMap<>(Warning.class);
    private String firstLoss = "";
    private long losses;

    long lines;

    /** Whether any line had the form of a log's. */
    boolean understood;

    /** Whether there was anything to understand. */
    boolean holdsText;

    void skip(Skip reason) {
        skipped.computeIfAbsent(reason, first -> new long[1])[0]++;
    }

    /** A line that may have mattered is missing from the result. The cause reads on from "line N ". */
    void lose(Skip reason, long line, String cause) {
        skip(reason);
        if (losses++ == 0) {
            firstLoss = "line " + line + " " + cause;
        }
    }

    void warn(Warning warning, long line, Object... details) {
        if (!warnings.containsKey(warning)) {
            warnings.put(
                    warning,
                    "line " + line + " " + (details.length == 0 ? warning.text : warning.text.formatted(details)));
        }
    }

    Optional<String> firstLoss() {
        return losses == 0 ? Optional.empty() : Optional.of(firstLoss);
    }

    Optional<String> loss() {
        return firstLoss()
                .map(first -> first + (losses > 1 ? " (" + Text.count(losses, "line") + " lost in all)" : ""));
    }

    List<String> warnings() {
        return List.copyOf(warnings.values());
    }

    void addSkippedTo(Map<Skip, Long> sums) {
        skipped.forEach((reason, count) -> sums.merge(reason, count[0], Long::sum));
    }
}

package io.slurmcoroner.input.summary;

import io.slurmcoroner.input.parse.Daemon;
import io.slurmcoroner.input.parse.LogName;
import io.slurmcoroner.input.text.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * A file of which all or part is missing from a result. Its name and the cause are untrusted text.
 *
 * @param why the cause and, where there is one, the way out
 */
public record UnreadFile(String name, Fate fate, String why) {
    /** A support bundle has thousands of files that are no logs, and they must not hide one that is. */
    public static final Comparator<UnreadFile> LOGS_FIRST = Comparator.comparing(file -> !file.isLog());

    private static final int FEW = 10;

    /** What became of the file. */
    public enum Fate {
        SKIPPED,
        READ_IN_PART,
        /** It is text, but in no form that is known. */
        NOT_UNDERSTOOD
    }

    public static UnreadFile skipped(String name, String why) {
        return new UnreadFile(name, Fate.SKIPPED, why);
    }

    /** A line for each of the first few, and one that counts the rest. */
    public static List<String> firstFew(List<UnreadFile> files) {
        List<String> lines = new ArrayList<>();
        files.stream().sorted(LOGS_FIRST).limit(FEW).forEach(file -> lines.add(file.toString()));
        if (files.size() > FEW) {
            lines.add("and " + Text.count(files.size() - FEW, "more file"));
        }
        return lines;
    }

    /** Whether its name or its first lines show it to be a log. */
    public boolean isLog() {
        return fate == Fate.READ_IN_PART || LogName.of(name).daemon() != Daemon.UNKNOWN;
    }

    /** For a file that the operator asked for by name. */
    public String asRefusal() {
        return "cannot read " + name + ": " + why;
    }

    /** One line for an operator. */
    @Override
    public String toString() {
        String what = switch (fate) {
            case SKIPPED -> "skipped";
            case READ_IN_PART -> "read only in part";
            case NOT_UNDERSTOOD -> "not understood";
        };
        return name + ": " + what + ": " + why;
    }
}

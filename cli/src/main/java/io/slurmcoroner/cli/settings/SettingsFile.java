package io.slurmcoroner.cli.settings;

import io.slurmcoroner.input.Failure;
import io.slurmcoroner.input.files.TextFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads {@code key = value} lines. Unlike Java properties, a backslash stays as it is, which patterns need. */
final class SettingsFile {
    private static final Pattern QUOTED =
            Pattern.compile("(?:\"([^\"]*)\"|'([^']*)'|[“„]([^“”]*)[“”]|‘([^’]*)’)\\s*(?:#.*)?");
    private static final Pattern COMMENT = Pattern.compile("(^|\\s)#.*");
    private static final Pattern SPACED_COMMENT = Pattern.compile("(^|\\s)#+(\\s.*|$)");

    /** A key and all that follows its equals sign. */
    record Assignment(String key, String text, String place) {
        /** The text without its quotes and comment. In a pattern such as {@code ticket #\d+} a hash is no comment. */
        String value(boolean isPattern) {
            Matcher quoted = QUOTED.matcher(text);
            return quoted.matches()
                    ? quoted.replaceFirst("$1$2$3$4")
                    : (isPattern ? SPACED_COMMENT : COMMENT)
                            .matcher(text)
                            .replaceFirst("")
                            .strip();
        }
    }

    private SettingsFile() {}

    static List<Assignment> read(Path file) {
        List<String> lines;
        try {
            lines = TextFiles.read(file).lines().toList();
        } catch (IOException e) {
            throw Failure.usage("cannot read the settings file " + file + ": " + TextFiles.causeOf(e));
        }
        List<Assignment> assignments = new ArrayList<>();
        Map<String, Integer> seen = new HashMap<>();
        for (int number = 1; number <= lines.size(); number++) {
            String line = lines.get(number - 1).replace("\uFEFF", "").replaceAll("^\\h+|\\h+$", "");
            if (line.isEmpty() || line.startsWith("#")) {
                continue;
            }
            String[] sides = line.split("\\h*=\\h*", 2);
            if (sides.length < 2 || sides[0].isEmpty()) {
                // The line stays out of the message: it may hold a password.
                throw Failure.usage("line " + number + " of " + file
                        + " is not of the form key = value; the file has no sections, and a comment begins with #");
            }
            Integer before = seen.put(sides[0], number);
            if (before != null) {
                throw Failure.usage(sides[0] + " is set twice in " + file + ", on lines " + before + " and " + number
                        + "; keep one");
            }
            assignments.add(new Assignment(sides[0], sides[1], file + ", line " + number));
        }
        return assignments;
    }
}

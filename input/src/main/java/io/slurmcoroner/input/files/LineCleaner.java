package io.slurmcoroner.input.files;

import io.slurmcoroner.input.envelope.EnvelopeTime;
import io.slurmcoroner.input.parse.LineHead;
import io.slurmcoroner.input.parse.ShapeMatch;
import io.slurmcoroner.input.text.Quoting;
import java.time.Instant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Takes off one line what editors, terminals, mail and grep have put on it. It needs no other line. */
final class LineCleaner {
    /** How far into a line its log line may begin after any separator; later only those of slurmstepd and srun are. */
    private static final int MAX_PREFIX = 300;

    private static final int MAX_TRIES = 60;
    private static final char ESCAPE = '\u001b';

    /**
     * A cleaned line.
     *
     * @param file the file that grep found it in
     * @param host the host that pdsh, clush or Compose put in front
     * @param quoted whether mail quoting was in front
     * @param embedded whether anything but quoting and indentation was in front
     */
    record Cleaned(
            LineHead head, @Nullable String file, @Nullable String host, boolean quoted, boolean embedded) {}

    /** Compiled on the first line that has a prefix. */
    private static final class Prefixes {
        private static final String PATH = "[\\w./~@+\\\\-]";
        private static final String HOST = "(?:(?<host>(?=[\\w.-]*\\d)[A-Za-z][\\w.-]*)(?<!\\.log)(?:: +| +\\| ))?";

        /** Everything in front of a head. grep writes a dash in place of the colon on lines of context. */
        static final Pattern WHOLE =
                Pattern.compile(HOST + "(?:(?<file>" + PATH + "+?)(?:[:-]\\d+(?=-$)|:\\d+)?(?::.*|-)$)?");

        /** A prefix that is plain even with no head behind it. */
        static final Pattern SURE = Pattern.compile(
                HOST + "(?:(?<file>(?=" + PATH + "*[./])" + PATH + "++):(?! )(?:\\d+:)?|\\d+(?::|\\t) *)?");

        private Prefixes() {}
    }

    private LineCleaner() {}

    /** Drops colours, byte order marks, NULs and line ends, and makes a no-break space a space. */
    static String withoutInvisibles(String text) {
        StringBuilder kept = new StringBuilder(text.length());
        for (int at = 0; at < text.length(); at++) {
            char c = text.charAt(at);
            if (c == ESCAPE && text.startsWith("[", at + 1)) {
                at += 2;
                while (at < text.length() && text.charAt(at) >= '0' && text.charAt(at) < '@') {
                    at++;
                }
            } else if (c == '\u00a0' || c == '\u202f') {
                kept.append(' ');
            } else if (c != 0 && c != '\r' && c != '\f' && c != '\u001a' && c != '\uFEFF' && c != '\u200b') {
                kept.append(c);
            }
        }
        return kept.toString();
    }

    /** Finds the log line in decoded text. Nothing is looked for behind a real head, where users can write. */
    static Cleaned clean(String text) {
        int start = Quoting.end(text, 0);
        boolean quoted = start > 0 && text.lastIndexOf('>', start - 1) >= 0;
        LineHead head = LineHead.of(withIsoTime(text.substring(start)));
        if (head.beginsLogLine() || head.step() != null || head.line().isEmpty() || ShapeMatch.of(head) != null) {
            return new Cleaned(head, null, null, quoted, false);
        }
        // CPU time in brackets: a real line, if a useless time.
        boolean clock = head.textStart() > 0 && head.syslogTime() == null;
        Cleaned inner = clock ? null : embedded(head.line(), head.messageStart(), quoted);
        return inner != null ? inner : new Cleaned(head, null, null, quoted, false);
    }

    /** {@code journalctl -o short-unix} begins a line with seconds and microseconds since 1970. */
    private static String withIsoTime(String line) {
        int length = "1772702102.100000".length();
        boolean unix = line.length() > length && line.charAt(10) == '.' && line.charAt(length) == ' ';
        Instant time = unix ? EnvelopeTime.parse(line.substring(0, length)) : null;
        return time == null ? line : time + line.substring(length);
    }

    private static @Nullable Cleaned embedded(String line, int messageStart, boolean quoted) {
        int tries = 0;
        for (int at = 1; at < line.length() && tries < 2 * MAX_TRIES; at++) {
            if (isMarkedAt(line, at) || (tries < MAX_TRIES && followsSeparator(line, at))) {
                tries++;
                LineHead head = LineHead.of(withIsoTime(unquoted(line, at)));
                if (head.beginsLogLine() || head.step() != null) {
                    return behind(Prefixes.WHOLE.matcher(line).region(0, Math.min(at, MAX_PREFIX)), head, quoted);
                }
            }
        }
        Matcher prefix = Prefixes.SURE.matcher(line).region(0, Math.min(line.length(), MAX_PREFIX));
        if (prefix.lookingAt() && prefix.end() > 0) {
            return behind(prefix, LineHead.of(line.substring(prefix.end())), quoted);
        }
        int stars = line.indexOf("*** ");
        return stars > messageStart ? new Cleaned(LineHead.of(unquoted(line, stars)), null, null, quoted, true) : null;
    }

    /** A job's last output, such as a progress bar, often has no line end. */
    private static boolean isMarkedAt(String line, int at) {
        return line.startsWith("[20", at)
                || (line.charAt(at) == 's' && (line.startsWith("slurmstepd", at) || line.startsWith("srun: ", at)));
    }

    private static boolean followsSeparator(String line, int at) {
        char c = line.charAt(at);
        return at < MAX_PREFIX && c != ' ' && ":- \t`\"'".indexOf(line.charAt(at - 1)) >= 0;
    }

    /** The line from {@code at}, up to the closing quote if it begins after an opening one. */
    private static String unquoted(String line, int at) {
        char before = line.charAt(at - 1);
        int close = before == '`' || before == '"' || before == '\'' ? line.lastIndexOf(before) : -1;
        while (close > at && line.charAt(close - 1) == before) {
            close--;
        }
        return line.substring(at, close > at ? close : line.length());
    }

    private static Cleaned behind(Matcher prefix, LineHead head, boolean quoted) {
        if (!prefix.lookingAt()) {
            return new Cleaned(head, null, null, quoted, true);
        }
        String file = prefix.group("file");
        boolean named = file != null && file.chars().anyMatch(Character::isLetter);
        return new Cleaned(head, named ? file : null, prefix.group("host"), quoted, true);
    }
}

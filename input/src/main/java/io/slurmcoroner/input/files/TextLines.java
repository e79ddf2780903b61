package io.slurmcoroner.input.files;

import io.slurmcoroner.input.files.LineCleaner.Cleaned;
import io.slurmcoroner.input.files.ReadCounts.Skip;
import io.slurmcoroner.input.files.export.ExportColumns;
import io.slurmcoroner.input.files.export.JsonExport;
import io.slurmcoroner.input.parse.Daemon;
import io.slurmcoroner.input.parse.LineHead;
import io.slurmcoroner.input.parse.LogName;
import io.slurmcoroner.input.parse.ShapeMatch;
import io.slurmcoroner.input.parse.Sieve;
import io.slurmcoroner.input.text.Quoting;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Cleans each saved line, and decides how far to believe the file and host in front of it. */
final class TextLines implements LineSplitter.SplitLines {
    private static final int MAX_INTERLEAVED = 16;
    private static final int MAX_FIELDS = 200;

    private static final class Interleaving {
        static final Pattern START = Pattern.compile(
                "(?:slurmstepd[\\w.-]{0,64}: |\\[20[\\d:T.+-]{17,28}] )?(?:error: )?\\*\\*\\* [A-Z]{3}");

        private Interleaving() {}
    }

    /** A cell of a table, or a value in JSON. Prose has a space after its commas. */
    private static final class FieldSyntax {
        static final Pattern VALUE = Pattern.compile("(?:[,;\\t]\"?|\": ?\")([^ ,;\\t\"][^,;\\t\"]*)");

        private FieldSyntax() {}
    }

    private final @Nullable String file;
    private final LogName name;
    private final ReadCounter counter;
    private final LineStage next;
    private final ReadOptions options;
    private final LineStage rowsNext;
    private @Nullable JsonExport json;
    private @Nullable ExportLines rows;
    private boolean sawPlainLine;
    private boolean sawSyslog;
    private boolean afterBlank;

    /** Lines of JSON go to {@code rowsNext}, past the stages that mend text. */
    TextLines(@Nullable String file, ReadOptions options, ReadCounter counter, LineStage next, LineStage rowsNext) {
        this.options = options;
        this.rowsNext = rowsNext;
        this.file = file;
        this.name = LogName.of(file);
        this.counter = counter;
        this.next = next;
    }

    @Override
    public void line(String text, long offset, long number, LineSplitter.Form form) {
        if (!sawPlainLine && name.daemon() != Daemon.JOB && readAsJson(text, offset, number)) {
            return;
        }
        Cleaned cleaned = LineCleaner.clean(text);
        LineHead head = cleaned.head();
        if (head.line().isEmpty()) {
            counter.skip(Skip.BLANK);
            afterBlank = true;
            return;
        }
        counter.holdsText = true;
        if (sawSyslog && cleaned.embedded() && LineHead.of(text).syslogTime() != null) {
            // A tag may hold blanks or lack its colon, and then the line behind it looks like a paste's.
            counter.skip(Skip.USER_TEXT);
            warnIfSlurms(head, number);
            return;
        }
        sawSyslog |= !cleaned.embedded() && head.syslogTime() != null && head.daemon() != Daemon.UNKNOWN;
        if (head.daemon() == Daemon.OTHER && head.host() != null && text.indexOf(" slurm", head.textStart()) > 0) {
            warnIfSlurms(LineHead.of(text.substring(text.indexOf(" slurm", head.textStart()) + 1)), number);
        }
        SavedLine entry = new SavedLine(head, offset, number, name);
        entry.file = file;
        entry.form = !cleaned.embedded() && head.line().length() == text.length() ? form : LineSplitter.Form.CHANGED;
        entry.width = text.length();
        entry.quoted = cleaned.quoted();
        entry.spaceBefore = text.charAt(0) == ' ';
        entry.spaceAfter = text.charAt(text.length() - 1) == ' ';
        entry.afterBlank = afterBlank;
        afterBlank = false;
        if (cleaned.embedded()) {
            believePrefix(cleaned, entry);
            if (cleaned.file() == null) {
                entry.asPiece = text.substring(Quoting.end(text, 0)).stripTrailing();
            }
        } else {
            sawPlainLine |= head.beginsLogLine();
            if (holdsMessageAsField(entry)) {
                counter.lose(
                        Skip.UNREADABLE,
                        number,
                        "has a message of Slurm's among fields that are not known; give a"
                                + " table a header such as time,host,message, or export JSON with one object a line");
                return;
            }
        }
        if (mayBeInterleaved(entry)) {
            separate(entry);
        } else {
            next.accept(entry);
        }
    }

    private void warnIfSlurms(LineHead inner, long number) {
        if (ShapeMatch.of(inner) != null) {
            counter.warn(ReadCounter.Warning.OTHERS_TAG, number);
        }
    }

    /** Read as text, such a file would give a few of its lines and drop the rest in silence. */
    private static boolean holdsMessageAsField(SavedLine entry) {
        return entry.name.daemon() == Daemon.UNKNOWN
                && !entry.head.beginsLogLine()
                && entry.head.step() == null
                && Sieve.mayMatter(entry.text())
                && entry.shape() == null
                && FieldSyntax.VALUE
                        .matcher(entry.text())
                        .results()
                        .limit(MAX_FIELDS)
                        .anyMatch(value -> ShapeMatch.of(LineHead.of(value.group(1))) != null);
    }

    private boolean readAsJson(String text, long offset, long number) {
        String object = text.substring(Quoting.end(text, 0));
        if (!object.startsWith("{")) {
            return false;
        }
        if (json == null || rows == null) {
            json = new JsonExport(new ExportColumns(options.fields()));
            rows = new ExportLines(file, options, counter, false, rowsNext);
        }
        counter.holdsText = true;
        rows.moveTo(offset);
        return json.readLine(object, number, rows);
    }

    /** In a daemon's own log, a line that looks like grep's is a user's; and no prefix changes whose file it is. */
    private void believePrefix(Cleaned cleaned, SavedLine entry) {
        Daemon outer = name.daemon();
        if (outer != Daemon.UNKNOWN && (sawPlainLine || name.node() != null)) {
            return;
        }
        LogName inner = LogName.of(cleaned.file());
        if (cleaned.file() != null && (outer == Daemon.UNKNOWN || outer == inner.daemon())) {
            entry.file = cleaned.file();
            entry.name = inner;
        }
        entry.host = cleaned.host();
    }

    /** Several slurmstepd processes write to a job's standard error at once, at times into one line. */
    private static boolean mayBeInterleaved(SavedLine entry) {
        LineHead head = entry.head;
        if (head.step() != null || head.syslogTime() != null || entry.name.daemon() == Daemon.SLURMCTLD) {
            return false;
        }
        return entry.name.daemon() == Daemon.JOB
                || head.daemon() == Daemon.SLURMSTEPD
                || head.line().startsWith("*** ", head.messageStart());
    }

    private void separate(SavedLine entry) {
        String line = entry.text();
        int start = 0;
        if (line.indexOf("*** ", entry.head.messageStart() + 1) >= 0) {
            Matcher message = Interleaving.START.matcher(line).region(entry.head.messageStart() + 1, line.length());
            for (int i = 0; i < MAX_INTERLEAVED && message.find(); i++) {
                next.accept(entry.with(LineHead.of(line.substring(start, message.start())), start));
                start = message.start();
            }
        }
        next.accept(start == 0 ? entry : entry.with(LineHead.of(line.substring(start)), start));
    }
}

package io.slurmcoroner.input.parse;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.facts.JobId;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Message;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The text that a job's line shares with others, which differ only in their numbers and their host list. It knows no
 * wording: it learns what each number means by changing it, and asking the parser again.
 */
final class LineForm {
    /** Longer ones may be Slurm's sentinels, which are left to the parser. */
    private static final int MOST_DIGITS = 9;

    private static final int MOST_IGNORED_DIGITS = 18;
    private static final int MOST_FIELDS = 16;
    private static final long OTHER_NUMBER = 987_654_321;
    private static final String OTHER_NODES = "other-node[1-2]";

    private enum Field {
        JOB,
        PARENT,
        INDEX,
        STEP,
        UID,
        NODES,
        IGNORED
    }

    private record Span(int from, int to, Field field, int width) {}

    private final Message example;
    private final Field[] fields;

    /** The digits that each field must have, or 0 for any number. A time that is too long would end the wording. */
    private final int[] widths;

    /** One more than there are fields. */
    private final byte[][] fixed;

    private LineForm(String line, int start, List<Span> spans, Message example) {
        this.example = example;
        fields = new Field[spans.size()];
        widths = new int[spans.size()];
        fixed = new byte[spans.size() + 1][];
        int at = start;
        for (int i = 0; i < fields.length; i++) {
            fields[i] = spans.get(i).field();
            widths[i] = spans.get(i).width();
            fixed[i] = line.substring(at, spans.get(i).from()).getBytes(ISO_8859_1);
            at = spans.get(i).to();
        }
        fixed[fields.length] = line.substring(at).getBytes(ISO_8859_1);
    }

    /** Whether it is worth trying to learn from a line that says this. */
    static boolean mayHave(Message said) {
        JobId job = said.job();
        return said.details() == null
                && said.kind() != Kind.ERROR
                && (job == null
                        ? said.target() != null && isNumber(said.target())
                        : job.sluid() == null && said.target() == null);
    }

    private static boolean isNumber(String text) {
        return text.chars().allMatch(c -> Cursor.isDigit((char) c));
    }

    /** The form of the line from {@code start} on; null if another job's line would not have the same. */
    static @Nullable LineForm of(String line, int start, Message said, Function<String, @Nullable Message> parser) {
        // One changed line is held against several guesses.
        Map<String, @Nullable Message> parsed = new HashMap<>();
        Example example = new Example(line, start, said, text -> parsed.computeIfAbsent(text, parser));
        List<Span> spans = example.spans();
        boolean holds = spans.size() <= MOST_FIELDS
                && spans.stream().anyMatch(span -> span.field() == Field.JOB)
                && example.bearsOut(spans);
        return holds ? new LineForm(line, start, spans, said) : null;
    }

    private record Example(String line, int start, Message said, Function<String, @Nullable Message> parser) {
        /** What means anything else, such as a signal's number, stays a part of the fixed text. */
        List<Span> spans() {
            String job = said.job() != null ? Long.toString(said.job().id()) : said.target();
            Span nodes = nodes();
            List<Span> spans = new ArrayList<>();
            for (int at = start, end; at < line.length() && spans.size() <= MOST_FIELDS; at = Math.max(end, at + 1)) {
                end = at;
                while (end < line.length() && Cursor.isDigit(line.charAt(end))) {
                    end++;
                }
                if (nodes != null && at == nodes.from()) {
                    end = nodes.to();
                    spans.add(nodes);
                } else if (line.substring(at, end).equals(job)) {
                    spans.add(new Span(at, end, Field.JOB, 0));
                } else if (end > at) {
                    addNumber(at, end, spans);
                }
            }
            return spans;
        }

        private @Nullable Span nodes() {
            String nodes = said.nodes();
            int at = nodes == null ? -1 : line.indexOf(nodes, start);
            Span span = nodes == null || at < 0 ? null : new Span(at, at + nodes.length(), Field.NODES, 0);
            return span != null && bearsOut(List.of(span)) ? span : null;
        }

        private void addNumber(int from, int to, List<Span> spans) {
            for (Field field : List.of(Field.IGNORED, Field.PARENT, Field.INDEX, Field.STEP, Field.UID)) {
                Span span = new Span(from, to, field, field == Field.IGNORED && said.saidAt() != null ? to - from : 0);
                if (bearsOut(List.of(span))) {
                    spans.add(span);
                    return;
                }
            }
        }

        /** Whether the parser and a form with these fields read the same, once each field has another value. */
        boolean bearsOut(List<Span> spans) {
            StringBuilder other = new StringBuilder(line);
            for (int i = spans.size() - 1; i >= 0; i--) {
                other.replace(spans.get(i).from(), spans.get(i).to(), otherValue(spans.get(i)));
            }
            byte[] bytes = other.toString().getBytes(ISO_8859_1);
            Message skimmed = new LineForm(line, start, spans, said).read(bytes, start, bytes.length);
            Message parsed = parser.apply(other.toString());
            return skimmed != null && parsed != null && skimmed.equals(withoutSaidAt(parsed));
        }

        private String otherValue(Span span) {
            if (span.width() > 0) {
                return (line.charAt(span.from()) == '9' ? "8" : "9").repeat(span.width());
            }
            return span.field() == Field.NODES
                    ? OTHER_NODES
                    : Long.toString(OTHER_NUMBER + (span.field() == Field.JOB ? 1 : 0));
        }

        private static Message withoutSaidAt(Message said) {
            return new Message(
                    said.kind(),
                    said.job(),
                    said.step(),
                    said.nodes(),
                    said.target(),
                    said.uid(),
                    said.number(),
                    said.text(),
                    null,
                    said.details());
        }
    }

    /** What these bytes say, or null if they have another form. */
    @Nullable
    Message read(byte[] bytes, int from, int to) {
        long job = -1;
        long parent = -1;
        long index = -1;
        long step = -1;
        long uid = -1;
        String nodes = example.nodes();
        int at = from;
        for (int i = 0; ; i++) {
            byte[] text = fixed[i];
            if (!standsAt(text, bytes, at, to)) {
                return null;
            }
            at += text.length;
            if (i == fields.length) {
                return at == to ? message(job, parent, index, step, uid, nodes) : null;
            }
            int start = at;
            Field field = fields[i];
            if (field == Field.NODES) {
                while (at < to && bytes[at] != ' ') {
                    at++;
                }
                nodes = new String(bytes, start, at - start, ISO_8859_1);
                if (!HostList.isValid(nodes)) {
                    return null;
                }
                continue;
            }
            long number = 0;
            for (; at < to && bytes[at] >= '0' && bytes[at] <= '9'; at++) {
                number = 10 * number + bytes[at] - '0';
            }
            int digits = at - start;
            if (field == Field.IGNORED) {
                if (digits == 0 || digits > MOST_IGNORED_DIGITS || (widths[i] > 0 && digits != widths[i])) {
                    return null;
                }
            } else if (digits == 0 || digits > MOST_DIGITS || (digits > 1 && bytes[start] == '0')) {
                return null;
            } else if (field == Field.JOB) {
                if (job >= 0 && job != number) {
                    return null;
                }
                job = number;
            } else {
                parent = field == Field.PARENT ? number : parent;
                index = field == Field.INDEX ? number : index;
                step = field == Field.STEP ? number : step;
                uid = field == Field.UID ? number : uid;
            }
        }
    }

    private static boolean standsAt(byte[] text, byte[] bytes, int at, int to) {
        int last = text.length - 1;
        return last < 0
                || (at + last < to
                        && bytes[at + last] == text[last]
                        && Arrays.equals(text, 0, text.length, bytes, at, at + text.length));
    }

    /** What is negative is as in the example. */
    private Message message(long job, long parent, long index, long step, long uid, @Nullable String nodes) {
        JobId known = example.job();
        return new Message(
                example.kind(),
                known == null
                        ? null
                        : new JobId(
                                job < 0 ? known.id() : job,
                                known.family(),
                                parent < 0 ? known.parent() : parent,
                                index < 0 ? known.index() : index,
                                null),
                step < 0 ? example.step() : Long.toString(step),
                nodes,
                known == null && job >= 0 ? Long.toString(job) : example.target(),
                uid < 0 ? example.uid() : Long.valueOf(uid),
                example.number(),
                example.text(),
                null,
                null);
    }
}

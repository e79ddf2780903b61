package io.slurmcoroner.input.parse;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.slurmcoroner.input.envelope.RawLine;
import io.slurmcoroner.input.facts.ClusterFact;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Line;
import io.slurmcoroner.input.facts.Message;
import io.slurmcoroner.input.facts.Timing;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the lines of one daemon's own log that are like one which the parser has read before, and far faster.
 * Its facts are the parser's, but for their text, which is that of the earlier line, and the time after AT, which they
 * lack. So they can be counted and weighed, and never shown.
 *
 * @param <T> what its user has worked out from the earlier line
 */
public final class LineSkimmer<T> {
    /** In Slurm's default format, the only one that is skimmed. */
    private static final int STAMP_LENGTH = "[0000-00-00T00:00:00.000] ".length();

    private static final int NO_DIGITS = 100;

    private static final int DAY_LENGTH = "[0000-00-00".length();
    private static final int MOST_ATTEMPTS = 64;
    private static final long NO_TIME = Long.MIN_VALUE;

    /** A line, with what was worked out from the one that it is like. */
    public record Skimmed<T>(ClusterFact line, T alike) {}

    private record Known<T>(LineForm form, ClusterFact example, T alike) {}

    private final LineParser parser;
    private final ParseOptions options;
    private final Instant now;
    private final LogName name;

    /** Each moves up as it is used, so the commonest are tried first. */
    private final List<Known<T>> known = new ArrayList<>();

    private final byte[] day = new byte[DAY_LENGTH];
    private long midnight = NO_TIME;
    private String host = "";
    private int attempts;

    public LineSkimmer(ParseOptions options, Instant now, String file) {
        this.parser = new LineParser(options);
        this.options = options;
        this.now = now;
        name = LogName.of(file);
    }

    /** Whether the lines of this file all have one writer and one host, which its name tells. */
    private boolean fitsFile() {
        return name.daemon() == Daemon.SLURMCTLD || name.node() != null;
    }

    /** Whether it may learn from a line that stands in the file just as it is. */
    public boolean wants(RawLine line, LineHead head, ClusterFact parsed) {
        if (attempts == MOST_ATTEMPTS
                || !fitsFile()
                || head.textStart() != STAMP_LENGTH
                || (head.level() != Level.INFO && !parsed.fact().kind().isCancelLine())
                || line.timezone() != null
                || !LineForm.mayHave(parsed.fact().message())) {
            return false;
        }
        host = parsed.fact().line().host();
        byte[] bytes = line.message().getBytes(ISO_8859_1);
        return timeOf(bytes, 0, bytes.length) == parsed.fact().at() && read(bytes, 0, bytes.length) == null;
    }

    /** Takes a line that it wants. */
    public void learn(RawLine line, ClusterFact parsed, T alike) {
        attempts++;
        LineForm form = LineForm.of(line.message(), STAMP_LENGTH, parsed.fact().message(), text -> {
            RawLine other = new RawLine(text, line.host(), null, line.file(), null, 0, -1, null, null, null, false);
            return parser.parse(other, now) instanceof Parsed.Recognised same
                    ? same.fact().fact().message()
                    : null;
        });
        if (form != null) {
            known.add(new Known<>(form, parsed, alike));
        }
    }

    /** Null unless these bytes, which are printable ASCII, are like a line that it has learnt from. */
    public @Nullable Skimmed<T> read(byte[] bytes, int from, int to) {
        for (int i = 0; i < known.size(); i++) {
            Known<T> each = known.get(i);
            Message message = each.form().read(bytes, from + STAMP_LENGTH, to);
            if (message != null) {
                if (i > 0) {
                    known.set(i, known.set(i - 1, each));
                }
                long at = timeOf(bytes, from, to);
                return at == NO_TIME ? null : new Skimmed<>(fact(each.example(), at, message), each.alike());
            }
        }
        return null;
    }

    private ClusterFact fact(ClusterFact example, long at, Message message) {
        Line like = example.fact().line();
        long arrivedAt = now.toEpochMilli();
        boolean old = Line.isOld(at, arrivedAt);
        Line line = new Line(
                at,
                Timing.EXACT,
                like.source(),
                like.host(),
                0,
                0,
                like.text(),
                old,
                Line.minutesAhead(at, arrivedAt),
                old);
        return new ClusterFact(example.cluster(), new Fact(line, message));
    }

    /** Times near a change of the clocks are left to the parser. */
    private long timeOf(byte[] bytes, int from, int to) {
        if (to - from < STAMP_LENGTH) {
            return NO_TIME;
        }
        if (!Arrays.equals(day, 0, DAY_LENGTH, bytes, from, from + DAY_LENGTH)) {
            System.arraycopy(bytes, from, day, 0, DAY_LENGTH);
            midnight = midnightOfDay();
        }
        int at = from + DAY_LENGTH;
        int hour = twoDigits(bytes, at, 'T');
        int minute = twoDigits(bytes, at + 3, ':');
        int second = twoDigits(bytes, at + 6, ':');
        int hundredths = twoDigits(bytes, at + 9, '.');
        int last = bytes[at + 12] - '0';
        boolean valid = hour < 24 && minute < 60 && second < 60 && hundredths < NO_DIGITS && last >= 0 && last <= 9;
        return valid && midnight != NO_TIME && bytes[at + 13] == ']' && bytes[at + 14] == ' '
                ? midnight + 1000L * (3600 * hour + 60 * minute + second) + 10L * hundredths + last
                : NO_TIME;
    }

    /** Those behind a mark. */
    private static int twoDigits(byte[] bytes, int at, char mark) {
        int tens = bytes[at + 1] - '0';
        int ones = bytes[at + 2] - '0';
        return bytes[at] == mark && tens >= 0 && tens <= 9 && ones >= 0 && ones <= 9 ? 10 * tens + ones : NO_DIGITS;
    }

    private long midnightOfDay() {
        Stamp stamp = day[0] == '[' ? Stamp.of(new String(day, 1, DAY_LENGTH - 1, ISO_8859_1) + "T00:00:00") : null;
        ZoneOffset offset = stamp == null
                ? null
                : SteadyDays.offset(options.zoneOfHost(host), stamp.local().toLocalDate());
        return stamp == null || offset == null ? NO_TIME : stamp.toMillis(offset, null);
    }
}

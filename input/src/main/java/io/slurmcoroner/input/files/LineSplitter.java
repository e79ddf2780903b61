package io.slurmcoroner.input.files;

import io.slurmcoroner.input.envelope.LineSieve;
import io.slurmcoroner.input.files.ReadCounter.Warning;
import io.slurmcoroner.input.files.ReadCounts.Skip;
import io.slurmcoroner.input.parse.GluedLine;
import io.slurmcoroner.input.parse.LineParser;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Cuts bytes into lines at LF, CR or NUL, and leaves noise behind before it becomes a String. */
final class LineSplitter {
    static final int MAX_LINE_BYTES = LineParser.MAX_LINE_LENGTH;

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long SPACES = 0x2020202020202020L;
    private static final long HIGH_BITS = 0x8080808080808080L;
    private static final int FIRST_BUFFER = 32 * 1024;
    private static final int FULL_BUFFER = 2 * MAX_LINE_BYTES;

    /** {@code [2024-03-05T10:15}: enough of a time to see the clocks go back. */
    private static final int STAMP = 17;

    private static final int MOST_PARTS = 100;

    /** What is known of a line's text. */
    enum Form {
        /** It was decoded, cleaned or parted. */
        CHANGED,
        /** It is the bytes of a whole line, all printable ASCII. */
        VERBATIM,
        /** That, and the sieve has let it through. */
        SIFTED
    }

    interface SplitLines {
        void line(String text, long offset, long number, Form form);

        /** Whether the next line is needed whatever the sieve says of it. */
        default boolean wantsNoise() {
            return false;
        }
    }

    /** As {@link LineSink#skim}. */
    interface Skim {
        boolean takes(byte[] bytes, int from, int to, long offset);
    }

    private final @Nullable LineSieve sieve;
    private final ReadCounter counter;
    private final SplitLines sink;
    private byte[] buffer = new byte[FIRST_BUFFER];
    private long bufferOffset;
    private int start;
    private int end;
    private boolean overlong;
    private boolean afterCarriageReturn;
    private boolean followsInOrder;
    private boolean skimmedLast;
    private byte @Nullable [] sought;
    private final boolean[] inSought = new boolean[256];
    private @Nullable Skim skim;

    LineSplitter(@Nullable LineSieve sieve, ReadCounter counter, SplitLines sink) {
        this.sieve = sieve;
        this.counter = counter;
        this.sink = sink;
    }

    /** A line that holds this text is no noise. */
    LineSplitter seeking(@Nullable String text) {
        sought = text == null ? null : text.getBytes(StandardCharsets.UTF_8);
        for (int i = 0; sought != null && i < sought.length; i++) {
            inSought[sought[i] & 0xff] = true;
        }
        return this;
    }

    /** It is offered the lines that could be left out if they were noise. */
    LineSplitter skimming(Skim taker) {
        skim = taker;
        return this;
    }

    private boolean holdsSought(int lineEnd) {
        if (sought == null) {
            return false;
        }
        int last = sought.length - 1;
        for (int at = start + last; at < lineEnd; ) {
            if (buffer[at] == sought[last]
                    && buffer[at - last] == sought[0]
                    && Arrays.equals(buffer, at - last, at + 1, sought, 0, sought.length)) {
                return true;
            }
            // No match can reach across a byte that is not in it.
            at += inSought[buffer[at] & 0xff] ? 1 : sought.length;
        }
        return false;
    }

    /** If reading fails, the last line is incomplete and is left out. */
    void split(InputStream in) throws IOException {
        split(in, () -> true);
    }

    void split(InputStream in, BooleanSupplier goOn) throws IOException {
        while (goOn.getAsBoolean() && fill(in)) {
            takeLines();
        }
        if (end > start || overlong) {
            line(end, false);
        }
    }

    private boolean fill(InputStream in) throws IOException {
        if (end - start > MAX_LINE_BYTES) {
            overlong = true;
            start = end;
        }
        byte[] target = end == buffer.length && buffer.length < FULL_BUFFER ? new byte[FULL_BUFFER] : buffer;
        System.arraycopy(buffer, start, target, 0, end - start);
        buffer = target;
        bufferOffset += start;
        end -= start;
        start = 0;
        int count = in.read(buffer, end, buffer.length - end);
        end += Math.max(count, 0);
        return count >= 0;
    }

    private void takeLines() {
        boolean printable = true;
        for (int at = nextUnprintable(start); at < end; at = nextUnprintable(at + 1)) {
            byte b = buffer[at];
            if (b != '\n' && b != '\r' && b != 0) {
                printable = false;
                continue;
            }
            boolean nothing = at == start && !overlong && (b == 0 || (b == '\n' && afterCarriageReturn));
            if (!nothing) {
                line(at, printable);
            }
            afterCarriageReturn = b == '\r' || (b == 0 && afterCarriageReturn);
            printable = true;
            start = at + 1;
        }
    }

    /** Finds line ends, control characters and all that is not ASCII, eight bytes at a time. */
    private int nextUnprintable(int from) {
        int at = from;
        for (; at <= end - Long.BYTES; at += Long.BYTES) {
            long eight = (long) LONGS.get(buffer, at);
            long found = ((eight - SPACES) | eight) & HIGH_BITS;
            if (found != 0) {
                return at + Long.numberOfTrailingZeros(found) / Byte.SIZE;
            }
        }
        while (at < end && buffer[at] >= ' ') {
            at++;
        }
        return at;
    }

    private void line(int lineEnd, boolean printable) {
        long number = ++counter.lines;
        boolean leadsInOrder = (sieve != null || skim != null) && nextIsInOrder(lineEnd);
        boolean plain = followsInOrder && leadsInOrder && printable && !sink.wantsNoise();
        followsInOrder = leadsInOrder;
        if (overlong || lineEnd - start > MAX_LINE_BYTES) {
            overlong = false;
            followsInOrder = false;
            counter.lose(Skip.TOO_LONG, number, "is longer than " + MAX_LINE_BYTES / 1024 + " KiB and was skipped");
        } else if (!plain || holdsSought(lineEnd)) {
            decode(lineEnd, number, printable, false);
        } else if (skimmedLast && skims(lineEnd)) {
            // In a log with little noise, that spares most lines the sieve.
            return;
        } else if (sieve != null && !sieve.mayMatter(buffer, start, lineEnd)) {
            counter.skip(Skip.NOISE);
            skimmedLast = false;
        } else if (skimmedLast || !skims(lineEnd)) {
            decode(lineEnd, number, true, true);
        } else {
            skimmedLast = true;
        }
    }

    private boolean skims(int lineEnd) {
        return skim != null && skim.takes(buffer, start, lineEnd, bufferOffset + start);
    }

    private void decode(int lineEnd, long number, boolean printable, boolean sifted) {
        if (printable) {
            String text = new String(buffer, start, lineEnd - start, StandardCharsets.ISO_8859_1);
            unglue(text, number, sifted ? Form.SIFTED : Form.VERBATIM);
        } else {
            String text = new String(buffer, start, lineEnd - start, StandardCharsets.UTF_8);
            if (text.indexOf('\uFFFD') >= 0) {
                counter.warn(Warning.NOT_UTF8, number);
            }
            unglue(LineCleaner.withoutInvisibles(text), number, Form.CHANGED);
        }
    }

    /** The parts share their number and, so that a follower can come back to them, their offset. */
    private void unglue(String text, long number, Form form) {
        String rest = text;
        int parts = 1;
        for (int whole = GluedLine.start(rest);
                whole > 0 && parts < MOST_PARTS;
                whole = GluedLine.start(rest), parts++) {
            sink.line(rest.substring(0, whole), bufferOffset + start, number, Form.CHANGED);
            rest = rest.substring(whole);
        }
        sink.line(rest, bufferOffset + start, number, parts == 1 ? form : Form.CHANGED);
    }

    /**
     * Whether this line and the next both begin with a time, and it does not go back. Noise between two such
     * neighbours is no part of a wrapped line, and tells nothing about time that they do not.
     */
    private boolean nextIsInOrder(int lineEnd) {
        int next = lineEnd + (lineEnd + 1 < end && buffer[lineEnd] == '\r' && buffer[lineEnd + 1] == '\n' ? 2 : 1);
        if (lineEnd - start < STAMP || next + STAMP > end || !beginsWithTime(start)) {
            return false;
        }
        int order = 0;
        for (int i = 0; i < STAMP && order == 0; i++) {
            order = buffer[start + i] - buffer[next + i];
        }
        return order == 0 || (order < 0 && buffer[start] == buffer[next] && beginsWithTime(next));
    }

    private boolean beginsWithTime(int line) {
        int at = buffer[line] == '[' ? line + 1 : line;
        boolean iso =
                buffer[at + 4] == '-' && buffer[at + 7] == '-' && buffer[at + 10] == 'T' && buffer[at + 13] == ':';
        // A row of sacct may begin with a time too, but with no fraction or zone, and then padding or a bar.
        int after = at + "2026-03-05T10:15:02".length();
        boolean row = at == line && after + 1 < end && (buffer[after] == '|' || buffer[after] == ' ');
        return (iso && !row)
                || (buffer[at + 3] == ' ' && buffer[at + 6] == ' ' && buffer[at + 9] == ':' && buffer[at + 12] == ':');
    }
}

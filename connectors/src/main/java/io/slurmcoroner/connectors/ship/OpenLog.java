package io.slurmcoroner.connectors.ship;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.Collection;
import java.util.Objects;

/** An open file and the place in it. It reads on whatever becomes of the file's name. */
final class OpenLog implements AutoCloseable {
    /** Longer than any line that is worth sending. */
    static final int BUFFER_BYTES = 512 * 1024;

    enum Outcome {
        CAUGHT_UP,
        MORE,
        /** What was read is no longer there. */
        TRUNCATED
    }

    /** Takes what a tail reads. */
    interface Reader {
        /**
         * Takes whole lines, the first at this offset, and returns the index up to which it took them.
         *
         * @param fresh whether they were written in the last seconds
         * @param mayWait whether it may leave the last of them until more has been written
         */
        int lines(byte[] bytes, int from, int to, long offset, boolean fresh, boolean mayWait);

        void tooLong(long offset);
    }

    private static final long FRESH_NANOS = Duration.ofSeconds(5).toNanos();

    /** Slurm writes a message at once, so the end of a user's text is at most a slow disk away. */
    private static final long WAIT_NANOS = Duration.ofSeconds(5).toNanos();

    private final RandomAccessFile file;
    private final Object identity;
    private Position position = Position.START;
    private long waitingAt = -1;
    private long waitingSince;
    private long grewAt = System.nanoTime();
    private long caughtUpAt = grewAt - 2 * FRESH_NANOS;

    private OpenLog(RandomAccessFile file, Object identity) {
        this.file = file;
        this.identity = identity;
    }

    /** Not a FileChannel, which an interrupt would close. */
    static OpenLog open(Path path) throws IOException {
        Object identity = identityOf(Files.readAttributes(path, BasicFileAttributes.class));
        OpenLog tail = new OpenLog(new RandomAccessFile(path.toFile(), "r"), identity);
        try {
            if (!identity.equals(identityOf(Files.readAttributes(path, BasicFileAttributes.class)))) {
                throw new IOException("it was rotated while it was opened");
            }
        } catch (IOException e) {
            tail.close();
            throw e;
        }
        return tail;
    }

    static Object identityOf(BasicFileAttributes attributes) {
        return Objects.requireNonNullElse(attributes.fileKey(), attributes.creationTime());
    }

    Object identity() {
        return identity;
    }

    Position position() {
        return position;
    }

    Duration idle() {
        return Duration.ofNanos(System.nanoTime() - grewAt);
    }

    /** Moves to the furthest of these places that is in this file, or to its start. Returns whether one was. */
    boolean resume(Collection<Position> known) throws IOException {
        position = Position.START;
        byte[] window = new byte[Position.WINDOW];
        for (Position candidate : known) {
            if (candidate.offset() > position.offset() && holds(candidate, window, fill(candidate, window))) {
                position = candidate;
            }
        }
        return position.offset() > 0;
    }

    /** Reads one buffer of whole lines. With {@code last}, the end of the file ends a line too. */
    Outcome read(byte[] buffer, Reader reader, boolean last) throws IOException {
        long now = System.nanoTime();
        // The old bytes and the new come in one read, so a truncation cannot fall between the check and the lines.
        int end = fill(position, buffer);
        if (!holds(position, buffer, end)) {
            return Outcome.TRUNCATED;
        }
        int first = position.window();
        long base = position.offset() - first;
        boolean full = end == buffer.length;
        boolean fresh = now - caughtUpAt < FRESH_NANOS;
        // A writer that does not append leaves NULs where copytruncate cut its file; they end a line too.
        boolean inLongLine = first > 0 && !endsLine(buffer[first - 1]);
        int from = first;
        while (inLongLine && from < end && !endsLine(buffer[from])) {
            from++;
        }
        int start = end;
        while (start > from && !endsLine(buffer[start - 1]) && (full || !last)) {
            start--;
        }
        if (start > from) {
            boolean mayWait = !last && (waitingAt != base + from || now - waitingSince < WAIT_NANOS);
            int taken = reader.lines(buffer, from, start, base + from, fresh, mayWait);
            if (taken < start && waitingAt != base + taken) {
                waitingAt = base + taken;
                waitingSince = now;
            }
            start = taken;
        } else if (full && start == first) {
            reader.tooLong(base + first);
            start = end;
        }
        if (start > first) {
            position = Position.at(base + start, buffer, start);
            grewAt = now;
        }
        caughtUpAt = full ? caughtUpAt : now;
        return full ? Outcome.MORE : Outcome.CAUGHT_UP;
    }

    private static boolean endsLine(byte b) {
        return b == '\n' || b == 0;
    }

    private int fill(Position place, byte[] buffer) throws IOException {
        file.seek(place.offset() - place.window());
        return Math.max(file.read(buffer), 0);
    }

    private static boolean holds(Position place, byte[] buffer, int filled) {
        return filled >= place.window()
                && Position.at(place.offset(), buffer, place.window()).equals(place);
    }

    @Override
    public void close() {
        try {
            file.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

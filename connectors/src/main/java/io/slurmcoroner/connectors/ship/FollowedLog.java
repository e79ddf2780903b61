package io.slurmcoroner.connectors.ship;

import io.slurmcoroner.input.files.LiveReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One path, followed through its rotations.
 *
 * <p>Whenever the file is not simply the one that was read last (it was renamed, truncated, or this is a restart), the
 * rotated files beside it are searched. One that holds a known position is read on from there; one that is newer than
 * the last look is read whole. In doubt a line is sent twice, which does no harm.
 */
final class FollowedLog implements AutoCloseable {
    /** A running slurmstepd may go on writing to the renamed file. */
    private static final Duration KEEP_ROTATED_OPEN = Duration.ofHours(1);

    private static final int MAX_POSITIONS = 16;
    private static final int MAX_OPEN_ROTATIONS = 4;
    /** Some compressors keep a file's time only to the second. */
    private static final long COMPRESSED_TIME_SLACK = 1000;

    private final Path path;
    private final OpenLog.Reader reader;
    private final Consumer<String> notices;
    private final List<OpenLog> rotated = new ArrayList<>();
    /** Unpacked copies, which are read once. */
    private final List<OpenLog> unpacked = new ArrayList<>();
    /** Positions in files that are not open, the oldest first. */
    private final Deque<Position> closed = new ArrayDeque<>();

    private @Nullable OpenLog current;
    private long since;
    private boolean searchDue;
    private long searchDueAt;
    private long lastModified = Long.MIN_VALUE;
    private boolean truncated;

    /** A log with no progress is read from its start, without its rotations. */
    FollowedLog(Path path, @Nullable LogPositions progress, OpenLog.Reader reader, Consumer<String> notices) {
        this.path = path;
        this.reader = reader;
        this.notices = notices;
        this.since = progress == null ? Long.MAX_VALUE : progress.since();
        if (progress != null) {
            closed.addAll(progress.positions());
            searchSoon();
        }
    }

    /** Reads a buffer of each open file, and returns whether there is more. */
    boolean read(byte[] buffer) throws IOException {
        boolean more = readRotated(rotated, buffer);
        more |= readRotated(unpacked, buffer);
        BasicFileAttributes now = attributes();
        OpenLog tail = current;
        if (tail != null && (now == null || !tail.identity().equals(OpenLog.identityOf(now)))) {
            rotated.add(tail);
            current = tail = null;
            searchSoon();
            more = true;
        }
        if (now == null) {
            return more;
        }
        long modified = now.lastModifiedTime().toMillis();
        if (tail == null) {
            current = tail = open(path);
            if (since == Long.MAX_VALUE) {
                since = modified;
                lastModified = modified;
            } else {
                searchSoon();
            }
        }
        // An empty file has no bytes to miss, so only its time shows that it was filled, copied and emptied again.
        if (tail.position().offset() == 0 && modified != lastModified) {
            searchSoon();
        }
        OpenLog.Outcome outcome = tail.read(buffer, reader, false);
        if (outcome == OpenLog.Outcome.TRUNCATED) {
            truncated = true;
            remember(tail.position());
            tail.resume(List.of());
            searchSoon();
        }
        lastModified = modified;
        // Until the rotated files are read, a restart must still find them.
        since = searchDue || more ? since : modified;
        return more || outcome != OpenLog.Outcome.CAUGHT_UP;
    }

    private boolean readRotated(List<OpenLog> tails, byte[] buffer) throws IOException {
        boolean more = false;
        for (OpenLog tail : List.copyOf(tails)) {
            boolean last = unpacked.contains(tail)
                    || tails.size() > MAX_OPEN_ROTATIONS
                    || tail.idle().compareTo(KEEP_ROTATED_OPEN) > 0;
            OpenLog.Outcome outcome;
            try {
                outcome = tail.read(buffer, reader, last);
            } catch (IOException e) {
                // On NFS a deleted file goes stale; its compressed form may still have the rest.
                outcome = OpenLog.Outcome.TRUNCATED;
                searchSoon();
            }
            more |= outcome == OpenLog.Outcome.MORE;
            if (outcome == OpenLog.Outcome.TRUNCATED || (last && outcome == OpenLog.Outcome.CAUGHT_UP)) {
                tails.remove(tail);
                remember(tail.position());
                tail.close();
            }
        }
        return more;
    }

    /** Opens the rotated files that may hold unread lines, if that is due, and returns whether it was. */
    boolean search(Rotations rotations, Path scratch) throws IOException {
        if (!searchDue || !unpacked.isEmpty()) {
            return false;
        }
        boolean found = false;
        List<Path> all = rotations.of(path, searchDueAt);
        for (Path file : all) {
            BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
            boolean compressed = Rotations.isCompressed(file);
            long modified = attributes.lastModifiedTime().toMillis();
            boolean recent = modified + (compressed ? COMPRESSED_TIME_SLACK : 0) >= since;
            found |= recent;
            if (!attributes.isRegularFile() || (!Files.isReadable(file) && Files.exists(file))) {
                if (recent) {
                    notices.accept("cannot read " + file + ", which may hold lines that were not shipped");
                }
            } else if (!compressed && modified + KEEP_ROTATED_OPEN.toMillis() >= since) {
                adopt(file, OpenLog.identityOf(attributes), recent);
            } else if (compressed && recent && !beingCompressed(file, all)) {
                unpack(file, scratch);
            }
        }
        if (truncated && !found) {
            notices.accept(
                    path + " was truncated, and no copy is beside it; anything that it gained just before is lost");
        }
        truncated = false;
        searchDue = false;
        return true;
    }

    /** By the listing, so that a plain file that has gone since then fails the search and is not just missed. */
    private static boolean beingCompressed(Path file, List<Path> listing) {
        return listing.contains(Rotations.uncompressed(file));
    }

    private void adopt(Path file, Object identity, boolean recent) throws IOException {
        if (open().noneMatch(tail -> tail.identity().equals(identity))) {
            OpenLog tail = open(file);
            if (recent || tail.position().offset() > 0) {
                // In front, so that it is closed before the file that was renamed last.
                rotated.add(0, tail);
            } else {
                tail.close();
            }
        }
    }

    private void unpack(Path file, Path scratch) throws IOException {
        try {
            LiveReader.unpack(file, scratch, notices);
            unpacked.add(open(scratch));
        } finally {
            Files.deleteIfExists(scratch);
        }
    }

    private OpenLog open(Path file) throws IOException {
        OpenLog tail = OpenLog.open(file);
        try {
            if (tail.resume(progress().positions())) {
                closed.remove(tail.position());
            }
        } catch (IOException e) {
            tail.close();
            throw e;
        }
        return tail;
    }

    private Stream<OpenLog> open() {
        return Stream.of(rotated.stream(), unpacked.stream(), Stream.ofNullable(current))
                .flatMap(tails -> tails);
    }

    private void remember(Position position) {
        closed.remove(position);
        closed.addLast(position);
        if (closed.size() > MAX_POSITIONS) {
            closed.removeFirst();
        }
    }

    private void searchSoon() {
        searchDue = true;
        searchDueAt = System.nanoTime();
    }

    private @Nullable BasicFileAttributes attributes() throws IOException {
        try {
            return Files.readAttributes(path, BasicFileAttributes.class);
        } catch (NoSuchFileException e) {
            return null;
        }
    }

    /** Whether the file is gone and nothing of it is open. */
    boolean isGone() {
        return !searchDue && open().findAny().isEmpty();
    }

    LogPositions progress() {
        Stream<Position> all = Stream.concat(closed.stream(), open().map(OpenLog::position));
        return new LogPositions(
                since, all.filter(position -> position.offset() > 0).distinct().toList());
    }

    @Override
    public void close() {
        open().forEach(OpenLog::close);
    }
}

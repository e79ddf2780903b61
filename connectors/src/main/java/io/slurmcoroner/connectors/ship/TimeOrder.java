package io.slurmcoroner.connectors.ship;

import static java.util.Objects.requireNonNullElse;

import io.slurmcoroner.input.envelope.RawLine;
import io.slurmcoroner.input.parse.LineHead;
import io.slurmcoroner.input.parse.Stamp;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.BiConsumer;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/**
 * Holds the records of many files, and passes them on in the order of their lines' times. No result depends on that
 * order. But file by file, the service would judge each job and publish it once for every file that tells of it.
 */
final class TimeOrder {
    private static final int BUFFER = 32 << 10;

    /** Compressed, which is some millions of lines. Past that, what is held goes out, and it begins again. */
    private static final int MOST_HELD_BYTES = 64 << 20;

    private final int bytesInPile;
    private final BiConsumer<byte[], byte[]> out;
    private final Instant now = Instant.now();
    private final List<Timed> loose = new ArrayList<>();
    private final List<Pile> piles = new ArrayList<>();
    private int looseBytes;
    private int heldBytes;
    private long lastAt;

    @SuppressWarnings("ArrayRecordComponent") // They are what Kafka takes.
    private record Timed(long at, byte[] key, byte[] value) {}

    /** The next record of a pile. */
    private record Top(Timed record, int pile) {}

    /** Sorted records, compressed. */
    private static final class Pile {
        private final DataInputStream in;
        private int left;

        Pile(byte[] compressed, int count) {
            in = new DataInputStream(
                    new BufferedInputStream(new InflaterInputStream(new ByteArrayInputStream(compressed)), BUFFER));
            left = count;
        }

        Timed take() throws IOException {
            Timed record = new Timed(in.readLong(), bytes(), bytes());
            if (--left == 0) {
                in.close();
            }
            return record;
        }

        private byte[] bytes() throws IOException {
            byte[] bytes = new byte[in.readInt()];
            in.readFully(bytes);
            return bytes;
        }
    }

    /** @param out takes each key and value */
    TimeOrder(int bytesInPile, BiConsumer<byte[], byte[]> out) {
        this.bytesInPile = bytesInPile;
        this.out = out;
    }

    void add(RawLine line, byte[] key, byte[] value) {
        lastAt = timeOf(line);
        loose.add(new Timed(lastAt, key, value));
        looseBytes += value.length;
        if (looseBytes >= bytesInPile) {
            pileUp();
        }
        if (heldBytes >= MOST_HELD_BYTES) {
            flush();
        }
    }

    /** Roughly, since the service dates the line itself. One with no time stays behind the line before it. */
    private long timeOf(RawLine line) {
        Stamp stamp = LineHead.of(line.message()).time();
        Instant near = line.time() != null ? line.time() : line.nearTime();
        if (stamp == null) {
            return lastAt;
        }
        ZoneId zone = requireNonNullElse(line.timezone(), ZoneOffset.UTC);
        return stamp.inYearOf(requireNonNullElse(near, now), zone).toMillis(zone, null);
    }

    private void pileUp() {
        loose.sort(Comparator.comparingLong(Timed::at));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Deflater deflater = new Deflater(Deflater.BEST_SPEED);
        try (DataOutputStream pile = new DataOutputStream(
                new BufferedOutputStream(new DeflaterOutputStream(bytes, deflater, BUFFER), BUFFER))) {
            for (Timed record : loose) {
                pile.writeLong(record.at());
                pile.writeInt(record.key().length);
                pile.write(record.key());
                pile.writeInt(record.value().length);
                pile.write(record.value());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            deflater.end();
        }
        piles.add(new Pile(bytes.toByteArray(), loose.size()));
        heldBytes += bytes.size() + BUFFER;
        loose.clear();
        looseBytes = 0;
    }

    /** Passes on all that is held. */
    void flush() {
        if (!loose.isEmpty()) {
            pileUp();
        }
        PriorityQueue<Top> tops = new PriorityQueue<>(
                Comparator.comparingLong((Top top) -> top.record().at()).thenComparingInt(Top::pile));
        try {
            for (int pile = 0; pile < piles.size(); pile++) {
                tops.add(new Top(piles.get(pile).take(), pile));
            }
            for (Top top = tops.poll(); top != null; top = tops.poll()) {
                out.accept(top.record().key(), top.record().value());
                if (piles.get(top.pile()).left > 0) {
                    tops.add(new Top(piles.get(top.pile()).take(), top.pile()));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        piles.clear();
        heldBytes = 0;
    }
}

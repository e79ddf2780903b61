package io.slurmcoroner.upgrade;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.format.StoredFormat;
import io.slurmcoroner.engine.rules.sequence.Sequence;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.schemas.Status;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.avro.Schema;

/**
 * Reads what release 0.1.0 stored. The records here name only the fields that the upgrade needs, and Avro resolves
 * them against the schemas of that release.
 */
@SuppressWarnings("ByteBufferBackingArray") // Each buffer here wraps a whole array.
final class Format1 {
    static final List<String> STORES = List.of("sessions", "facts", "dirty-keys");
    static final List<String> HOPS = List.of("node-lines", "node-reports", "controller-lines");

    private static final byte VERSION = 1;
    private static final long MINUTE = 60_000;
    private static final Schema SCHEMAS = load();

    record Session(List<Fact> lines) {}

    record Lines(List<Fact> facts) {}

    record Clock(long at) {}

    record LastRevision(long revision, Status status, ByteBuffer form) {}

    record DirtyKey(Task task, long notBefore) {}

    record Task(String cluster, String name) {}

    record Parcel(List<ByteBuffer> items) {}

    record ClusterReport(String cluster, Report report) {}

    /** What was on its way to Correlate. */
    sealed interface Report {}

    record FromController(Fact fact) implements Report {}

    record AboutJob(Fact fact) implements Report {}

    record AboutStep(String origin, List<Sequence> sequences) implements Report {}

    record AboutHost(List<Fact> lines) implements Report {}

    /** One row of a store. Its key is a letter, then names that each end in a zero byte: the cluster first. */
    record Row(ByteBuffer key, ByteBuffer value) {
        char letter() {
            return (char) key.get(0);
        }

        String cluster() {
            return name(0);
        }

        String name(int place) {
            return new String(key.array(), 1, key.capacity() - 1, StandardCharsets.UTF_8).split("\0", -1)[place];
        }

        boolean isLiving(long now) {
            return value.getInt(1) * MINUTE >= now;
        }

        <T> T read(String table, Class<T> type) {
            return decode(value.array(), Integer.BYTES, table, type);
        }
    }

    private Format1() {}

    /** The key of a job's row. */
    static byte[] keyOfJob(String cluster, long job) {
        byte[] name = ("j" + cluster + "\0").getBytes(StandardCharsets.UTF_8);
        return ByteBuffer.allocate(name.length + Long.BYTES)
                .put(name)
                .putLong(job ^ Long.MIN_VALUE)
                .array();
    }

    /** The key of a record's last revision. */
    static byte[] keyOfRevision(String cluster, String id) {
        return ("P" + cluster + "\0" + id + "\0").getBytes(StandardCharsets.UTF_8);
    }

    /** Reads a version byte, so many bytes more, and a value of the table or hop with this name in the schemas. */
    static <T> T decode(byte[] bytes, int skipped, String table, Class<T> type) {
        if (bytes[0] != VERSION) {
            throw new IllegalStateException("it has format " + bytes[0] + ", and not " + VERSION);
        }
        return StoredFormat.of(type)
                .decode(bytes, 1 + skipped, SCHEMAS.getField(table).schema());
    }

    private static Schema load() {
        try (InputStream in = requireNonNull(Format1.class.getResourceAsStream("/state-v1.avsc"))) {
            return new Schema.Parser().parse(in);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

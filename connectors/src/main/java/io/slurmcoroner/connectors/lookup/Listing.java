package io.slurmcoroner.connectors.lookup;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * Where one revision of a record lies in its topic, and what finds it. Texts are kept as hashes: two terms that share
 * one only have a record read in vain.
 *
 * @param span null unless it is an incident that stands
 */
@SuppressWarnings(
        "ArrayRecordComponent") // A reader goes through hundreds of thousands, in a JVM that has just started.
record Listing(long offset, long id, int[] terms, @Nullable Span span) {
    /** The earliest and the latest time in a record, in epoch milliseconds. With no time, the first is after the last. */
    record Span(int cluster, long first, long last) {}

    static Listing of(long offset, String id, Collection<String> terms, @Nullable Span span) {
        return new Listing(offset, hashOfId(id), hashes(terms), span);
    }

    /** Sorted. */
    static int[] hashes(Collection<String> terms) {
        return terms.stream()
                .mapToInt(term -> Long.hashCode(hashOfId(term)))
                .sorted()
                .toArray();
    }

    /** FNV-1a. It has 64 bits, since two ids that shared a hash would pass for revisions of one record. */
    private static long hashOfId(String id) {
        long hash = 0xcbf29ce484222325L;
        for (int at = 0; at < id.length(); at++) {
            hash = (hash ^ id.charAt(at)) * 0x100000001b3L;
        }
        return hash;
    }

    boolean isUnderAny(int[] wanted) {
        for (int term : terms) {
            if (Arrays.binarySearch(wanted, term) >= 0) {
                return true;
            }
        }
        return false;
    }

    int size() {
        return 2 * Long.BYTES
                + Integer.BYTES * (1 + terms.length)
                + 1
                + (span == null ? 0 : Integer.BYTES + 2 * Long.BYTES);
    }

    void write(ByteBuffer out) {
        out.putLong(offset).putLong(id).putInt(terms.length);
        Arrays.stream(terms).forEach(out::putInt);
        out.put((byte) (span == null ? 0 : 1));
        if (span != null) {
            out.putInt(span.cluster()).putLong(span.first()).putLong(span.last());
        }
    }

    static Listing read(ByteBuffer in) {
        long offset = in.getLong();
        long id = in.getLong();
        int[] terms = new int[Math.max(0, Math.min(in.getInt(), in.remaining()))];
        for (int at = 0; at < terms.length; at++) {
            terms[at] = in.getInt();
        }
        return new Listing(offset, id, terms, in.get() == 0 ? null : new Span(in.getInt(), in.getLong(), in.getLong()));
    }
}

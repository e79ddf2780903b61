package io.slurmcoroner.input.files;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** Where the lines of one file lie that wait for the second pass, and in which group. A line takes about four bytes. */
final class WaitingLines {
    private static final int MOST_BYTES_OF_LINE = 40;
    private static final int LARGEST_BLOCK = 64 << 10;

    /** The host is the one that the first pass found for it. */
    record Place(
            long offset, int length, long group, @Nullable String host) {}

    /** Each line is its distance from the one before, its length, and the change of group; a new host, its number. */
    private final List<byte[]> blocks = new ArrayList<>();

    private final Map<@Nullable String, Integer> hosts = new LinkedHashMap<>();
    private byte[] block = new byte[256];
    private int size;
    private long lastEnd;
    private long lastGroup;
    private @Nullable String lastHost;

    void add(long offset, int length, long group, @Nullable String host) {
        if (size > block.length - MOST_BYTES_OF_LINE) {
            blocks.add(Arrays.copyOf(block, size));
            block = block.length < LARGEST_BLOCK ? new byte[2 * block.length] : block;
            size = 0;
        }
        boolean moved = !Objects.equals(host, lastHost);
        write(2L * length + (moved ? 1 : 0));
        write(offset - lastEnd);
        write(group - lastGroup);
        if (moved) {
            write(hosts.computeIfAbsent(host, first -> hosts.size()));
        }
        lastEnd = offset + length;
        lastGroup = group;
        lastHost = host;
    }

    /** The file has ended. */
    void finish() {
        blocks.add(Arrays.copyOf(block, size));
        block = new byte[0];
        size = 0;
    }

    private void write(long signed) {
        long value = (signed << 1) ^ (signed >> 63);
        for (; (value & ~0x7fL) != 0; value >>>= 7) {
            block[size++] = (byte) (value | 0x80);
        }
        block[size++] = (byte) value;
    }

    /** The lines of these groups, in order. */
    Places of(LongPredicate groups) {
        return new Places(groups);
    }

    /** Goes through the lines once. */
    final class Places {
        private final LongPredicate groups;
        private final List<@Nullable String> hostsByNumber = new ArrayList<>(hosts.keySet());
        private final Iterator<byte[]> rest = blocks.iterator();
        private byte[] bytes = new byte[0];
        private int at;
        private long end;
        private long group;
        private @Nullable String host;

        private Places(LongPredicate groups) {
            this.groups = groups;
        }

        @Nullable
        Place next() {
            while (at < bytes.length || rest.hasNext()) {
                if (at == bytes.length) {
                    bytes = rest.next();
                    at = 0;
                    continue;
                }
                long first = read();
                int length = (int) (first / 2);
                end += read() + length;
                group += read();
                if (first % 2 == 1) {
                    host = hostsByNumber.get((int) read());
                }
                if (groups.test(group)) {
                    return new Place(end - length, length, group, host);
                }
            }
            return null;
        }

        private long read() {
            long value = 0;
            for (int shift = 0; ; shift += 7) {
                byte next = bytes[at++];
                value |= (next & 0x7fL) << shift;
                if (next >= 0) {
                    return (value >>> 1) ^ -(value & 1);
                }
            }
        }
    }
}

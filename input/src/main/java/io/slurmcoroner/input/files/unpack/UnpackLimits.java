package io.slurmcoroner.input.files.unpack;

import io.slurmcoroner.input.text.Text;
import java.io.IOException;
import java.util.function.LongSupplier;

/** How far one stored file may unfold, with all that is inside it. Real logs shrink 10 to 100 times. */
final class UnpackLimits {
    /** A zip of a tar.gz of rotated logs has four. */
    static final int LAYERS = 6;

    private static final long FREE_BYTES = 256L << 20;
    private static final int BYTES_PER_BYTE = 500;
    /**
     * A line costs far more than its bytes, and one with a time cannot shrink to next to nothing. So lines are paid for
     * with stored bytes and, a little, with their length. What is saved up is capped, so that a part that does not shrink
     * buys no flood of lines after it.
     */
    private static final long MOST_CREDIT = 1_000_000;

    private static final int LINES_PER_STORED_BYTE = 2;
    private static final int BYTES_PER_FREE_LINE = 128;
    private static final int ENTRIES = 200_000;

    private final LongSupplier lines;
    private final long[] unpacked = new long[LAYERS];
    private long credit = MOST_CREDIT;
    private long linesPaid;
    private long stored;
    private int entries;
    private String passed = "";

    UnpackLimits(LongSupplier lines) {
        this.lines = lines;
    }

    void countStored(int bytes) {
        stored += bytes;
        credit = Math.min(credit + (long) LINES_PER_STORED_BYTE * bytes, MOST_CREDIT);
    }

    void countUnpacked(int layer, int bytes) throws IOException {
        unpacked[layer] += bytes;
        long read = lines.getAsLong();
        credit = Math.min(credit + bytes / BYTES_PER_FREE_LINE - (read - linesPaid), MOST_CREDIT);
        linesPaid = read;
        if (unpacked[layer] > FREE_BYTES + BYTES_PER_BYTE * stored) {
            refuse("it unpacks to over " + BYTES_PER_BYTE + " times its size");
        } else if (credit < 0) {
            refuse("it unpacks to over " + LINES_PER_STORED_BYTE + " short lines for each of its bytes");
        } else if (isPassed()) {
            refuse(passed);
        }
    }

    void countEntry() throws IOException {
        if (++entries > ENTRIES) {
            refuse("it holds over " + Text.number(ENTRIES) + " files");
        }
    }

    /** Nothing more of the stored file is read after this. */
    void refuse(String why) throws IOException {
        passed = why;
        throw new IOException(why + ", which is past the limit; if it holds real logs, unpack it first");
    }

    boolean isPassed() {
        return !passed.isEmpty();
    }
}

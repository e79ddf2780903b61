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
    /** A line costs far more than its bytes, and one with a time cannot shrink to this little. */
    private static final long FREE_LINES = 1_000_000;

    private static final int LINES_PER_BYTE = 10;
    private static final int ENTRIES = 200_000;

    private final LongSupplier lines;
    private final long[] unpacked = new long[LAYERS];
    private long stored;
    private int entries;
    private String passed = "";

    UnpackLimits(LongSupplier lines) {
        this.lines = lines;
    }

    void countStored(int bytes) {
        stored += bytes;
    }

    void countUnpacked(int layer, int bytes) throws IOException {
        unpacked[layer] += bytes;
        if (unpacked[layer] > FREE_BYTES + BYTES_PER_BYTE * stored) {
            refuse("it unpacks to over " + BYTES_PER_BYTE + " times its size");
        } else if (lines.getAsLong() > FREE_LINES + LINES_PER_BYTE * stored) {
            refuse("it unpacks to over " + LINES_PER_BYTE + " lines for each of its bytes");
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

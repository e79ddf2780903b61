package io.slurmcoroner.connectors.lookup;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** One record of the lookup topic: the listings of all records from one offset to before another. */
@SuppressWarnings("ByteBufferBackingArray") // Each buffer here wraps a whole array.
record Stretch(long from, long to, ByteBuffer listings) {
    /** Stretches end at multiples of this, so that instances which list the same records write the same keys. */
    static final int OFFSETS = 128;

    private static final int HEAD = Integer.BYTES + 2 * Long.BYTES;

    static byte[] encode(long from, long to, List<Listing> listings) {
        ByteBuffer out = ByteBuffer.allocate(
                HEAD + listings.stream().mapToInt(Listing::size).sum());
        out.putInt(0).putLong(from).putLong(to);
        listings.forEach(listing -> listing.write(out));
        return out.putInt(0, checksum(out.array())).array();
    }

    /** Null for a tombstone, and for anything else that is no stretch. */
    static @Nullable Stretch decode(byte @Nullable [] value) {
        if (value == null || value.length < HEAD) {
            return null;
        }
        ByteBuffer in = ByteBuffer.wrap(value);
        return in.getInt() == checksum(value) ? new Stretch(in.getLong(), in.getLong(), in) : null;
    }

    private static int checksum(byte[] value) {
        CRC32 crc = new CRC32();
        crc.update(value, Integer.BYTES, value.length - Integer.BYTES);
        return (int) crc.getValue();
    }

    void forEach(Consumer<Listing> visitor) {
        for (ByteBuffer in = listings.duplicate(); in.hasRemaining(); ) {
            visitor.accept(Listing.read(in));
        }
    }
}

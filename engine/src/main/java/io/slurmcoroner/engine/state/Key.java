package io.slurmcoroner.engine.state;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** A key made of names and numbers, whose bytes sort as its parts do. The encoding is part of the stored format. */
public final class Key implements Comparable<Key> {
    public static final Key NONE = new Key(new byte[0]);

    // No name begins so, and a number is shorter.
    private static final byte[] PAST_ALL = {-1, -1, -1, -1, -1, -1, -1, -1, -1};

    private final byte[] bytes;

    Key(byte[] bytes) {
        this.bytes = bytes;
    }

    public static Key of(String name) {
        return NONE.and(name);
    }

    public static Key of(long number) {
        return NONE.and(number);
    }

    public Key and(String name) {
        byte[] text = name.getBytes(StandardCharsets.UTF_8);
        // The zero byte at the end keeps cn1 from being a prefix of cn10.
        byte[] longer = Arrays.copyOf(bytes, bytes.length + text.length + 1);
        System.arraycopy(text, 0, longer, bytes.length, text.length);
        return new Key(longer);
    }

    public Key and(long number) {
        byte[] longer = Arrays.copyOf(bytes, bytes.length + Long.BYTES);
        ByteBuffer.wrap(longer).putLong(bytes.length, number ^ Long.MIN_VALUE);
        return new Key(longer);
    }

    Key and(Key rest) {
        byte[] whole = Arrays.copyOf(bytes, bytes.length + rest.bytes.length);
        System.arraycopy(rest.bytes, 0, whole, bytes.length, rest.bytes.length);
        return new Key(whole);
    }

    /** Its first part, which must be a name. */
    public String firstName() {
        return new String(bytes, StandardCharsets.UTF_8).split("\0", 2)[0];
    }

    /** Its last part, which must be a number. */
    public long lastNumber() {
        return ByteBuffer.wrap(bytes).getLong(bytes.length - Long.BYTES) ^ Long.MIN_VALUE;
    }

    byte[] bytes() {
        return bytes;
    }

    /** The least key that is greater than every key that begins with this one. */
    Key past() {
        int length = bytes.length;
        while (length > 0 && bytes[length - 1] == (byte) 0xff) {
            length--;
        }
        if (length == 0) {
            return new Key(PAST_ALL);
        }
        byte[] next = Arrays.copyOf(bytes, length);
        next[length - 1]++;
        return new Key(next);
    }

    @Override
    public int compareTo(Key other) {
        return Arrays.compareUnsigned(bytes, other.bytes);
    }

    /** For a message: the names in it are readable, and its numbers are not. */
    @Override
    public String toString() {
        return new String(bytes, StandardCharsets.UTF_8)
                .replaceAll("[^!-~]+", " ")
                .strip();
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Key key && Arrays.equals(bytes, key.bytes);
    }

    /** With the usual factor of 31, neighbouring job ids would share their hashes. */
    @Override
    public int hashCode() {
        int hash = 0;
        for (byte each : bytes) {
            hash = hash * 0x01000193 + each;
        }
        return hash;
    }
}

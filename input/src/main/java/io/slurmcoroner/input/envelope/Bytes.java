package io.slurmcoroner.input.envelope;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.stream.IntStream;

/** Scans of a record's bytes, eight at a time, and their reading as text. */
final class Bytes {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;
    private static final char REPLACEMENT = '\uFFFD';

    private Bytes() {}

    /** The index of the next quote or backslash, or {@code to}. */
    static int quoteOrBackslash(byte[] bytes, int from, int to) {
        int at = from;
        for (; at + Long.BYTES <= to; at += Long.BYTES) {
            long word = (long) WORDS.get(bytes, at);
            long found = zeroBytes(word ^ (ONES * '"')) | zeroBytes(word ^ (ONES * '\\'));
            if (found != 0) {
                return at + Long.numberOfTrailingZeros(found) / Byte.SIZE;
            }
        }
        while (at < to && bytes[at] != '"' && bytes[at] != '\\') {
            at++;
        }
        return at;
    }

    /** Sets the high bit of the first zero byte, and of none before it. */
    private static long zeroBytes(long word) {
        return (word - ONES) & ~word & HIGH_BITS;
    }

    /** Whether every byte is ASCII from the space upwards. */
    static boolean printable(byte[] bytes, int from, int to) {
        long odd = 0;
        int at = from;
        for (; at + Long.BYTES <= to; at += Long.BYTES) {
            long word = (long) WORDS.get(bytes, at);
            odd |= (word - ONES * ' ') | word;
        }
        for (; at < to; at++) {
            odd |= bytes[at] < ' ' ? HIGH_BITS : 0;
        }
        return (odd & HIGH_BITS) == 0;
    }

    /** Shippers pass on whatever bytes a user wrote. One that is not UTF-8 becomes U+FFFD, as it does in a file. */
    static String text(byte[] bytes, int from, int to) {
        return new String(bytes, from, to - from, StandardCharsets.UTF_8);
    }

    /** A stray byte does not make a line binary; a NUL does, and so does one byte in eight that is no text. */
    static boolean binary(byte[] bytes, int from, int to) {
        String text = text(bytes, from, to);
        long strays = text.chars().filter(c -> c == REPLACEMENT || isControl(c)).count();
        return text.indexOf(0) >= 0 || strays * 8 > text.length();
    }

    static boolean holdsControl(byte[] bytes) {
        return IntStream.range(0, bytes.length).anyMatch(i -> isControl(bytes[i] & 0xFF));
    }

    /** Colours begin with an escape, so that is text. */
    private static boolean isControl(int c) {
        return c < ' ' && c != '\t' && c != '\n' && c != '\r' && c != 0x1B;
    }

    static boolean isSpace(byte b) {
        return b <= ' ' && (b == ' ' || b == '\n' || b == '\r' || b == '\t');
    }
}

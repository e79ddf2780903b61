package io.slurmcoroner.input.text;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;

/** Bytes that should be text. */
public final class Bytes {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private Bytes() {}

    /** Whether every byte is ASCII from the space upwards. */
    public static boolean printable(byte[] bytes, int from, int to) {
        long odd = 0;
        int at = from;
        // Eight at a time: a byte has its top bit set if it is no ASCII, or once a space is taken from one that is
        // below that.
        for (; at <= to - Long.BYTES; at += Long.BYTES) {
            long eight = (long) LONGS.get(bytes, at);
            odd |= eight | (eight - 0x2020202020202020L);
        }
        for (; at < to; at++) {
            odd |= (bytes[at] - ' ') >> 8;
        }
        return (odd & 0x8080808080808080L) == 0;
    }

    /** Users write whatever bytes they like into a log. One that is not UTF-8 becomes U+FFFD. */
    public static String text(byte[] bytes, int from, int to) {
        return new String(bytes, from, to - from, StandardCharsets.UTF_8);
    }

    /**
     * Whether this is to be refused as no text, so that a core dump or Slurm's saved state never passes for a log. A
     * run of NULs, as a crash or copytruncate leaves in a log, counts as one.
     */
    public static boolean isBinary(String text) {
        int strays = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            boolean control = c == 0 ? i > 0 && text.charAt(i - 1) != 0 : isControl(c);
            strays += control ? 25 : c == '\uFFFD' ? 8 : 0;
        }
        return strays > text.length();
    }

    /** Colours begin with an escape, and progress bars step back, so those are text. */
    public static boolean isControl(int c) {
        return c >= 0 && c < ' ' && "\t\n\r\f\b\u001b".indexOf(c) < 0;
    }
}

package io.slurmcoroner.input.envelope;

import java.nio.charset.StandardCharsets;

/** Says from a line's UTF-8 bytes whether it is worth parsing. It may pass noise, but never holds back what matters. */
@FunctionalInterface
public interface LineSieve {
    LineSieve EVERYTHING = (bytes, from, to) -> true;

    /** Judges the bytes from {@code from} up to, but not including, {@code to}. */
    boolean mayMatter(byte[] bytes, int from, int to);

    default boolean mayMatter(String line) {
        byte[] bytes = line.getBytes(StandardCharsets.UTF_8);
        return mayMatter(bytes, 0, bytes.length);
    }
}

package io.slurmcoroner.input.parse;

import io.slurmcoroner.input.envelope.LineSieve;
import io.slurmcoroner.input.facts.Kind;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Rejects noise on raw bytes, before any JSON or String is built.
 *
 * <p>Every kept shape has a keyword of at least 7 bytes. Wherever it lies, one of its first four 4-byte pieces then
 * begins at a multiple of 4, so the search looks up one int for every 4 bytes, however many keywords there are.
 */
public final class Sieve {
    private static final int STRIDE = Integer.BYTES;
    static final int MIN_KEYWORD = 2 * STRIDE - 1;
    private static final int TABLE_BITS = 13;
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final @Nullable Piece[] TABLE = table(keywords());

    /** Four bytes of a keyword, {@code shift} bytes from its start. */
    private static final class Piece {
        final int value;
        final int shift;
        final byte[] keyword;
        final @Nullable Piece next;

        Piece(int value, int shift, byte[] keyword, @Nullable Piece next) {
            this.value = value;
            this.shift = shift;
            this.keyword = keyword;
            this.next = next;
        }
    }

    private Sieve() {}

    /** False only if no line that gives a fact can be in these UTF-8 bytes, bare or wrapped in JSON or syslog. */
    public static boolean mayMatter(byte[] bytes, int from, int to) {
        return finds(TABLE, bytes, from, to);
    }

    /** One that looks for these keywords too, at the same cost. */
    static LineSieve with(Collection<String> more) {
        Set<String> keywords = keywords();
        keywords.addAll(more);
        @Nullable Piece[] table = table(keywords);
        return (bytes, from, to) -> finds(table, bytes, from, to);
    }

    private static boolean finds(@Nullable Piece[] table, byte[] bytes, int from, int to) {
        for (int at = from; at <= to - STRIDE; at += STRIDE) {
            int value = (int) INTS.get(bytes, at);
            for (Piece piece = table[slot(value)]; piece != null; piece = piece.next) {
                if (piece.value == value && holds(bytes, at - piece.shift, piece.keyword, from, to)) {
                    return true;
                }
            }
        }
        return false;
    }

    public static boolean mayMatter(String line) {
        byte[] bytes = line.getBytes(StandardCharsets.UTF_8);
        return mayMatter(bytes, 0, bytes.length);
    }

    private static boolean holds(byte[] bytes, int start, byte[] keyword, int from, int to) {
        int last = keyword.length - 1;
        return start >= from
                && start + last < to
                && bytes[start + last] == keyword[last]
                && matches(bytes, start, keyword);
    }

    /** For so few bytes a loop is faster than the JDK's vectorised comparison. */
    private static boolean matches(byte[] bytes, int start, byte[] keyword) {
        for (int i = 0; i < keyword.length; i++) {
            if (bytes[start + i] != keyword[i]) {
                return false;
            }
        }
        return true;
    }

    private static int slot(int value) {
        return (value * 0x9E3779B1) >>> (Integer.SIZE - TABLE_BITS);
    }

    private static Set<String> keywords() {
        Set<String> keywords = new LinkedHashSet<>(KernelLine.keywords());
        keywords.addAll(ProbeLine.KEYWORDS);
        keywords.addAll(ErrorLine.keywords());
        keywords.addAll(ClientLine.keywords());
        keywords.add(ScriptLine.KEYWORD);
        keywords.add(UserText.KEYWORD);
        for (List<Shape> shapes : List.of(NodeShapes.ALL, ControllerShapes.ALL)) {
            for (Shape shape : shapes) {
                if (shape.kind().subject() != Kind.Subject.NOTHING) {
                    for (String wording : shape.wordings()) {
                        keywords.add(shape.keyword(wording));
                    }
                }
            }
        }
        return keywords;
    }

    private static @Nullable Piece[] table(Set<String> keywords) {
        @Nullable Piece[] table = new Piece[1 << TABLE_BITS];
        for (String text : keywords) {
            byte[] keyword = text.getBytes(StandardCharsets.UTF_8);
            if (keyword.length < MIN_KEYWORD) {
                throw new IllegalStateException("a shape needs " + MIN_KEYWORD + " fixed characters, not: " + text);
            }
            for (int shift = 0; shift < STRIDE; shift++) {
                int value = (int) INTS.get(keyword, shift);
                table[slot(value)] = new Piece(value, shift, keyword, table[slot(value)]);
            }
        }
        return table;
    }
}

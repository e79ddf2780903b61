package io.slurmcoroner.input.envelope;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.stream.Stream;

/**
 * Proves a JSON record to be noise in one pass over its bytes, building nothing: it is well formed, it has a message,
 * and the sieve holds that message back. Sieving the whole record would be as quick, but a truncated record or one with
 * no message would then pass for noise. Whatever this cannot prove, Jackson reads in full.
 *
 * <p>It earns its place by speed alone. On the benchmark's debug mix, in a warm loop, decoding takes 0.6 µs a record
 * with it and 1.1 µs with Jackson for every record.
 */
final class NoiseCheck {
    private static final int UNSURE = -1;
    private static final int LONGEST_TOKEN = 256;
    private static final String ESCAPES = "\"\\/bfnrt";
    private static final String ESCAPED = "\"\\/\b\f\n\r\t";
    private static final byte[] TRUE = ascii("true");
    private static final byte[] FALSE = ascii("false");
    private static final byte[] NULL = ascii("null");

    /** The keys on the way to a message. */
    static final class KeyTree {
        private static final KeyTree OTHER = new KeyTree("", false, false, new KeyTree[0]);

        private final byte[] name;
        private final boolean batch;
        private final boolean message;
        private final KeyTree[] inner;

        private KeyTree(String name, boolean batch, boolean message, KeyTree[] inner) {
            this.name = name.getBytes(StandardCharsets.UTF_8);
            this.batch = batch;
            this.message = message;
            this.inner = inner;
        }

        private static KeyTree of(String name, FieldTree tree) {
            KeyTree[] inner = tree.branches().entrySet().stream()
                    .map(branch -> of(branch.getKey(), branch.getValue()))
                    .filter(key -> key.message || key.inner.length > 0)
                    .toArray(KeyTree[]::new);
            return new KeyTree(name, false, tree.isMessage(), inner);
        }

        /** The keys of a whole record. A batch is always read in full. */
        static KeyTree root(FieldTree tree) {
            Stream<KeyTree> batches =
                    JsonEnvelope.BATCH_KEYS.stream().map(name -> new KeyTree(name, true, false, new KeyTree[0]));
            return new KeyTree(
                    "",
                    false,
                    false,
                    Stream.concat(Arrays.stream(of("", tree).inner), batches).toArray(KeyTree[]::new));
        }

        private KeyTree find(byte[] bytes, int from, int to) {
            for (KeyTree key : inner) {
                if (key.name.length == to - from && Arrays.equals(key.name, 0, to - from, bytes, from, to)) {
                    return key;
                }
            }
            return OTHER;
        }
    }

    private final byte[] bytes;
    private final int end;
    private final LineSieve sieve;
    private boolean sawMessage;
    private boolean escaped;

    private NoiseCheck(byte[] bytes, int end, LineSieve sieve) {
        this.bytes = bytes;
        this.end = end;
        this.sieve = sieve;
    }

    static boolean proves(byte[] bytes, int from, int to, KeyTree root, LineSieve sieve) {
        NoiseCheck check = new NoiseCheck(bytes, to, sieve);
        return check.object(from, root, 1) == to && check.sawMessage;
    }

    // Each of these takes the index of its first byte, and returns the index after its last or UNSURE.

    private int object(int start, KeyTree keys, int depth) {
        int at = skipSpace(start + 1);
        if (peek(at) == '}') {
            return at + 1;
        }
        while (peek(at) == '"') {
            int close = Bytes.quoteOrBackslash(bytes, at + 1, end);
            int colon = skipSpace(close + 1);
            if (peek(close) != '"' || close - at > LONGEST_TOKEN || peek(colon) != ':') {
                return UNSURE;
            }
            at = skipSpace(value(skipSpace(colon + 1), keys.find(bytes, at + 1, close), depth));
            if (peek(at) != ',') {
                return peek(at) == '}' ? at + 1 : UNSURE;
            }
            at = skipSpace(at + 1);
        }
        return UNSURE;
    }

    private int array(int start, int depth) {
        int at = skipSpace(start + 1);
        if (peek(at) == ']') {
            return at + 1;
        }
        while (true) {
            at = skipSpace(value(at, KeyTree.OTHER, depth));
            if (peek(at) != ',') {
                return peek(at) == ']' ? at + 1 : UNSURE;
            }
            at = skipSpace(at + 1);
        }
    }

    private int value(int at, KeyTree key, int depth) {
        return switch (peek(at)) {
            case '"' -> key.message ? message(at) : string(at);
            case '{' -> depth < EnvelopeLimits.JSON_DEPTH ? object(at, key, depth + 1) : UNSURE;
            // The journal gives a message that is not UTF-8 as an array of bytes.
            case '[' -> depth < EnvelopeLimits.JSON_DEPTH && !key.message && !key.batch ? array(at, depth + 1) : UNSURE;
            case 't' -> word(at, TRUE);
            case 'f' -> word(at, FALSE);
            case 'n' -> word(at, NULL);
            default -> number(at);
        };
    }

    private int message(int start) {
        escaped = false;
        int after = string(start);
        if (after == UNSURE || after - start > EnvelopeLimits.LINE_CHARS || !Bytes.printable(bytes, start, after)) {
            return UNSURE;
        }
        sawMessage = true;
        boolean mayMatter =
                escaped ? mayMatterUnescaped(start + 1, after - 1) : sieve.mayMatter(bytes, start + 1, after - 1);
        return mayMatter ? UNSURE : after;
    }

    /** rsyslog escapes every slash, and Go's shippers escape angle brackets, so escapes are common in noise. */
    private boolean mayMatterUnescaped(int from, int to) {
        byte[] plain = new byte[to - from];
        int length = 0;
        for (int at = from; at < to; at++) {
            int c = bytes[at];
            if (c == '\\' && bytes[++at] == 'u') {
                c = hex(at + 1);
                at += 4;
            } else if (c == '\\') {
                c = ESCAPED.charAt(ESCAPES.indexOf(bytes[at]));
            }
            if (c > Byte.MAX_VALUE) {
                return true;
            }
            plain[length++] = (byte) c;
        }
        return sieve.mayMatter(plain, 0, length);
    }

    private int string(int start) {
        int at = Bytes.quoteOrBackslash(bytes, start + 1, end);
        while (peek(at) == '\\') {
            escaped = true;
            boolean unicode = peek(at + 1) == 'u';
            if (unicode ? hex(at + 2) < 0 : ESCAPES.indexOf(peek(at + 1)) < 0) {
                return UNSURE;
            }
            at = Bytes.quoteOrBackslash(bytes, at + (unicode ? 6 : 2), end);
        }
        return peek(at) == '"' ? at + 1 : UNSURE;
    }

    private int hex(int from) {
        int value = 0;
        for (int at = from; at < from + 4; at++) {
            if (!HexFormat.isHexDigit(peek(at))) {
                return UNSURE;
            }
            value = value * 16 + HexFormat.fromHexDigit(peek(at));
        }
        return value;
    }

    private int number(int start) {
        int at = peek(start) == '-' ? start + 1 : start;
        at = peek(at) == '0' ? at + 1 : digits(at);
        if (peek(at) == '.') {
            at = digits(at + 1);
        }
        if (peek(at) == 'e' || peek(at) == 'E') {
            at = digits(peek(at + 1) == '-' || peek(at + 1) == '+' ? at + 2 : at + 1);
        }
        return at - start > LONGEST_TOKEN ? UNSURE : at;
    }

    private int digits(int start) {
        int at = start;
        while (peek(at) >= '0' && peek(at) <= '9') {
            at++;
        }
        return at == start ? UNSURE : at;
    }

    private int word(int at, byte[] word) {
        int after = at + word.length;
        return after <= end && Arrays.equals(word, 0, word.length, bytes, at, after) ? after : UNSURE;
    }

    private int skipSpace(int start) {
        int at = start;
        while (Bytes.isSpace(peek(at))) {
            at++;
        }
        return at;
    }

    /** Zero, which no rule accepts, at UNSURE and past the end. */
    private byte peek(int at) {
        return at >= 0 && at < end ? bytes[at] : 0;
    }

    private static byte[] ascii(String text) {
        return text.getBytes(StandardCharsets.US_ASCII);
    }
}

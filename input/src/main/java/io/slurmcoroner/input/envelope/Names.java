package io.slurmcoroner.input.envelope;

import java.util.regex.Pattern;

/** Checks the names that end up in keys, ids and commands. */
public final class Names {
    private static final Pattern GENERATED = Pattern.compile("[0-9a-fA-F-]{16,}|\\d+|null");

    private Names() {}

    public static boolean isCluster(String text) {
        return plain(text, EnvelopeLimits.CLUSTER_CHARS, "._-");
    }

    /** A name or an address, and nothing that a command could take for an option. */
    public static boolean isHost(String text) {
        return plain(text, EnvelopeLimits.HOST_CHARS, "._-:") && text.charAt(0) != '-' && text.charAt(0) != '.';
    }

    /** Keys are also counters, hashes and UUIDs, which would make a host of every line. */
    static boolean looksLikeHost(String key) {
        return isHost(key) && !GENERATED.matcher(key).matches();
    }

    /** The value of a run of digits, or -1. */
    static long number(String text) {
        if (text.isEmpty() || text.length() > 18) {
            return -1;
        }
        long value = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < '0' || c > '9') {
                return -1;
            }
            value = value * 10 + (c - '0');
        }
        return value;
    }

    private static boolean plain(String text, int longest, String marks) {
        if (text.isEmpty() || text.length() > longest) {
            return false;
        }
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (!((c >= 'a' && c <= 'z')
                    || (c >= 'A' && c <= 'Z')
                    || (c >= '0' && c <= '9')
                    || marks.indexOf(c) >= 0)) {
                return false;
            }
        }
        return true;
    }
}

package io.slurmcoroner.connectors.poll;

import java.util.Locale;

/** Why a poll, or a part of one, was not made. The message names the cause and the way out. */
public final class PollTrouble extends Exception {
    private static final long serialVersionUID = 1;

    /** The label of the metric. */
    enum Kind {
        MISSING,
        SLOW,
        FAILED,
        DENIED,
        UNREADABLE,
        KAFKA;

        String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private final Kind kind;

    PollTrouble(Kind kind, String message) {
        super(message);
        this.kind = kind;
    }

    Kind kind() {
        return kind;
    }

    String reason() {
        return String.valueOf(getMessage());
    }
}

package io.slurmcoroner.input.facts;

import org.jspecify.annotations.Nullable;

/**
 * The meaning of a line. {@link Kind} says which fields are filled.
 *
 * @param step {@code batch}, {@code extern}, {@code interactive} or a number; never a sentinel
 * @param nodes one name or a host list that {@link HostList} can expand
 * @param saidAt the time after {@code AT} in a {@code ***} line, in epoch milliseconds
 */
public record Message(
        Kind kind,
        @Nullable JobId job,
        @Nullable String step,
        @Nullable String nodes,
        @Nullable String target,
        @Nullable Long uid,
        @Nullable Long number,
        @Nullable String text,
        @Nullable Long saidAt,
        @Nullable Details details) {
    public static final String BATCH = "batch";
    public static final String EXTERN = "extern";

    public static Message of(Kind kind, @Nullable JobId job, @Nullable String text) {
        return new Message(kind, job, null, null, null, null, null, text, null, null);
    }

    public Message about(JobId other) {
        return new Message(kind, other, step, nodes, target, uid, number, text, saidAt, details);
    }

    public boolean numberIs(long value) {
        return number != null && number == value;
    }
}

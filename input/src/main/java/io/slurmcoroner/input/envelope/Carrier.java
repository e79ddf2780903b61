package io.slurmcoroner.input.envelope;

import org.jspecify.annotations.Nullable;

/** What a Kafka record has besides its value. The key and the headers are read only for lines that may matter. */
@SuppressWarnings("ArrayRecordComponent") // A copy or a wrapper would cost every noise record.
public record Carrier(String topic, byte @Nullable [] key, Headers headers) {
    /** A record's headers. */
    @FunctionalInterface
    public interface Headers {
        /** The value of the last header with this name. */
        byte @Nullable [] last(String name);
    }

    /** A record with no key and no headers. */
    public static Carrier of(String topic) {
        return new Carrier(topic, null, name -> null);
    }
}

package io.slurmcoroner.input.facts;

/** How far a line's time can be trusted. */
public enum Timing {
    /** Its own, or its syslog or envelope time. */
    EXACT,
    /** Its own, but in the hour that repeats when the clocks go back, so it may be an hour off. */
    REPEATED_HOUR,
    /** Its {@code AT} time, that of a line near it, or that of its Kafka record. */
    APPROXIMATE,
    /** Its file has no times. The value is the line's byte offset, which keeps the order and is never shown. */
    ORDER_ONLY
}

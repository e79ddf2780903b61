package io.slurmcoroner.respond.output;

import java.time.Duration;

/**
 * The timing of alerts.
 *
 * @param expiry how long an alert lives unless it is sent again: the longest stop that resolves nothing
 */
public record AlertTiming(Duration resend, Duration expiry) {}

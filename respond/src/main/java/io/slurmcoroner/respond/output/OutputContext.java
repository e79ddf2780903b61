package io.slurmcoroner.respond.output;

import io.micrometer.core.instrument.MeterRegistry;
import io.slurmcoroner.respond.decide.Receipt;
import java.time.Clock;
import java.time.Duration;
import java.util.function.Consumer;

/**
 * What every output needs.
 *
 * @param timeout the limit for one request
 */
public record OutputContext(
        PageText text, Duration timeout, Clock clock, MeterRegistry meters, Consumer<Receipt> receipts) {}

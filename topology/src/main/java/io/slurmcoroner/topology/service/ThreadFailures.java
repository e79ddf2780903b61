package io.slurmcoroner.topology.service;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.slurmcoroner.input.Failure;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sorts the errors that end a stream thread into those that pass with an outage of Kafka, and those that stay. */
final class ThreadFailures implements StreamsUncaughtExceptionHandler {
    private static final Logger LOG = LoggerFactory.getLogger(ThreadFailures.class);

    private final AtomicReference<Throwable> fatal = new AtomicReference<>();
    private final BooleanSupplier kafkaAnswers;
    private final Counter restarts;

    ThreadFailures(BooleanSupplier kafkaAnswers, MeterRegistry meters) {
        this.kafkaAnswers = kafkaAnswers;
        restarts = Counter.builder("coroner.thread.restarts")
                .description("Stream threads that gave up waiting for Kafka and were replaced")
                .register(meters);
    }

    @Override
    public StreamThreadExceptionResponse handle(Throwable error) {
        boolean outage = isFrom(error, RetriableException.class) || !kafkaAnswers.getAsBoolean();
        if (outage && !isDenial(error)) {
            LOG.warn("A thread gave up waiting for Kafka, and a new one takes over: {}", Failure.rootMessage(error));
            restarts.increment();
            return StreamThreadExceptionResponse.REPLACE_THREAD;
        }
        // A new thread would meet the same fault again; a supervisor backs off, and tells somebody.
        fatal.compareAndSet(null, error);
        return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
    }

    Optional<Failure> fatal() {
        return Optional.ofNullable(fatal.get())
                .map(error -> Failure.of(
                        "the topology stopped: " + Failure.rootMessage(error)
                                + (isDenial(error) ? "; check --command-config, and the ACLs in docs/security.md" : ""),
                        error));
    }

    private static boolean isDenial(Throwable error) {
        return isFrom(error, AuthenticationException.class) || isFrom(error, AuthorizationException.class);
    }

    private static boolean isFrom(Throwable error, Class<? extends Throwable> cause) {
        return Stream.iterate(error, Objects::nonNull, Throwable::getCause).anyMatch(cause::isInstance);
    }
}

package io.slurmcoroner.respond;

import io.micrometer.core.instrument.MeterRegistry;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.kafka.TopicSetup;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.respond.decide.Feed;
import io.slurmcoroner.respond.decide.ResponsePolicy;
import io.slurmcoroner.respond.state.AuditRecord;
import io.slurmcoroner.respond.store.LeaderElection;
import io.slurmcoroner.respond.store.ResponderTopics;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InterruptException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Subscribes to incidents, pages and runs commands. Of several with one name, one is in charge and the rest wait. */
public final class Responder {
    private static final Logger LOG = LoggerFactory.getLogger(Responder.class);
    private static final Duration TICK = Duration.ofMillis(500);

    private final ResponderTopics topics;
    private final ResponsePolicy policy;
    private final Feed feed;
    private final Outputs outputs;
    private final Clock clock;
    private final ResponderMeters meters;
    private final Consumer<AuditRecord> audits;
    private volatile Instant progressAt = Instant.EPOCH;

    /** Each record of the audit also goes to {@code audits}, once it is stored. */
    public Responder(
            ResponderTopics topics,
            ResponsePolicy policy,
            Feed feed,
            Outputs outputs,
            Clock clock,
            MeterRegistry registry,
            Consumer<AuditRecord> audits) {
        this.topics = topics;
        this.policy = policy;
        this.feed = feed;
        this.outputs = outputs;
        this.clock = clock;
        this.meters = new ResponderMeters(registry, policy.actions());
        this.audits = audits;
    }

    /** When it last was up to date with the incidents, or standing by. */
    public Instant progressAt() {
        return progressAt;
    }

    /** Runs until asked to stop. It waits for Kafka and its topics to come up, and outlasts a broker's restart. */
    public void run(BooleanSupplier stop) {
        Kafka kafka = topics.kafka();
        List<TopicSetup.Wanted> own = new ArrayList<>(topics.wanted());
        own.add(TopicSetup.deadLetters(kafka.topics()));
        if (!TopicSetup.await(kafka, own, stop)
                || !kafka.await(stop, kafka.topics().incidents())) {
            return;
        }
        try (LeaderElection election = new LeaderElection(topics)) {
            LOG.info("Standing by until the group {} puts this responder in charge", topics.name());
            while (!stop.getAsBoolean()) {
                try {
                    OptionalInt grant = election.poll(TICK);
                    if (grant.isPresent()) {
                        lead(election, grant, stop);
                    } else {
                        progressAt = clock.instant();
                    }
                } catch (InterruptException e) {
                    LOG.debug("Interrupted, which asks for a stop", e);
                } catch (KafkaException e) {
                    failIfDenied(e);
                    LOG.warn("Starting over from the stored state, as Kafka failed: {}", e.getMessage());
                }
            }
        }
    }

    private void lead(LeaderElection election, OptionalInt grant, BooleanSupplier stop) {
        try (LeaderSession session = new LeaderSession(topics, policy, feed, outputs, clock, meters, audits)) {
            LOG.info("In charge");
            do {
                session.tick();
                progressAt = clock.instant();
                if (!election.poll(TICK).equals(grant)) {
                    LOG.info("No longer in charge");
                    break;
                }
            } while (!stop.getAsBoolean());
            session.finish();
        }
    }

    private void failIfDenied(KafkaException error) {
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
            if (cause instanceof AuthenticationException || cause instanceof AuthorizationException) {
                throw Failure.of(
                        "Kafka turned the responder down (" + cause.getMessage()
                                + "); docs/security.md lists the access that it needs",
                        error);
            }
        }
    }
}

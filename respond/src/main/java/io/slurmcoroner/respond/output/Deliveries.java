package io.slurmcoroner.respond.output;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.slurmcoroner.connectors.http.Backoff;
import io.slurmcoroner.connectors.http.Endpoint;
import io.slurmcoroner.connectors.http.Http;
import io.slurmcoroner.connectors.http.ServerException;
import io.slurmcoroner.respond.state.EnumNames;
import java.net.URI;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Calls to one output: how each went, the count of that, and when to try again. A message that is turned away waits by
 * itself, so it holds up no other. The whole output rests only if it gives no answer, or asks for a pause.
 */
final class Deliveries {
    private static final Logger LOG = LoggerFactory.getLogger(Deliveries.class);

    /** Rejected is final: the same request would be turned down again. */
    enum DeliveryOutcome {
        DELIVERED,
        FAILED,
        REJECTED
    }

    /** One or more requests, and the answer that decides. */
    interface HttpCall {
        Http.Reply make(Http http) throws ServerException;
    }

    /** The pause after failures in a row, and the reason for the last. */
    private static final class Pause {
        private final Backoff backoff = new Backoff(Duration.ofSeconds(1), Duration.ofSeconds(60));
        private long endsAt = System.nanoTime();
        private int failures;
        private String why = "";

        void begin(String reason, Duration asked) {
            endsAt = System.nanoTime() + backoff.next(asked).toNanos();
            failures++;
            why = reason;
        }

        boolean lasts() {
            return System.nanoTime() - endsAt < 0;
        }
    }

    private final String output;
    private final Endpoint endpoint;
    private final Http http;
    private final MeterRegistry meters;
    private final Map<String, Pause> messages = new HashMap<>();
    private Pause whole = new Pause();

    /** A webhook's path is a secret, so only the host is ever logged. */
    Deliveries(String output, URI address, Duration timeout, MeterRegistry meters) {
        this.output = output;
        this.meters = meters;
        endpoint = Endpoint.ofSecretUrl("respond." + output, address);
        http = new Http(endpoint, timeout);
        Arrays.stream(DeliveryOutcome.values()).forEach(outcome -> count(outcome, 0));
    }

    boolean resting(String message) {
        Pause own = messages.get(message);
        return whole.lasts() || (own != null && own.lasts());
    }

    int failures(String message) {
        Pause own = messages.get(message);
        return own == null ? 0 : own.failures;
    }

    /** Why a message that is owed has not arrived, if anything has failed. */
    Optional<String> problem(String message) {
        return Optional.of(messages.getOrDefault(message, whole))
                .filter(pause -> pause.failures > 0)
                .map(pause -> pause.why);
    }

    /** Forgets the failures of all other messages. */
    void keepOnly(Set<String> owed) {
        messages.keySet().retainAll(owed);
    }

    /** Makes one call that carries these messages. */
    DeliveryOutcome send(String what, List<String> carried, HttpCall call) {
        Http.Reply reply;
        try {
            reply = call.make(http);
        } catch (ServerException e) {
            whole.begin(e.getMessage(), Duration.ZERO);
            return failed(what, carried, e.getMessage());
        }
        int status = reply.status();
        String answer = endpoint + " answered HTTP " + status;
        if (status == 429 || (!reply.ok() && !reply.retryAfter().isZero())) {
            whole.begin(answer, reply.retryAfter());
            return failed(what, carried, answer);
        }
        whole = new Pause();
        if (reply.ok()) {
            carried.forEach(messages::remove);
            return count(DeliveryOutcome.DELIVERED, 1);
        }
        // Only these blame the message. A wrong address or password can be put right, and then the page should arrive.
        if (carried.size() == 1 && (status == 400 || status == 413 || status == 422)) {
            pause(carried.get(0), answer + ", which is final");
            LOG.error("The {} at {} rejected {} with HTTP {}", output, endpoint, what, status);
            return count(DeliveryOutcome.REJECTED, 1);
        }
        return failed(what, carried, answer);
    }

    private DeliveryOutcome failed(String what, List<String> carried, String why) {
        carried.forEach(message -> pause(message, why));
        LOG.warn("The {} did not get {}: {}. It is tried again within a minute", output, what, why);
        return count(DeliveryOutcome.FAILED, 1);
    }

    private void pause(String message, String why) {
        messages.computeIfAbsent(message, unused -> new Pause()).begin(why, Duration.ZERO);
    }

    private DeliveryOutcome count(DeliveryOutcome outcome, int times) {
        Counter.builder("coroner.respond.deliveries")
                .description("Attempts to deliver pages")
                .tags("output", output, "outcome", EnumNames.of(outcome))
                .register(meters)
                .increment(times);
        return outcome;
    }
}

package io.slurmcoroner.respond.output;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.slurmcoroner.connectors.http.Backoff;
import io.slurmcoroner.connectors.http.Endpoint;
import io.slurmcoroner.connectors.http.Http;
import io.slurmcoroner.connectors.http.ServerException;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.respond.state.EnumNames;
import java.net.URI;
import java.time.Duration;
import java.util.Arrays;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Calls to one output: how each went, the count of that, and when to try again after a failure. */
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

    private final String output;
    private final Endpoint endpoint;
    private final Http http;
    private final MeterRegistry meters;
    private final Backoff backoff = new Backoff(Duration.ofSeconds(1), Duration.ofSeconds(60));
    private long retryAt = System.nanoTime();

    /** A webhook's path is a secret, so only the host is ever logged. */
    Deliveries(String output, URI address, Duration timeout, MeterRegistry meters) {
        this.output = output;
        this.meters = meters;
        endpoint = Endpoint.ofSecretUrl("respond." + output, address);
        http = new Http(endpoint, timeout);
        Arrays.stream(DeliveryOutcome.values()).forEach(outcome -> count(outcome, 0));
    }

    /** Whether the pause after the last failure still lasts. */
    boolean resting() {
        return System.nanoTime() - retryAt < 0;
    }

    DeliveryOutcome send(String what, HttpCall call) {
        Http.Reply reply;
        try {
            reply = call.make(http);
        } catch (ServerException e) {
            return failed(what, e.getMessage(), Duration.ZERO);
        }
        int status = reply.status();
        if (reply.ok()) {
            backoff.reset();
            return count(DeliveryOutcome.DELIVERED, 1);
        }
        // Only these blame the message. A wrong address or password can be put right, and then the page should arrive.
        if (status == 400 || status == 413 || status == 422) {
            LOG.error("The {} at {} rejected {} with HTTP {}", output, endpoint, what, status);
            return count(DeliveryOutcome.REJECTED, 1);
        }
        return failed(what, endpoint + " answered HTTP " + status, reply.retryAfter());
    }

    private DeliveryOutcome failed(String what, String why, Duration asked) {
        Duration pause = backoff.next(asked);
        retryAt = System.nanoTime() + pause.toNanos();
        LOG.warn("The {} did not get {}: {}. Next try in {}", output, what, why, Text.duration(pause.toMillis()));
        return count(DeliveryOutcome.FAILED, 1);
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

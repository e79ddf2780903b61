package io.slurmcoroner.respond;

import io.micrometer.core.instrument.MeterRegistry;
import io.slurmcoroner.respond.decide.Receipt;
import io.slurmcoroner.respond.output.AlertTiming;
import io.slurmcoroner.respond.output.Alertmanager;
import io.slurmcoroner.respond.output.OutputContext;
import io.slurmcoroner.respond.output.OutputThread;
import io.slurmcoroner.respond.output.PageOutput;
import io.slurmcoroner.respond.output.PageText;
import io.slurmcoroner.respond.output.SiteCommand;
import io.slurmcoroner.respond.output.Webhook;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Where pages go, and what is run.
 *
 * @param commands by action
 */
public record Outputs(
        List<URI> alertmanagers,
        AlertTiming alertTiming,
        Optional<URI> webhook,
        Webhook.BodyFormat webhookFormat,
        Duration httpTimeout,
        PageText text,
        Map<String, SiteCommand> commands) {

    public boolean isEmpty() {
        return alertmanagers.isEmpty() && webhook.isEmpty() && commands.isEmpty();
    }

    List<OutputThread> start(String responder, Clock clock, MeterRegistry meters, Consumer<Receipt> receipts) {
        return open(responder, alertTiming, new OutputContext(text, httpTimeout, clock, meters, receipts)).stream()
                .map(OutputThread::new)
                .toList();
    }

    List<PageOutput> open(String responder, AlertTiming timing, OutputContext shared) {
        List<PageOutput> outputs = new ArrayList<>();
        alertmanagers.forEach(base -> outputs.add(new Alertmanager(base, shared, timing, responder)));
        webhook.ifPresent(address -> outputs.add(new Webhook(address, shared, webhookFormat)));
        return outputs;
    }

    /** The addresses may hold secrets. */
    @Override
    public String toString() {
        return "Outputs";
    }
}

package io.slurmcoroner.cli.respond;

import io.micrometer.core.instrument.MeterRegistry;
import io.slurmcoroner.cli.records.TopicRecords;
import io.slurmcoroner.cli.settings.RespondSettings;
import io.slurmcoroner.cli.settings.Settings;
import io.slurmcoroner.connectors.follow.FeedWatch;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.respond.Outputs;
import io.slurmcoroner.respond.Responder;
import io.slurmcoroner.respond.WatchedFeed;
import io.slurmcoroner.respond.decide.Feed;
import io.slurmcoroner.respond.decide.ResponsePolicy;
import io.slurmcoroner.respond.store.ResponderTopics;
import io.slurmcoroner.views.text.Notices;
import java.io.PrintWriter;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The responder as the settings describe it, for {@code respond} and {@code run --local}. */
public final class Responding {
    private final Settings settings;
    private final Outputs outputs;
    private final ResponsePolicy policy;
    private final ResponderTopics topics;
    private final PrintWriter out;
    private final PrintWriter err;
    private volatile @Nullable Responder responder;

    /** Checks the settings, and reaches nothing yet. */
    public Responding(Settings settings, PrintWriter out, PrintWriter err) {
        this.settings = settings;
        this.out = out;
        this.err = err;
        outputs = RespondSettings.outputs(settings);
        policy = RespondSettings.policy(settings);
        topics = RespondSettings.topics(settings);
        if (policy.limits().dryRun() && !policy.actions().isEmpty()) {
            Notices.print(err, "this is a dry run: commands are recorded but not run until respond.dry-run = false");
        }
    }

    public boolean hasDestination() {
        return !outputs.isEmpty();
    }

    /** Without the addresses, which can hold a password. */
    public String destinations() {
        List<String> names = new ArrayList<>();
        if (!outputs.alertmanagers().isEmpty()) {
            names.add("Alertmanager");
        }
        outputs.webhook().ifPresent(address -> names.add("the webhook"));
        return names.isEmpty()
                ? "to nobody; set respond.webhook or respond.alertmanager"
                : "to " + String.join(" and ", names);
    }

    Kafka kafka() {
        return topics.kafka();
    }

    /** Returns when it is stopped. */
    public void run(MeterRegistry meters, BooleanSupplier stop) {
        try (FeedWatch watch = TopicRecords.of(settings, err).watch().start()) {
            Feed feed = new WatchedFeed(watch::state, Instant.now());
            Responder started = new Responder(topics, policy, feed, outputs, Clock.systemUTC(), meters, record -> {
                out.println(AuditText.line(record));
                out.flush();
            });
            responder = started;
            started.run(stop);
        }
    }

    /** What keeps it from its work. */
    public Optional<String> obstacle() {
        Responder now = responder;
        return now == null || now.progressAt().isBefore(Instant.now().minusSeconds(60))
                ? Optional.of("neither up to date with the incidents nor standing by")
                : Optional.empty();
    }
}

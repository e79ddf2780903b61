package io.slurmcoroner.cli.records;

import io.slurmcoroner.cli.settings.InputSettings;
import io.slurmcoroner.cli.settings.KafkaSettings;
import io.slurmcoroner.cli.settings.RuleSettings;
import io.slurmcoroner.cli.settings.Settings;
import io.slurmcoroner.cli.settings.ViewSettings;
import io.slurmcoroner.connectors.follow.FeedWatch;
import io.slurmcoroner.connectors.follow.LogArrivals;
import io.slurmcoroner.connectors.follow.ResultTopic;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.lookup.Listed;
import io.slurmcoroner.connectors.lookup.Lookup;
import io.slurmcoroner.connectors.lookup.LookupTerms;
import io.slurmcoroner.engine.feed.FeedState;
import io.slurmcoroner.engine.why.AskedJob;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.respond.store.ResponderNotices;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.KillRecord;
import io.slurmcoroner.schemas.RefusedCancel;
import io.slurmcoroner.views.model.Coverage;
import io.slurmcoroner.views.model.IncidentStore;
import io.slurmcoroner.views.model.JobLookup;
import io.slurmcoroner.views.model.ReadModel;
import io.slurmcoroner.views.model.TopicSource;
import io.slurmcoroner.views.text.Notices;
import java.io.PrintWriter;
import java.io.Writer;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The service's topics as the settings describe them. {@code --cluster} keeps to one cluster. */
public final class TopicRecords {
    private static final Duration STALL_AFTER = Duration.ofMinutes(2);

    private final Kafka kafka;
    private final Settings settings;
    private final Set<String> clusters;
    private final ResultTopic<Incident> incidents;
    private final ResultTopic<KillRecord> kills;
    private final ResultTopic<RefusedCancel> refusals;

    /** @param clusters the only ones that are wanted; empty for all */
    public TopicRecords(Kafka kafka, Settings settings, Set<String> clusters, PrintWriter err) {
        this.kafka = kafka;
        this.settings = settings;
        this.clusters = clusters;
        Consumer<String> notices = notice -> Notices.print(err, notice);
        incidents = new ResultTopic<>(kafka, kafka.topics().incidents(), Codec.INCIDENTS, clusters, notices);
        kills = new ResultTopic<>(kafka, kafka.topics().kills(), Codec.KILLS, clusters, notices);
        refusals = new ResultTopic<>(kafka, kafka.topics().refusals(), Codec.REFUSALS, clusters, notices);
    }

    public static TopicRecords of(Settings settings, PrintWriter err) {
        boolean oneCluster = settings.isFromOption(RuleSettings.CLUSTER);
        Set<String> clusters = oneCluster ? Set.of(settings.get(RuleSettings.CLUSTER)) : Set.of();
        return new TopicRecords(KafkaSettings.kafka(settings), settings, clusters, err);
    }

    /**
     * Makes sure that Kafka is there.
     *
     * @throws Failure if no broker answers
     */
    public TopicRecords reached() {
        kafka.reach();
        return this;
    }

    public ResultTopic<Incident> incidents() {
        return incidents;
    }

    public ResultTopic<KillRecord> kills() {
        return kills;
    }

    public ResultTopic<RefusedCancel> refusals() {
        return refusals;
    }

    public Lookup lookup(Listed listed) {
        return new Lookup(kafka, listed);
    }

    /** The wanted ones among the kill records that can bear on this job. */
    public List<KillRecord> killsOf(AskedJob job, Predicate<KillRecord> wanted) {
        String asked = LookupTerms.job(job.id());
        try (Lookup lookup = lookup(Listed.KILLS)) {
            List<KillRecord> own = kills.current(lookup, Set.of(asked), wanted);
            // The answer compares a slow clean-up with those of other jobs.
            return lookup.findsEverything() || own.stream().allMatch(kill -> kill.getCompletingSeconds() == null)
                    ? own
                    : kills.current(lookup, Set.of(asked, LookupTerms.SLOW_CLEAN_UP), wanted);
        }
    }

    /** A model of all incidents, and if asked of all kill records. */
    ReadModel readAll(boolean withKills) {
        ReadModel model = modelNow();
        incidents.read(model.incidents()::put, model.incidents()::remove);
        if (withKills) {
            kills.read(model.kills()::put, model.kills()::remove);
        }
        return model;
    }

    /** A model of the incidents under one of the {@link LookupTerms}, their storms, and the time that each cluster spans. */
    ReadModel readOnly(String term) {
        ReadModel model = modelNow();
        IncidentStore store = model.incidents();
        try (Lookup lookup = lookup(Listed.INCIDENTS)) {
            incidents.find(lookup, Set.of(term, LookupTerms.FIRST_AND_LAST), store::put, store::remove);
            Set<String> storms = store.goingOn().stream()
                    .map(Incident::getStormId)
                    .filter(id -> id != null && store.find(id).isEmpty())
                    .map(LookupTerms::incident)
                    .collect(Collectors.toSet());
            if (!storms.isEmpty() && !lookup.findsEverything()) {
                incidents.find(lookup, storms, store::put, store::remove);
            }
        }
        return model;
    }

    private ReadModel modelNow() {
        FeedState feed = feedNow();
        List<Coverage.Gap> notices = responderNotices();
        return model(() -> feed, () -> notices);
    }

    public FeedWatch watch() {
        LogArrivals arrivals = new LogArrivals(
                kafka, InputSettings.envelopeOptions(settings), settings.get(RuleSettings.CLUSTER), quietAfter());
        return new FeedWatch(kafka, settings.get(KafkaSettings.APPLICATION_ID), arrivals, STALL_AFTER);
    }

    /** What one look at Kafka, the service and the logs shows. */
    public FeedState feedNow() {
        try (FeedWatch watch = watch()) {
            return watch.check();
        }
    }

    /** The latches that are shut and the pages that have not arrived, as they stand now. */
    public List<Coverage.Gap> responderNotices() {
        return ResponderNotices.read(kafka, cluster -> clusters.isEmpty() || clusters.contains(cluster)).stream()
                .map(notice -> new Coverage.Gap(false, notice))
                .toList();
    }

    /** An empty model for these topics. */
    public ReadModel model(Supplier<FeedState> feed, Supplier<List<Coverage.Gap>> unread) {
        TopicSource source = new TopicSource(
                kafka.topics().prefix(),
                Clock.systemUTC(),
                feed,
                unread,
                () -> incidents.skipped() + kills.skipped() + refusals.skipped(),
                quietAfter(),
                clusters);
        return new ReadModel(source, ViewSettings.times(settings))
                .withJobs(new JobLookup(
                        wanted -> aside(feed).kills.current(wanted),
                        job -> wanted -> aside(feed).killsOf(job, wanted),
                        wanted -> aside(feed).refusals.current(wanted)));
    }

    /**
     * The same topics for a second reading, which must not count their unreadable records again.
     *
     * @throws Failure if the broker is known to be away, since a page must not wait for it
     */
    private TopicRecords aside(Supplier<FeedState> feed) {
        if (feed.get() instanceof FeedState.KafkaAway) {
            throw Failure.of("Kafka does not answer, so the job's records cannot be read.");
        }
        return new TopicRecords(kafka, settings, clusters, new PrintWriter(Writer.nullWriter()));
    }

    private Duration quietAfter() {
        return settings.get(ViewSettings.QUIET_AFTER);
    }
}

package io.slurmcoroner.cli.serve;

import io.slurmcoroner.cli.options.TimeOption;
import io.slurmcoroner.cli.records.TopicRecords;
import io.slurmcoroner.cli.settings.Credentials;
import io.slurmcoroner.cli.settings.Settings;
import io.slurmcoroner.cli.settings.ViewSettings;
import io.slurmcoroner.connectors.follow.FeedWatch;
import io.slurmcoroner.connectors.follow.TopicFollower;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.engine.feed.FeedState;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.KillRecord;
import io.slurmcoroner.views.live.LiveOptions;
import io.slurmcoroner.views.live.LiveServer;
import io.slurmcoroner.views.model.Coverage;
import io.slurmcoroner.views.model.ReadModel;
import io.slurmcoroner.views.text.Notices;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The live view of the topics: their readers, the watch on what feeds them, and the server. */
public final class LiveView implements AutoCloseable {
    private final FeedWatch watch;
    private final ReadModel model;
    private final LiveServer server;
    private final TopicFollower<Incident> incidents;
    private final TopicFollower<KillRecord> kills;

    /** It serves at once, and says on the page what it cannot read yet. */
    public LiveView(TopicRecords topics, Settings settings, PrintWriter err) {
        watch = topics.watch();
        List<Supplier<Optional<Coverage.Gap>>> unread = new CopyOnWriteArrayList<>();
        model = topics.model(
                watch::state,
                () -> unread.stream().flatMap(gap -> gap.get().stream()).toList());
        incidents = new TopicFollower<>(
                topics.incidents(), model.incidents()::put, model.incidents()::remove, model.incidents()::clear);
        kills = new TopicFollower<>(topics.kills(), model.kills()::put, model.kills()::remove, model.kills()::clear);
        unread.add(() -> watch.state() instanceof FeedState.Unchecked
                ? Optional.of(new Coverage.Gap(true, "Still asking Kafka whether the service is up to date."))
                : Optional.empty());
        unread.add(() -> incidents.problem().map(problem -> new Coverage.Gap(true, problem)));
        unread.add(() -> kills.problem().map(problem -> new Coverage.Gap(false, problem)));
        try {
            server = serve(model, settings, Credentials.viewToken(settings), err);
        } catch (Failure e) {
            closeReaders();
            throw e;
        }
        watch.start();
    }

    /**
     * For {@code run --embedded}. A port that nobody chose may belong to another instance, which is no reason to stop.
     *
     * @return null if it is switched off, or that port is taken
     */
    public static @Nullable LiveView beside(Kafka kafka, Settings settings, PrintWriter err) {
        if (settings.get(ViewSettings.LISTEN).isEmpty()) {
            return null;
        }
        try {
            return new LiveView(new TopicRecords(kafka, settings, Set.of(), err), settings, err);
        } catch (Failure e) {
            if (settings.isGiven(ViewSettings.LISTEN, "")) {
                throw e;
            }
            Notices.print(err, "going on without the live view: " + e.getMessage());
            return null;
        }
    }

    /**
     * Serves a model as it is, and prints the address.
     *
     * @param token null only where the model holds nothing private
     */
    public static LiveServer serve(ReadModel model, Settings settings, @Nullable String token, PrintWriter err) {
        LiveOptions options = new LiveOptions(
                settings.get(ViewSettings.LISTEN)
                        .orElseThrow(() -> settings.refusal(ViewSettings.LISTEN, "the live view needs a HOST:PORT")),
                settings.find(ViewSettings.HOSTS).orElse(Set.of()),
                token,
                (parameter, text) ->
                        TimeOption.parse(parameter, text, model.times().zone(), Instant.now()),
                LiveOptions.PATIENCE);
        LiveServer server = new LiveServer(model, options);
        err.println("Live view: " + server.link());
        err.flush();
        return server;
    }

    ReadModel model() {
        return model;
    }

    private void closeReaders() {
        incidents.close();
        kills.close();
        watch.close();
    }

    @Override
    public void close() {
        server.close();
        closeReaders();
    }
}

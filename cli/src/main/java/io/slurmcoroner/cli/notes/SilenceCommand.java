package io.slurmcoroner.cli.notes;

import io.slurmcoroner.cli.options.KafkaOptions;
import io.slurmcoroner.cli.options.SettingsOptions;
import io.slurmcoroner.cli.settings.Credentials;
import io.slurmcoroner.cli.settings.KafkaSettings;
import io.slurmcoroner.cli.settings.RuleSettings;
import io.slurmcoroner.cli.settings.Setting;
import io.slurmcoroner.cli.settings.Settings;
import io.slurmcoroner.cli.settings.ViewSettings;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.notes.ActiveSilence;
import io.slurmcoroner.connectors.notes.NoteTargets;
import io.slurmcoroner.connectors.notes.NoteTopic;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.notes.OperatorNote;
import io.slurmcoroner.input.notes.OperatorNote.Verb;
import io.slurmcoroner.input.notes.Silence;
import io.slurmcoroner.views.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code coroner silence}. */
@Command(
        name = "silence",
        description = {
            "Marks nodes' outages as planned for a time: they page nobody and run no command.",
            "What is still out for a fault at its end pages then. A hang always pages."
        })
public final class SilenceCommand implements Callable<Integer> {
    private static final Duration LONGEST = Duration.ofDays(366);

    @Mixin
    SettingsOptions shared;

    @Mixin
    KafkaOptions kafkaOptions;

    @Mixin
    NoteOptions options;

    @Parameters(index = "0", arity = "0..1", paramLabel = "HOSTLIST", description = "The nodes, such as 'cn[01-40]'.")
    @Nullable
    String hostlist;

    @Parameters(index = "1..*", paramLabel = "TEXT", description = "Why.")
    List<String> words = new ArrayList<>();

    @Option(names = "--for", paramLabel = "TIME", description = "Silence them from now for so long, such as 4h.")
    @Nullable
    String length;

    @Option(names = "--end", description = "End their silences now.")
    boolean end;

    @Option(names = "--list", description = "List the silences that last now: all, or those of the nodes.")
    boolean list;

    @Override
    public Integer call() {
        if (Stream.of(length != null, end, list).filter(asked -> asked).count() != 1 || (hostlist == null && !list)) {
            throw Failure.usage("give HOSTLIST --for 4h, HOSTLIST --end, or --list");
        }
        List<String> nodes = hostlist == null ? List.of() : nodes(hostlist);
        Duration duration = length == null ? null : duration(length);
        Settings settings = shared.settings();
        Kafka kafka = KafkaSettings.kafka(settings);
        kafka.reach();
        NoteTopic topic = new NoteTopic(kafka);
        if (duration != null) {
            begin(topic, settings, nodes, duration);
        } else if (end) {
            end(topic, active(topic, nodes));
        } else {
            List<ActiveSilence> active = active(topic, nodes);
            active.forEach(silence -> options.say(describe(silence, settings)));
            if (active.isEmpty()) {
                options.say("No silences.");
            }
        }
        return 0;
    }

    private void begin(NoteTopic topic, Settings settings, List<String> nodes, Duration duration) {
        String configured = Credentials.cluster(settings);
        Optional<String> named = Optional.of(configured)
                .filter(name -> options.cluster != null || !name.equals(RuleSettings.CLUSTER.fallback()));
        String cluster;
        try (NoteTargets known = new NoteTargets(topic.kafka(), options::warn)) {
            cluster = known.clusterOf(nodes, named, options::warn).orElse(configured);
        }
        Instant now = Instant.now();
        OperatorNote note =
                note(cluster, now, Verb.SILENCE, nodes, now.plus(duration).toEpochMilli());
        topic.write(note);
        ActiveSilence.of(List.of(note), now).forEach(silence -> options.say("Silenced " + describe(silence, settings)));
    }

    private void end(NoteTopic topic, List<ActiveSilence> active) {
        Set<String> clusters =
                active.stream().map(ActiveSilence::cluster).collect(Collectors.toCollection(TreeSet::new));
        if (active.isEmpty()) {
            throw Failure.of("no silence covers " + hostlist + "; `coroner silence --list` shows those that last");
        }
        if (clusters.size() > 1) {
            throw Failure.usage("these nodes are silenced in several clusters (" + String.join(", ", clusters)
                    + "); give --cluster");
        }
        List<String> nodes =
                active.stream().flatMap(silence -> silence.nodes().stream()).toList();
        // An end takes only what was set before it, perhaps on a machine whose clock is ahead.
        Instant newest =
                Instant.ofEpochMilli(active.get(active.size() - 1).window().from() + 1);
        Instant at = Collections.max(List.of(Instant.now(), newest));
        topic.write(note(active.get(0).cluster(), at, Verb.END_SILENCE, nodes, null));
        options.say("Ended the silence on " + HostList.fold(nodes) + " of "
                + active.get(0).cluster() + ".");
    }

    private OperatorNote note(String cluster, Instant at, Verb verb, List<String> nodes, @Nullable Long until) {
        return new OperatorNote(
                cluster,
                at.toEpochMilli(),
                options.by,
                verb,
                NoteOptions.text(words),
                null,
                null,
                HostList.fold(nodes),
                until);
    }

    /** Cut down to these nodes, if there are any. */
    private List<ActiveSilence> active(NoteTopic topic, List<String> nodes) {
        Set<String> asked = Set.copyOf(nodes);
        return ActiveSilence.of(topic.read(options::warn), Instant.now()).stream()
                .filter(silence -> options.cluster == null || options.cluster.equalsIgnoreCase(silence.cluster()))
                .map(silence -> asked.isEmpty() ? silence : silence.on(asked))
                .filter(silence -> !silence.nodes().isEmpty())
                .toList();
    }

    private static String describe(ActiveSilence silence, Settings settings) {
        Times times = ViewSettings.times(settings);
        Silence window = silence.window();
        return HostList.fold(silence.nodes()) + " of " + silence.cluster()
                + " from " + times.minuteWithZone(Instant.ofEpochMilli(window.from()))
                + " until " + times.minuteWithZone(Instant.ofEpochMilli(window.until()))
                + ", by " + window.by() + (window.text() == null ? "" : ": " + window.text());
    }

    private List<String> nodes(String text) {
        if (text.equalsIgnoreCase("ALL")) {
            throw Failure.usage(
                    "only Slurm knows what ALL is; give \"$(sinfo -h -o %N)\", or make a MAINT reservation");
        }
        try {
            return HostList.expand(text.strip());
        } catch (IllegalArgumentException e) {
            throw Failure.usage(String.valueOf(e.getMessage()));
        }
    }

    private static Duration duration(String text) {
        try {
            if (text.strip().matches("[\\d.]+")) {
                throw new IllegalArgumentException("add a unit, such as " + text.strip() + "h");
            }
            Duration duration = Setting.positiveDuration(text.strip());
            if (duration.compareTo(LONGEST) > 0) {
                throw new IllegalArgumentException(
                        "a silence lasts a year at most; `coroner close` is for a retired node");
            }
            return duration;
        } catch (IllegalArgumentException e) {
            throw Failure.usage("bad value for --for (\"" + text + "\"): " + e.getMessage());
        }
    }
}

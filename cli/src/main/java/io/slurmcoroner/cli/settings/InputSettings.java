package io.slurmcoroner.cli.settings;

import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.input.envelope.EnvelopeOptions;
import io.slurmcoroner.input.files.ReadOptions;
import io.slurmcoroner.input.files.TimeSurvey;
import io.slurmcoroner.input.parse.ParseOptions;
import io.slurmcoroner.input.summary.LogZone;
import io.slurmcoroner.schemas.Topics;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How records and lines are read, where they do not say so themselves. */
public final class InputSettings {
    private static final Setting<String> MESSAGE_FIELD = field("message");
    private static final Setting<String> HOST_FIELD = field("host");
    private static final Setting<String> CLUSTER_FIELD = field("cluster");
    private static final Setting<String> FILE_FIELD = field("file");
    private static final Setting<String> TIME_FIELD = field("time");
    private static final Setting<ZoneId> HOST_TIMEZONE = Setting.perCluster("host-timezone.", Setting::zone, null);
    public static final Setting<String> JOBCOMP_TOPIC = Setting.of("jobcomp-topic", InputSettings::topic, null);

    static final List<Setting<?>> ALL =
            List.of(MESSAGE_FIELD, HOST_FIELD, CLUSTER_FIELD, FILE_FIELD, TIME_FIELD, HOST_TIMEZONE, JOBCOMP_TOPIC);

    private InputSettings() {}

    private static Setting<String> field(String name) {
        return Setting.of("field." + name, EnvelopeOptions::path, null);
    }

    private static String topic(String text) {
        if (!text.matches("[A-Za-z0-9._-]{1,249}")) {
            throw new IllegalArgumentException("write the name of a Kafka topic");
        }
        return text;
    }

    /** A host's own zone is looked up by its full name, then by its name without the domain, in any case. */
    public static ParseOptions parseOptions(Settings settings) {
        return parseOptions(settings, ZoneId.systemDefault());
    }

    /** {@code unlessGiven} is the zone of the clusters that the settings give none. */
    private static ParseOptions parseOptions(Settings settings, ZoneId unlessGiven) {
        Function<String, Function<String, ZoneId>> zones = settings.byCluster(cluster -> {
            ZoneId general = settings.isGiven(RuleSettings.TIMEZONE, cluster)
                    ? settings.find(RuleSettings.TIMEZONE, cluster).orElseThrow()
                    : unlessGiven;
            Map<String, ZoneId> ofHost = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
            ofHost.putAll(settings.family(HOST_TIMEZONE, cluster));
            return host -> ofHost.isEmpty()
                    ? general
                    : ofHost.getOrDefault(host, ofHost.getOrDefault(Rules.DEFAULTS.nodeOf(host), general));
        });
        return new ParseOptions(
                settings.get(RuleSettings.CLUSTER),
                (cluster, host) -> zones.apply(cluster).apply(host),
                RuleSettings.kernelWordings(settings));
    }

    /** The node is that of {@code --node}. */
    public static ReadOptions readOptions(Settings settings, @Nullable String node, Instant now) {
        return readOptions(settings, parseOptions(settings), node, now);
    }

    private static ReadOptions readOptions(
            Settings settings, ParseOptions parsing, @Nullable String node, Instant now) {
        return ReadOptions.of(parsing::zoneOfHost, now).withNode(node).withFields(envelopeOptions(settings));
    }

    /** How certain files are read. */
    public record FileOptions(ReadOptions reading, ParseOptions parsing, LogZone zone) {}

    /** Looks at these files for the zone and the year that the settings leave open. */
    public static FileOptions fileOptions(Settings settings, @Nullable String node, List<Path> paths, Instant now) {
        TimeSurvey survey = TimeSurvey.of(paths, readOptions(settings, node, now));
        LogZone zone = survey.zone(settings.isGiven(RuleSettings.TIMEZONE, settings.get(RuleSettings.CLUSTER)));
        ParseOptions parsing =
                zone.basis() == LogZone.Basis.LEARNED ? parseOptions(settings, zone.zone()) : parseOptions(settings);
        return new FileOptions(readOptions(settings, parsing, node, now).endingBy(survey.latest()), parsing, zone);
    }

    /**
     * On records from Kafka {@code --cluster} is a filter, and people expect the same of it on files.
     *
     * @param named the clusters that lines of the files named themselves
     */
    public static Optional<String> clusterWarning(Settings settings, Set<String> named) {
        String cluster = settings.get(RuleSettings.CLUSTER);
        List<String> others =
                named.stream().filter(name -> !name.equalsIgnoreCase(cluster)).toList();
        boolean hasSettings = settings.clusters().contains(cluster);
        if (settings.isFromOption(RuleSettings.CLUSTER)) {
            return others.isEmpty() && (hasSettings || !named.isEmpty())
                    ? Optional.empty()
                    : Optional.of("--cluster is no filter on files: "
                            + (others.isEmpty()
                                    ? "all their lines are read as " + cluster + "'s"
                                    : "the lines of " + String.join(", ", others) + " are read too"));
        }
        boolean unused = cluster.equals(RuleSettings.CLUSTER.fallback()) && named.isEmpty() && !hasSettings;
        return unused && !settings.clusters().isEmpty()
                ? Optional.of("the files name no cluster, so the settings for " + String.join(", ", settings.clusters())
                        + " are not used; give --cluster")
                : Optional.empty();
    }

    public static EnvelopeOptions envelopeOptions(Settings settings) {
        return new EnvelopeOptions(
                new Topics(settings.get(KafkaSettings.TOPIC_PREFIX)).logs(),
                settings.find(MESSAGE_FIELD).orElse(null),
                settings.find(HOST_FIELD).orElse(null),
                settings.find(CLUSTER_FIELD).orElse(null),
                settings.find(FILE_FIELD).orElse(null),
                settings.find(TIME_FIELD).orElse(null));
    }
}

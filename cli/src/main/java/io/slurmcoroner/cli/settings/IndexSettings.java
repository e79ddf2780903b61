package io.slurmcoroner.cli.settings;

import io.slurmcoroner.connectors.http.Endpoint;
import io.slurmcoroner.search.index.Indexer;
import java.util.List;
import java.util.stream.Stream;

/** The search server and Kibana. */
public final class IndexSettings {
    public static final Setting<String> PREFIX = Setting.of("index.prefix", IndexSettings::prefix, "slurm");
    public static final Setting<String> TENANT = Setting.of("kibana.tenant", Setting::name, "global");

    private static final Setting<String> GROUP = Setting.of("index.group", Setting::name, null);
    private static final ServerSettings INDEX = new ServerSettings("index");
    private static final ServerSettings KIBANA = new ServerSettings("kibana");

    static final List<Setting<?>> ALL = Stream.of(INDEX.all(), KIBANA.all(), List.<Setting<?>>of(PREFIX, GROUP, TENANT))
            .flatMap(List::stream)
            .toList();

    private IndexSettings() {}

    public static boolean hasServer(Settings settings) {
        return INDEX.isSet(settings);
    }

    public static Endpoint server(Settings settings) {
        return INDEX.endpoint(settings);
    }

    public static Endpoint kibana(Settings settings) {
        return KIBANA.endpoint(settings);
    }

    public static String group(Settings settings) {
        return settings.find(GROUP).orElse(settings.get(KafkaSettings.APPLICATION_ID) + "-index");
    }

    /** For an indexer beside other work, which a search server must never bring down. */
    public static Indexer.Options background(Settings settings) {
        return new Indexer.Options(server(settings), settings.get(PREFIX), group(settings), false, false);
    }

    private static String prefix(String text) {
        if (!text.matches("[a-z0-9][a-z0-9._-]{0,63}")) {
            throw new IllegalArgumentException(
                    "write up to 64 lower-case letters, digits, dots, dashes and underscores");
        }
        return text;
    }
}

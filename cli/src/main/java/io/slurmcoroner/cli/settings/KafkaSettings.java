package io.slurmcoroner.cli.settings;

import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.input.files.TextFiles;
import io.slurmcoroner.schemas.Topics;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.security.JaasContext;
import org.jspecify.annotations.Nullable;

/** The way to Kafka, and how the service runs on it. */
public final class KafkaSettings {
    public static final Setting<String> BOOTSTRAP_SERVER =
            Setting.of("bootstrap-server", text -> text, "127.0.0.1:9092");
    public static final Setting<Path> COMMAND_CONFIG = Setting.of("command-config", Path::of, null);
    public static final Setting<String> TOPIC_PREFIX = Setting.of("topic-prefix", Setting::name, "slurm");
    public static final Setting<String> APPLICATION_ID = Setting.of("application-id", Setting::name, "slurm-coroner");
    public static final Setting<Integer> PARTITIONS = Setting.of("partitions", Setting.between(1, 1000), "4");
    public static final Setting<Integer> THREADS = Setting.of("threads", Setting.between(1, 256), "1");
    public static final Setting<Integer> STATE_MEMORY_MB =
            Setting.of("state-memory-mb", Setting.between(16, 1_000_000), "128");
    public static final Setting<Path> DATA_DIR = Setting.of("data-dir", Path::of, "coroner-data");
    public static final Setting<Path> CREDENTIALS_DIR = Setting.of("credentials-dir", Path::of, null);

    static final List<Setting<?>> ALL = List.of(
            BOOTSTRAP_SERVER,
            COMMAND_CONFIG,
            TOPIC_PREFIX,
            APPLICATION_ID,
            PARTITIONS,
            THREADS,
            STATE_MEMORY_MB,
            DATA_DIR,
            CREDENTIALS_DIR);

    private static final String BROKERS = "bootstrap.servers";

    private KafkaSettings() {}

    /** The embedded broker's login goes to no address but the one that it was made for. */
    public static Kafka kafka(Settings settings) {
        if (Stream.of(BOOTSTRAP_SERVER, COMMAND_CONFIG, CREDENTIALS_DIR, DATA_DIR)
                .noneMatch(way -> settings.isGiven(way, ""))) {
            InstalledSettings.refuseIfUnreadable();
        }
        String brokers = settings.get(BOOTSTRAP_SERVER);
        // A config provider's variable is Kafka's to resolve.
        if (!brokers.matches(".*(:\\d|\\$\\{).*")) {
            throw settings.refusal(
                    BOOTSTRAP_SERVER, "write HOST:PORT, such as kafka1:9092, with commas between several");
        }
        Map<String, String> given = settings.find(COMMAND_CONFIG)
                .map(KafkaSettings::clientProperties)
                .orElse(Map.of());
        Topics topics = new Topics(settings.get(TOPIC_PREFIX));
        boolean named = settings.isGiven(BOOTSTRAP_SERVER, "");
        if (given.containsKey("security.protocol")) {
            return new Kafka(named ? brokers : given.getOrDefault(BROKERS, brokers), given, topics);
        }
        Path file = Credentials.clientFile(settings);
        String address =
                named ? brokers : given.getOrDefault(BROKERS, found(file).getOrDefault(BROKERS, brokers));
        if (!address.matches("(127\\.0\\.0\\.1|localhost):\\d+")) {
            return new Kafka(address, given, topics);
        }
        // Read for each client, since a command may start before the broker has made its login.
        Supplier<Map<String, String>> client = () -> {
            Map<String, String> all = new HashMap<>(found(file));
            if (!address.replace("localhost", "127.0.0.1").equals(all.get(BROKERS))) {
                all.clear();
            }
            all.putAll(given);
            return all;
        };
        return new Kafka(
                address,
                client,
                topics,
                "; the login of `run --embedded` is looked for in " + file
                        + ", so run as a user who may read that, or give the service's folder as --credentials-dir");
    }

    private static Map<String, String> found(Path file) {
        return Files.isReadable(file) ? clientProperties(file) : Map.of();
    }

    /** Kafka's own message for a badly quoted login quotes a word of it, which may be the password. */
    private static void checkLogin(Path file, @Nullable String login) {
        // With a config provider's variable in it, the text is not yet what Kafka will read.
        if (login == null || login.contains("${")) {
            return;
        }
        try {
            JaasContext.loadClientContext(Map.of(SaslConfigs.SASL_JAAS_CONFIG, new Password(login)));
        } catch (IllegalArgumentException | KafkaException e) {
            throw Failure.usage(
                    "cannot read sasl.jaas.config in --command-config " + file
                            + "; write MODULE required username=\"NAME\" password=\"SECRET\"; with the quotes and the semicolon");
        }
    }

    private static Map<String, String> clientProperties(Path file) {
        Properties properties = new Properties();
        try {
            properties.load(new StringReader(TextFiles.read(file)));
        } catch (IOException e) {
            throw Failure.usage("cannot read --command-config " + file + ": " + TextFiles.causeOf(e));
        } catch (IllegalArgumentException e) {
            throw Failure.usage(
                    "cannot read --command-config " + file + " as a Java properties file; write a backslash twice");
        }
        checkLogin(file, properties.getProperty(SaslConfigs.SASL_JAAS_CONFIG));
        return properties.stringPropertyNames().stream().collect(Collectors.toMap(key -> key, properties::getProperty));
    }
}

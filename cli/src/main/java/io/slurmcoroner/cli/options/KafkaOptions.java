package io.slurmcoroner.cli.options;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The way to Kafka. {@link SettingsOptions} reads the values. */
public final class KafkaOptions {
    @Option(names = "--bootstrap-server", paramLabel = "H:P", description = "Kafka (default: 127.0.0.1:9092).")
    @Nullable
    String bootstrapServer;

    @Option(names = "--command-config", paramLabel = "FILE", description = "Kafka client properties: TLS, SASL.")
    @Nullable
    String commandConfig;

    @Option(
            names = "--credentials-dir",
            paramLabel = "DIR",
            description = "Holds the embedded broker's login and the live view's token (default: the data-dir).")
    @Nullable
    String credentialsDir;
}

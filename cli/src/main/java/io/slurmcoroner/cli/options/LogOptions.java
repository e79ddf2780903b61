package io.slurmcoroner.cli.options;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What log files do not say of themselves. {@link SettingsOptions} reads the values. */
public final class LogOptions {
    @Option(names = "--node", paramLabel = "NAME", description = "The node that the given files are from.")
    @Nullable
    String node;

    @Option(
            names = "--cluster",
            paramLabel = "NAME",
            description = "For files: the cluster of lines that name none; it leaves no line out."
                    + " For records from Kafka: only this cluster.")
    @Nullable
    String cluster;

    @Option(
            names = "--timezone",
            paramLabel = "ZONE",
            description = "The zone of the logs (default: what the files state, else this machine's).")
    @Nullable
    String timezone;
}

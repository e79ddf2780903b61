package io.slurmcoroner.cli.options;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The zone in which times are shown. {@link SettingsOptions} reads the value. */
public final class DisplayZoneOption {
    @Option(
            names = "--display-timezone",
            paramLabel = "ZONE",
            description = "The zone in which times are shown, and --since and --until are read (default: UTC).")
    @Nullable
    String zone;
}

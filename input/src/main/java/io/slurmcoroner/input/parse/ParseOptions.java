package io.slurmcoroner.input.parse;

import java.time.ZoneId;
import java.util.function.BiFunction;

/**
 * What the parser cannot learn from a line.
 *
 * @param zoneOfClusterAndHost the zone of times that state none; the host is empty if unknown
 */
public record ParseOptions(
        String defaultCluster, BiFunction<String, String, ZoneId> zoneOfClusterAndHost, KernelWordings kernel) {
    /** For a reader that has no use for hardware's lines. */
    public ParseOptions(String defaultCluster, BiFunction<String, String, ZoneId> zoneOfClusterAndHost) {
        this(defaultCluster, zoneOfClusterAndHost, KernelWordings.NONE);
    }

    /** For files, whose lines name no cluster. */
    public ZoneId zoneOfHost(String host) {
        return zoneOfClusterAndHost.apply(defaultCluster, host);
    }
}

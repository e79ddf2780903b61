package io.slurmcoroner.connectors.ship;

import io.slurmcoroner.input.envelope.RawLine;
import io.slurmcoroner.input.files.ReadOptions;
import io.slurmcoroner.input.parse.LineHead;
import io.slurmcoroner.input.parse.LineZone;
import io.slurmcoroner.input.parse.ParseOptions;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How files are read, and what shipped lines say about themselves.
 *
 * @param cluster that of lines that name none; null leaves it to the service
 * @param zones gives the zone that goes with each line
 * @param backfill whether the lines are history, which raises no alert
 */
public record ShipOptions(ReadOptions reading, @Nullable String cluster, ParseOptions zones, boolean backfill) {
    /** Old logs of one cluster in one zone. */
    public static ShipOptions backfill(String cluster, ZoneId zone) {
        ParseOptions zones = new ParseOptions(cluster, (any, host) -> zone);
        return new ShipOptions(ReadOptions.of(zones::zoneOfHost, Instant.now()), cluster, zones, true);
    }

    /** The line as it is sent. The service may be in another zone, so the zone always goes along. */
    RawLine stamped(RawLine line, @Nullable Instant readAt) {
        ZoneId site = zones.zoneOfClusterAndHost()
                .apply(
                        Objects.requireNonNullElse(line.cluster(), zones.defaultCluster()),
                        Objects.requireNonNullElse(line.host(), ""));
        // Slurm's own files have no header that could state another.
        ZoneId zone = line.timezone() == null && line.message().startsWith("[")
                ? site
                : LineZone.of(LineHead.of(line.message()), line, site);
        return new RawLine(
                line.message(),
                line.host(),
                line.cluster() != null ? line.cluster() : cluster,
                line.file(),
                line.tag(),
                line.pid(),
                line.offset(),
                line.time() != null ? line.time() : readAt,
                line.nearTime(),
                zone,
                backfill);
    }
}

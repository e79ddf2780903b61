package io.slurmcoroner.connectors.doctor;

import io.slurmcoroner.input.parse.ClockOffset;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** What the sample holds of one host. */
final class HostSample {
    /** Slurm's levels, as far as lines tell them apart. */
    enum LogDetail {
        INFO,
        VERBOSE,
        DEBUG
    }

    final String name;
    final ClockOffset againstShipper = new ClockOffset();
    final ClockOffset againstKafka = new ClockOffset();
    long lines;
    long nodeLines;
    long stepLines;
    long launches;
    LogDetail detail = LogDetail.INFO;

    /** The offset from UTC that its zoneless times were read with, or null if they state their own. */
    @Nullable
    ZoneOffset readAs;

    boolean shipperNamesZone;

    HostSample(String name) {
        this.name = name;
    }

    /** The shipper shares the host's clock, so against it only the zone shows. */
    ClockOffset offset() {
        return againstShipper.known() ? againstShipper : againstKafka;
    }

    void saw(LogDetail seen) {
        detail = seen.compareTo(detail) > 0 ? seen : detail;
    }
}

package io.slurmcoroner.topology.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MockClock;
import io.micrometer.core.instrument.simple.SimpleConfig;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.slurmcoroner.input.facts.Line;
import io.slurmcoroner.input.facts.Source;
import io.slurmcoroner.input.facts.Timing;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TimeOffsetsTest {
    private static final long HOUR = 3600;

    private final MockClock clock = new MockClock();
    private final MeterRegistry registry = new SimpleMeterRegistry(SimpleConfig.DEFAULT, clock);
    private final TimeOffsets offsets = new TimeOffsets(registry);

    @BeforeEach
    void start() {
        clock.add(Duration.ofDays(20_000));
    }

    @Test
    void aHostCountsOnceASecondLineAgreesAndUntilOneIsOnTime() {
        ship("cn01", Source.SLURMD, 5 * HOUR + 2700, false);
        assertThat(wrong("node")).isZero();

        clock.addSeconds(300);
        ship("cn01", Source.SLURMD, 5 * HOUR + 2699, false);
        ship("cn02", Source.SLURMD, -1, false);
        assertThat(wrong("node")).isEqualTo(1);
        assertThat(wrong("controller")).isZero();

        ship("cn01", Source.SLURMD, -1, false);
        assertThat(wrong("node")).isZero();
    }

    @Test
    void aShipperThatCatchesUpIsNotAWrongZone() {
        for (long late = 3 * HOUR; late > HOUR / 2; late -= 10) {
            ship("cn01", Source.SLURMD, -late, false);
            clock.addSeconds(1);
            assertThat(wrong("node")).isZero();
        }
    }

    @Test
    void theControllersOffsetIgnoresBackfillAndLapses() {
        ship("ctl", Source.SLURMCTLD, -HOUR, false);
        clock.addSeconds(120);
        ship("ctl", Source.SLURMCTLD, -HOUR, false);
        ship("ctl", Source.SLURMCTLD, -9 * HOUR, true);
        assertThat(registry.get("coroner.controller.time.offset").gauge().value())
                .isEqualTo(-3600);
        assertThat(wrong("controller")).isEqualTo(1);

        clock.add(Duration.ofHours(25));
        assertThat(registry.get("coroner.controller.time.offset").gauge().value())
                .isNaN();
        assertThat(wrong("controller")).isZero();
    }

    private void ship(String host, Source source, long offsetSeconds, boolean backfill) {
        long now = clock.wallTime();
        offsets.compare(
                "hpc",
                new Line(now + 1000 * offsetSeconds, Timing.EXACT, source, host, 0, 0, "", backfill, 0),
                now,
                now);
    }

    private double wrong(String role) {
        return registry.get("coroner.wrong.zone.hosts")
                .tag("role", role)
                .gauge()
                .value();
    }
}

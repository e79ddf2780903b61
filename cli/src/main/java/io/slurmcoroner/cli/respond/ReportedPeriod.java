package io.slurmcoroner.cli.respond;

import io.slurmcoroner.cli.options.TimeOption;
import io.slurmcoroner.input.Failure;
import java.time.Instant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** The time from {@code --since} up to {@code --until}. */
record ReportedPeriod(Instant since, Instant until) {
    static ReportedPeriod of(@Nullable String since, @Nullable String until, ZoneId zone, Instant now) {
        ReportedPeriod period = new ReportedPeriod(
                since == null ? Instant.MIN : TimeOption.parse("--since", since, zone, now),
                until == null ? Instant.MAX : TimeOption.parse("--until", until, zone, now));
        if (!period.since().isBefore(period.until())) {
            throw Failure.usage("--since must be before --until");
        }
        return period;
    }

    boolean holds(Instant time) {
        return !time.isBefore(since) && time.isBefore(until);
    }
}

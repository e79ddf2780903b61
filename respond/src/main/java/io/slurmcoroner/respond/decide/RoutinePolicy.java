package io.slurmcoroner.respond.decide;

import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.function.Predicate;

/**
 * Where faults may become routine, and when their digest goes out.
 *
 * @param applies by cluster
 */
public record RoutinePolicy(Predicate<String> applies, LocalTime digestAt, ZoneId zone) {
    Instant digestAfter(Instant time) {
        ZonedDateTime local = time.atZone(zone);
        Instant today = local.with(digestAt).toInstant();
        return today.isAfter(time) ? today : local.plusDays(1).with(digestAt).toInstant();
    }
}

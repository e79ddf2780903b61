package io.slurmcoroner.input.files;

import io.slurmcoroner.input.summary.LogZone;
import io.slurmcoroner.input.summary.LogZone.Basis;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Weighs the offsets that the input states against the zone in which its other times would be read. */
final class ZoneClues {
    private final ZoneId zone;
    private final Set<ZoneOffset> fitting = new TreeSet<>();
    private final Set<ZoneOffset> others = new TreeSet<>();
    private boolean needed;

    ZoneClues(ZoneId zone) {
        this.zone = zone;
    }

    /** Returns whether this speaks against the zone. Exporters write UTC, wherever a line is from. */
    boolean add(ZoneOffset offset, Instant at) {
        boolean fits = zone.getRules().getOffset(at).equals(offset);
        (fits ? fitting : others).add(offset);
        return !fits && !offset.equals(ZoneOffset.UTC);
    }

    void addTimeWithNoZone() {
        needed = true;
    }

    /** {@code given} says that the operator chose the zone, so that it stands whatever the input says. */
    LogZone conclude(boolean given) {
        Set<ZoneOffset> all = new TreeSet<>(fitting);
        all.addAll(others);
        boolean against = others.stream().anyMatch(offset -> !offset.equals(ZoneOffset.UTC));
        boolean borneOut = fitting.stream().anyMatch(offset -> !offset.equals(ZoneOffset.UTC));
        if (!needed || (!against && (given || borneOut))) {
            return new LogZone(zone, Basis.KNOWN, List.of());
        }
        if (against && !given && all.size() == 1) {
            return new LogZone(all.iterator().next(), Basis.LEARNED, List.of());
        }
        return new LogZone(zone, given ? Basis.KNOWN : Basis.ASSUMED, against ? List.copyOf(all) : List.of());
    }
}

package io.slurmcoroner.input.files;

import io.slurmcoroner.input.files.ReadCounter.Warning;
import io.slurmcoroner.input.parse.Daemon;
import io.slurmcoroner.input.parse.Level;
import io.slurmcoroner.input.parse.LineHead;
import io.slurmcoroner.input.parse.RepeatedHour;
import io.slurmcoroner.input.parse.ShapeMatch;
import io.slurmcoroner.input.parse.Stamp;
import io.slurmcoroner.input.text.Text;
import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What file order says about time: when a line with none was logged, and which pass of a repeated hour it is in. */
final class TimeFinder implements LineStage {
    private static final long HALF_HOUR = 1_800_000;
    private static final long WIDEST_ZONES = 52 * HALF_HOUR;

    private final ReadOptions options;
    private final ReadCounter counter;
    private final LineStage next;
    private final HeldLines held = new HeldLines();
    private final RepeatedHour repeatedHour = new RepeatedHour();
    private final Supplier<Instant> now;
    private @Nullable SavedLine lastTimed;
    private @Nullable Stamp lastStamp;
    private boolean gaveUp;
    private String zoneHost = "";
    private ZoneId zone;

    /** A missing year is inferred from {@code now}. */
    TimeFinder(ReadOptions options, Supplier<Instant> now, ReadCounter counter, LineStage next) {
        this.now = now;
        this.options = options;
        this.counter = counter;
        this.next = next;
        this.zone = options.zoneOfHost().apply(zoneHost);
    }

    @Override
    public void accept(SavedLine entry) {
        Stamp stamp = stampOf(entry);
        if (stamp != null) {
            if (!stamp.hasYear() && (lastStamp == null || lastStamp.hasYear())) {
                counter.warn(Warning.NO_YEAR, entry.number);
            }
            if (entry.exported) {
                checkRow(entry, stamp);
            } else {
                placeInRepeatedHour(entry, stamp);
            }
            lastTimed = entry;
            lastStamp = stamp;
            if (!stamp.hasYear()) {
                // The parser must take the same year, also after a trip through Kafka.
                entry.nearTime = lastTime();
            }
            release();
        } else if (lastTimed == null && !gaveUp) {
            held.add(entry);
            if (held.isFull()) {
                gaveUp = true;
                release();
            }
            return;
        } else {
            entry.nearTime = lastTime();
        }
        next.accept(entry);
    }

    @Override
    public boolean passAll() {
        return held.isEmpty() && next.passAll();
    }

    @Override
    public void finish() {
        release();
        next.finish();
    }

    private static @Nullable Stamp stampOf(SavedLine entry) {
        ShapeMatch starred = entry.head.time() == null ? entry.starred() : null;
        return starred != null
                ? starred.saidAt()
                : entry.head.time() != null && isSlurms(entry) ? entry.head.time() : null;
    }

    /** A program's own dated output may be in any zone or year, and from any time in the job. */
    private static boolean isSlurms(SavedLine entry) {
        LineHead head = entry.head;
        Daemon ofFile = entry.name.daemon();
        return entry.exported
                || ofFile == Daemon.SLURMD
                || ofFile == Daemon.SLURMCTLD
                || (head.daemon() == Daemon.OTHER
                        ? head.pid() > 0 && head.host() != null && ofFile != Daemon.JOB
                        : head.daemon() != Daemon.UNKNOWN)
                || head.step() != null
                || (head.ownTime() != null
                        && (head.level() != Level.INFO || head.line().startsWith("T", "[2026-03-05".length())))
                || entry.shape() != null;
    }

    private void release() {
        if (held.isEmpty()) {
            return;
        }
        Instant near = lastTime();
        for (SavedLine entry : held.release()) {
            entry.nearTime = near;
            if (near == null && entry.shape() != null) {
                counter.warn(Warning.NO_TIME, entry.number);
            }
            next.accept(entry);
        }
    }

    private @Nullable Instant lastTime() {
        if (lastTimed == null || lastStamp == null) {
            return null;
        }
        ZoneId itsZone = lastTimed.timezone != null ? lastTimed.timezone : zoneOf(lastTimed);
        return Instant.ofEpochMilli(lastStamp.inYearOf(now.get(), itsZone).toMillis(itsZone, null));
    }

    /** An export's order tells nothing, but its own time may state the zone that the line's does not. */
    private void checkRow(SavedLine row, Stamp printed) {
        Stamp exported = row.head.ownTime() == null ? null : row.head.syslogTime();
        ZoneId readIn = row.timezone != null ? row.timezone : zoneOf(row);
        Stamp stamp = printed.inYearOf(now.get(), readIn);
        if (row.rowTime != null) {
            row.time =
                    Instant.ofEpochMilli(row.rowTime.inYearOf(now.get(), readIn).toMillis(readIn, null));
        }
        if (exported == null || !exported.hasZone()) {
            if (stamp.repeatedIn(readIn) != null) {
                counter.warn(Warning.REPEATED_HOUR, row.number);
            }
            return;
        }
        Instant seenAt = Instant.ofEpochMilli(exported.toMillis(readIn, null));
        long off = Math.abs(stamp.toMillis(readIn, seenAt) - seenAt.toEpochMilli());
        long zones = Math.round((double) off / HALF_HOUR) * HALF_HOUR;
        // A shipper that catches up is late too, but hardly by whole half hours.
        if (zones > 0 && zones <= WIDEST_ZONES && Math.abs(off - zones) < 5000) {
            counter.warn(Warning.OTHER_ZONE, row.number, readIn, Text.duration(zones));
        }
    }

    /** The parser takes the first pass unless it is told otherwise. */
    private void placeInRepeatedHour(SavedLine entry, Stamp printed) {
        if (printed.hasZone() || entry.timezone != null) {
            return;
        }
        Stamp stamp = printed.inYearOf(now.get(), zoneOf(entry));
        ZoneOffsetTransition change = stamp.repeatedIn(zone);
        // In a paste of both daemons, nothing says whose a line of noise is.
        boolean anyones = entry.name.daemon() == Daemon.UNKNOWN && entry.head.daemon() == Daemon.UNKNOWN;
        if (change == null || (anyones && entry.shape() == null)) {
            return;
        }
        if (repeatedHour.isSecondPass(entry.isControllers() ? "" : " " + entry.host, stamp.local(), change)) {
            entry.timezone = change.getOffsetAfter();
        }
        counter.warn(Warning.REPEATED_HOUR, entry.number);
    }

    private ZoneId zoneOf(SavedLine entry) {
        String host = entry.host == null ? "" : entry.host;
        if (!host.equals(zoneHost)) {
            zoneHost = host;
            zone = options.zoneOfHost().apply(host);
        }
        return zone;
    }
}

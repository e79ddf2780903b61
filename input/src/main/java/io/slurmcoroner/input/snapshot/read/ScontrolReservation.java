package io.slurmcoroner.input.snapshot.read;

import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.snapshot.PollJson;
import io.slurmcoroner.input.snapshot.Reservation;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads one record of {@code scontrol show reservation}. */
final class ScontrolReservation {
    static final String NONE = "No reservations in the system";

    private ScontrolReservation() {}

    /** A node's record has a {@code ReservationName} too. */
    static boolean begins(String line) {
        return line.startsWith("ReservationName=") && line.contains(" StartTime=");
    }

    /** Whether it reserves only licences or the like. */
    static boolean holdsNoNode(ScontrolFields fields) {
        String nodes = fields.whole("Nodes");
        return "(null)".equals(nodes) || "".equals(nodes);
    }

    /** Null if a part is missing. */
    static @Nullable Reservation read(ScontrolFields fields, ZoneId zone) {
        String name = fields.get("ReservationName");
        String nodes = fields.whole("Nodes");
        String flags = fields.get("Flags");
        Long start = time(fields.get("StartTime"), zone);
        Long end = time(fields.get("EndTime"), zone);
        if (name == null || name.isEmpty() || nodes == null || flags == null || start == null || end == null) {
            return null;
        }
        boolean maintenance = List.of(flags.split(",", -1)).contains("MAINT");
        if (!HostList.isValid(nodes) || (!maintenance && fields.whole("Flags") == null)) {
            return null;
        }
        return new Reservation(
                name.substring(0, Math.min(name.length(), PollJson.MAX_NAME)), nodes, start, end, maintenance);
    }

    private static @Nullable Long time(@Nullable String text, ZoneId zone) {
        return text == null ? null : SlurmTime.ofField(text, zone);
    }
}

package io.slurmcoroner.views.incident;

import io.slurmcoroner.schemas.Incident;
import org.jspecify.annotations.Nullable;

/** Why a node that is out must not simply be resumed. */
public enum HeldBy {
    ADMINISTRATOR("held by an administrator or a health check"),
    REBOOT("a reboot was requested"),
    UNKNOWN("unknown whether anyone else wants it out");

    private final String words;

    HeldBy(String words) {
        this.words = words;
    }

    /** Null if nobody holds it. In a record of 0.1.0, which has no {@code held_by}, only a reason could. */
    public static @Nullable HeldBy of(Incident incident) {
        if (incident.getOutage() == null || !incident.getOutage().getHeldByAdmin()) {
            return null;
        }
        String who = incident.getHeldBy() == null ? null : incident.getHeldBy().name();
        if (who == null || who.equals("administrator")) {
            return ADMINISTRATOR;
        }
        return who.equals("reboot") ? REBOOT : UNKNOWN;
    }

    public String words() {
        return words;
    }
}

package io.slurmcoroner.views.model;

import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** An incident lists only its largest victims, so a search by job or user can miss it. Whoever searches is told. */
public final class UnlistedVictims {
    /** For a view that does not name the incidents. */
    public static final String MAY_EXIST =
            "An incident lists only its 100 largest victims, so a search by job or user can miss one that ended more.";

    private static final int NAMED = 3;

    private UnlistedVictims() {}

    /** A storm's victims are its members', and each of those has a list of its own. */
    public static boolean areIn(Incident incident) {
        return incident.getKind() != IncidentKind.storm
                && incident.getVictimCount() > incident.getVictims().size();
    }

    /** Names the incidents that the filter leaves out only because they do not list its job or user. */
    public static Optional<Coverage.Gap> gap(RecordFilter filter, Collection<Incident> incidents) {
        List<Incident> missed = incidents.stream().filter(filter::mayMiss).toList();
        if (missed.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(new Coverage.Gap(
                false,
                Text.count(missed.size(), "other incident") + " ended more jobs than "
                        + (missed.size() == 1 ? "it lists" : "they list")
                        + ", so the job or user that you seek may be among those: "
                        + missed.stream().limit(NAMED).map(Incident::getId).collect(Collectors.joining(", "))
                        + (missed.size() > NAMED ? " and more." : ".")));
    }
}

package io.slurmcoroner.respond.decide;

import io.slurmcoroner.schemas.ActionKind;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/**
 * Everything that decisions depend on, beside the incidents and the time.
 *
 * @param hold how long news rests before it pages, clears or acts, so that a storm or a successor can arrive
 * @param timing by cluster
 * @param actions the actions that have a command: {@link #ANY}, or the kinds of action that incidents advise
 */
public record ResponsePolicy(
        IncidentFilter filter,
        Duration hold,
        Function<String, PageTiming> timing,
        List<String> actions,
        CommandLimits limits,
        RoutinePolicy routine) {
    /** The action that every incident calls for. */
    public static final String ANY = "any";

    List<String> actionsFor(Incident incident) {
        if (IncidentFilter.isNodeFault(incident)) {
            return List.of();
        }
        return actions.stream()
                .filter(action -> action.equals(ANY)
                        || (action.equals(ActionKind.resume.name()) && isBarredFromResume(incident))
                        || incident.getActions().stream()
                                .anyMatch(advised -> advised.getKind().name().equals(action)))
                .toList();
    }

    /** It calls for a resume all the same, so that the audit says why there was none. A storm's members would flood that. */
    private static boolean isBarredFromResume(Incident incident) {
        return incident.getKind() == IncidentKind.unkillable_step
                && incident.getStormId() == null
                && incident.getResume() != null
                && !incident.getResume().getAllowed();
    }
}

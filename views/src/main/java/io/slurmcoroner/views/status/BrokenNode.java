package io.slurmcoroner.views.status;

import io.slurmcoroner.engine.text.ShellText;
import io.slurmcoroner.schemas.ActionKind;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Status;
import io.slurmcoroner.views.incident.Damage;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A node that is broken and still in service.
 *
 * @param harm the jobs that it has ended, as a sentence; empty if there are none
 * @param command the one that drains it, quoted for a shell; empty if the record advises none
 */
public record BrokenNode(
        String cluster,
        String node,
        @Nullable Instant since,
        String summary,
        String harm,
        String command,
        String incident) {

    static BrokenNode of(Incident fault) {
        return new BrokenNode(
                fault.getCluster(),
                fault.getHostlist(),
                fault.getStartedAt(),
                fault.getSummary(),
                fault.getVictimCount() == 0 ? "" : "It " + Damage.harm(fault) + ".",
                fault.getActions().stream()
                        .filter(action -> action.getKind() == ActionKind.drain)
                        .map(action -> ShellText.join(action.getCommand()))
                        .findFirst()
                        .orElse(""),
                fault.getId());
    }

    static boolean isToldBy(Incident incident) {
        return incident.getKind() == IncidentKind.node_fault && incident.getStatus() == Status.open;
    }
}

package io.slurmcoroner.views.incident;

import io.slurmcoroner.engine.text.ShellText;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Note;
import io.slurmcoroner.schemas.NoteKind;
import io.slurmcoroner.schemas.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The commands with which a person answers an incident. The views change nothing, so they show these to copy. */
public final class OperatorCommands {
    private static final int LONGEST_HOSTLIST = 2000;

    private OperatorCommands() {}

    public static List<LabelledText> of(Incident incident) {
        List<LabelledText> commands = new ArrayList<>();
        if (incident.getStatus() != Status.open) {
            return commands;
        }
        if (acknowledgement(incident).isEmpty()) {
            commands.add(new LabelledText(
                    "Say that you have it; reminders stop",
                    ShellText.join(List.of("coroner", "ack", incident.getId()))));
        }
        String nodes = incident.getHostlist();
        if (!nodes.isEmpty() && nodes.length() <= LONGEST_HOSTLIST) {
            commands.add(new LabelledText(
                    "Mark work on " + (incident.getNodeCount() == 1 ? "the node" : "the nodes") + " as planned",
                    ShellText.join(
                            List.of("coroner", "silence", nodes, "--for", "4h", "--cluster", incident.getCluster()))));
        }
        return commands;
    }

    /** The latest one. */
    public static Optional<Note> acknowledgement(Incident incident) {
        return incident.getNotes().stream()
                .filter(note -> note.getKind() == NoteKind.ack)
                .reduce((earlier, later) -> later);
    }
}

package io.slurmcoroner.views.terminal;

import io.slurmcoroner.schemas.Action;
import io.slurmcoroner.schemas.Hint;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Note;
import io.slurmcoroner.schemas.Status;
import io.slurmcoroner.views.incident.IncidentDetails;
import io.slurmcoroner.views.incident.NodeReason;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Prints the revisions of incidents as they come, without telling the same story twice or a storm 5,000 times. */
public final class RevisionText {
    /** An incident that has dropped out of this memory is merely printed in full again. */
    private static final int REMEMBERED = 20_000;

    /** A change in the advice is worth the whole incident; any other, a line. */
    private record Told(List<Object> advice, Status status, String summary, String reason, String note) {}

    private final IncidentText text;
    private final LatestValues<Told> told = new LatestValues<>(REMEMBERED);
    private final LatestValues<Set<String>> shownOfStorm = new LatestValues<>(REMEMBERED);

    public RevisionText(IncidentText text) {
        this.text = text;
    }

    /** Notes an incident that was printed some other way. */
    public void seen(Incident incident) {
        told.put(incident.getId(), told(incident));
    }

    public void print(Incident incident) {
        if (foldedIntoStorm(incident)) {
            return;
        }
        Told before = told.get(incident.getId());
        Told now = told(incident);
        told.put(incident.getId(), now);
        if (before == null) {
            if (now.status != Status.withdrawn) {
                text.print(incident);
            }
        } else if (now.status == Status.open && !now.advice.equals(before.advice)) {
            text.print(incident);
        } else if (!now.equals(before)) {
            text.printOneLine(
                    incident,
                    !now.note.equals(before.note) ? now.note : now.reason.equals(before.reason) ? "" : now.reason);
        }
    }

    private Told told(Incident incident) {
        List<Note> notes = incident.getNotes();
        return new Told(
                List.of(
                        incident.getKind(),
                        incident.getHints().stream().map(Hint::getCause).toList(),
                        incident.getActions().stream().map(Action::getKind).toList(),
                        incident.getResume() != null && incident.getResume().getAllowed()),
                incident.getStatus(),
                incident.getSummary(),
                incident.getCurrent() == null || incident.getOutage() == null
                        ? ""
                        : "now " + NodeReason.of(incident).describe(text.times()),
                notes.isEmpty() ? "" : IncidentDetails.note(notes.get(notes.size() - 1), text.times()));
    }

    private boolean foldedIntoStorm(Incident incident) {
        if (incident.getStormId() == null || incident.getKind() == IncidentKind.storm) {
            return false;
        }
        Set<String> shown = Objects.requireNonNullElseGet(shownOfStorm.get(incident.getStormId()), HashSet::new);
        shownOfStorm.put(incident.getStormId(), shown);
        if (shown.size() < IncidentText.MEMBERS_SHOWN) {
            shown.add(incident.getId());
        }
        return !shown.contains(incident.getId());
    }
}

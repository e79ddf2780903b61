package io.slurmcoroner.engine.rules.resume;

import io.slurmcoroner.engine.text.Terms;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.NoteKind;
import io.slurmcoroner.schemas.Objection;
import io.slurmcoroner.schemas.OutageState;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.schemas.Resume;
import io.slurmcoroner.schemas.ResumeCode;
import io.slurmcoroner.schemas.Status;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The one decision on whether a node may be resumed. Actions, views, the responder and the scripts all follow it. */
public final class ResumeDecision {
    private static final int MOST_OBJECTIONS = 30;

    private final List<Objection> against = new ArrayList<>();

    private ResumeDecision() {}

    /** The incidents are all that carry the node's open outage, with their storms and their histories. */
    public static Resume of(List<Incident> ofOutage, ResumeEvidence evidence) {
        Incident any = ofOutage.get(0);
        ResumeDecision decision = new ResumeDecision();
        decision.aboutOutage(any);
        ofOutage.forEach(decision::aboutIncident);
        List<Objection> against = Stream.concat(decision.against.stream(), evidence.against().stream())
                .distinct()
                .sorted(Comparator.comparing(Objection::getCode))
                .limit(MOST_OBJECTIONS)
                .toList();
        List<String> inFavour = new ArrayList<>();
        if (any.getHeldBy() == null && any.getOutage().getReasonClass() == ReasonClass.kill_failed) {
            inFavour.add(
                    "It was in service before the kill failed, and no other reason and no reboot request is known.");
        }
        inFavour.addAll(evidence.inFavour());
        return new Resume(against.isEmpty(), against, inFavour);
    }

    private void aboutOutage(Incident incident) {
        if (incident.getHeldBy() != null) {
            switch (incident.getHeldBy()) {
                case administrator -> add(ResumeCode.held, "An administrator or a health check took it out.");
                case reboot -> add(ResumeCode.reboot, "A reboot was requested.");
                case unknown ->
                    add(
                            ResumeCode.no_proof,
                            "Nothing shows that it was in service right before this, and has had no other reason since.");
            }
        }
        ReasonClass reason = incident.getOutage().getReasonClass();
        if (reason != ReasonClass.kill_failed) {
            add(
                    ResumeCode.cause,
                    "It is out for something other than a kill failure"
                            + (reason == ReasonClass.other ? "" : " (" + Terms.of(reason) + ")")
                            + ": mend that first.");
        }
        if (incident.getCurrent() != null && incident.getCurrent().getState() == OutageState.down) {
            add(ResumeCode.down, "It is DOWN.");
        }
    }

    private void aboutIncident(Incident incident) {
        if (incident.getStormId() != null && incident.getStatus() == Status.open) {
            add(ResumeCode.storm, "It went out in a storm: find what those nodes have in common first.");
        }
        if (incident.getHistory() != null && incident.getHistory().getRepeatOffender()) {
            add(
                    ResumeCode.repeat,
                    "It is a repeat offender: this is at least its third fault in 28 days, and no single user explains them.");
        }
        incident.getNotes().stream()
                .filter(note -> note.getKind() != NoteKind.close)
                .reduce((earlier, later) -> later.getText() == null && earlier.getText() != null ? earlier : later)
                .ifPresent(note -> add(
                        ResumeCode.operator,
                        Text.shorten(note.getBy(), 60)
                                + (note.getKind() == NoteKind.ack ? " acknowledged it" : " wrote a note on it")
                                + (note.getText() == null || note.getText().isEmpty()
                                        ? "."
                                        : ": \"" + Text.shorten(note.getText(), 160) + "\"")));
    }

    private void add(ResumeCode code, String text) {
        against.add(new Objection(code, text));
    }
}

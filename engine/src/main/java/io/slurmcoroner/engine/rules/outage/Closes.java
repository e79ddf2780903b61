package io.slurmcoroner.engine.rules.outage;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.slurmcoroner.engine.rules.Ids;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.snapshot.Said;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Line;
import io.slurmcoroner.input.facts.Message;
import io.slurmcoroner.input.facts.ReasonText;
import io.slurmcoroner.input.facts.Source;
import io.slurmcoroner.input.facts.Timing;
import io.slurmcoroner.input.notes.OperatorNote;
import io.slurmcoroner.input.snapshot.NodeSnapshot;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.ReasonClass;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The operators' closes of one node's incidents. */
public final class Closes {
    private final Map<Fact, OperatorNote> notes = new TreeMap<>();
    private final Rules rules;

    /** Notes with other verbs are passed over. */
    public Closes(List<OperatorNote> ofNode, Rules rules) {
        this.rules = rules;
        for (OperatorNote note : ofNode) {
            if (note.verb() == OperatorNote.Verb.CLOSE) {
                notes.put(factOf(note), note);
            }
        }
    }

    private static Fact factOf(OperatorNote note) {
        String text = Text.shorten(note.by() + " closed " + note.incident(), Line.MAX_TEXT - "...".length());
        return new Fact(
                new Line(note.at(), Timing.EXACT, Source.OPERATOR, "", 0, 0, text, false, 0),
                new Message(
                        Kind.INCIDENT_CLOSED,
                        null,
                        null,
                        note.nodes(),
                        note.incident(),
                        null,
                        null,
                        note.by(),
                        null,
                        null));
    }

    public Collection<Fact> facts() {
        return notes.keySet();
    }

    /** The first close of the incident with this id. */
    public @Nullable Fact of(String id) {
        return facts().stream()
                .filter(close -> id.equals(close.message().target()))
                .findFirst()
                .orElse(null);
    }

    /** Whether a close is about this outage, one that it has superseded, or the hang that opened it. */
    boolean ends(Fact close, Fact opener, ReasonClass reasonClass) {
        OperatorNote note = requireNonNull(notes.get(close));
        long start = requireNonNullElse(note.incidentStart(), note.at());
        return isOfOutage(note)
                ? opener.at() <= start + rules.neighbour()
                : reasonClass == ReasonClass.kill_failed && start >= opener.at() - rules.silence();
    }

    /** Whether a snapshot only repeats a reason that an operator has closed, as a retired node's does for ever. */
    boolean cover(Said said) {
        NodeSnapshot snapshot = requireNonNull(said.node());
        boolean killFailure = snapshot.reason() != null && ReasonText.isKillFailure(snapshot.reason());
        return snapshot.isOut()
                && notes.values().stream()
                        .anyMatch(note -> note.at() < said.at()
                                && requireNonNullElse(snapshot.reasonAt(), 0L) <= note.at()
                                && (killFailure || isOfOutage(note)));
    }

    private static boolean isOfOutage(OperatorNote note) {
        return Ids.isOfOutage(requireNonNull(note.incident()));
    }
}

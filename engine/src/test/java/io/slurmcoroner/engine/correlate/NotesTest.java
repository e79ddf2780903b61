package io.slurmcoroner.engine.correlate;

import static io.slurmcoroner.engine.support.Polled.note;
import static io.slurmcoroner.engine.support.Polled.out;
import static io.slurmcoroner.engine.support.Polled.poll;
import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.engine.support.Stages;
import io.slurmcoroner.engine.support.Story;
import io.slurmcoroner.input.notes.OperatorNote;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Note;
import io.slurmcoroner.schemas.NoteKind;
import io.slurmcoroner.schemas.Status;
import java.util.List;
import org.junit.jupiter.api.Test;

class NotesTest {
    private static final OperatorNote.Verb ACK = OperatorNote.Verb.ACK;
    private static final OperatorNote.Verb CLOSE = OperatorNote.Verb.CLOSE;

    @Test
    void anAckReachesItsIncidentAndResolvesNothing() {
        Story story = new Story().hang("a1", 0, 7, 1000);

        Incident incident = story.noted(note(300, ACK, story.incident())).incident();

        assertThat(incident.getNotes()).containsExactly(new Note(Story.at(300), "ana", NoteKind.ack, "on it"));
        assertThat(incident.getStatus()).isEqualTo(Status.open);
    }

    @Test
    void aNoteFollowsItsIncidentToItsSuccessor() {
        Story story = new Story().drain(90, "a1", "Kill task failed");
        story.noted(note(300, ACK, story.incident()));

        Incident named = story.verdict("a1", 90, 7, "batch").incident();

        assertThat(named.getJob().getId()).isEqualTo(7);
        assertThat(named.getNotes()).hasSize(1);
    }

    @Test
    void aClosedNodeStaysClosedThoughSlurmRepeatsItsReason() {
        Story story = new Story().drain(0, "a1", "retired").says(poll(60, out("a1", "DRAIN", "retired", 0)));
        story.noted(note(300, CLOSE, story.incident()))
                .controller(400, "error: Nodes a1 not responding")
                .says(poll(600, out("a1", "DRAIN", "retired", 0)));

        assertThat(story.incident().getStatus()).isEqualTo(Status.resolved);
        assertThat(story.incident().getSummary()).endsWith("closed by ana");
    }

    @Test
    void aNewReasonAfterACloseIsANewIncident() {
        Story story = new Story().drain(0, "a1", "retired");
        story.noted(note(300, CLOSE, story.incident())).says(poll(600, out("a1", "DOWN", "Not responding", 500)));

        assertThat(story.incidents()).extracting(Incident::getStatus).containsExactly(Status.resolved, Status.open);
    }

    @Test
    void aStormCanBeClosed() {
        Story story = new Story().controller(0, "error: Nodes a[1-4] not responding, setting DOWN");
        Incident storm = story.incidents().stream()
                .filter(each -> each.getKind() == IncidentKind.storm)
                .findFirst()
                .orElseThrow();

        List<Incident> incidents =
                new Stages().feed(story.noted(note(300, CLOSE, storm))).settle().incidents();

        assertThat(incidents)
                .filteredOn(each -> each.getStatus() == Status.resolved)
                .extracting(Incident::getId)
                .containsExactly(storm.getId());
    }
}

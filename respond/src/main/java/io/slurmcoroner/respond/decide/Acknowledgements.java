package io.slurmcoroner.respond.decide;

import io.slurmcoroner.respond.state.AuditRecord;
import io.slurmcoroner.respond.state.PageState;
import io.slurmcoroner.respond.state.PageState.Ack;
import io.slurmcoroner.respond.state.PageState.Phase;
import io.slurmcoroner.respond.state.StateChanges;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Note;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Knows which incidents a person has taken. An ack takes the whole page as it then was, and mutes it. */
record Acknowledgements(PageTable table, StateChanges changes) {
    boolean cover(Incident incident) {
        PageState page = table.pageOf(incident);
        return IncidentNotes.ack(incident).isPresent() || (page != null && page.acknowledges(incident.getId()));
    }

    void takeUp(Instant now) {
        for (PageState page : table.all()) {
            Ack before = page.ack();
            table.known(page.incidents()).stream()
                    .flatMap(incident -> acksOf(incident, page).map(ack -> Map.entry(incident, ack)))
                    .max(Comparator.comparing(said -> said.getValue().getAt()))
                    .filter(said -> before == null || said.getValue().getAt().isAfter(before.at()))
                    .ifPresent(said -> take(page, said.getKey(), said.getValue(), now));
        }
    }

    private static Stream<Note> acksOf(Incident incident, PageState page) {
        return Stream.concat(
                IncidentNotes.ack(incident).stream(),
                IncidentNotes.reasonAfter(page.firedAt(), incident)
                        .filter(unused -> page.phase() == Phase.FIRING)
                        .stream());
    }

    private void take(PageState page, Incident named, Note ack, Instant now) {
        // After a stop, an ack and a later incident arrive together, and nobody has seen that incident.
        List<String> taken = table.known(page.incidents()).stream()
                .filter(each -> page.acknowledges(each.getId())
                        || IncidentNotes.ack(each).isPresent()
                        || IncidentTimes.knownAt(each)
                                .filter(ack.getAt()::isBefore)
                                .isEmpty())
                .map(Incident::getId)
                .toList();
        PageState acknowledged = page.with(new Ack(ack.getAt(), taken));
        String byWhom = IncidentNotes.byWhom(ack);
        table.store(page.phase() == Phase.FIRING ? acknowledged.mutedAs("acknowledged " + byWhom) : acknowledged);
        changes.audit(AuditRecord.of(now, "acknowledged", page, named.getId(), byWhom));
    }
}

package io.slurmcoroner.engine.publish;

import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.History;
import io.slurmcoroner.schemas.HistoryWindow;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Status;
import java.nio.ByteBuffer;

/**
 * The last revision of a record.
 *
 * @param at the wall-clock time of its publication
 * @param form the record without what never causes a revision
 */
public record Published(String id, long revision, long at, Status status, ByteBuffer form) {
    /** Whether publishing this incident would say nothing new. */
    public boolean isFormOf(Incident incident) {
        return form.equals(formOf(incident));
    }

    /** Of the node's history, only whether it is a repeat offender causes a revision. */
    static ByteBuffer formOf(Incident incident) {
        History history = incident.getHistory();
        HistoryWindow uncounted = new HistoryWindow(0, 0, 0);
        incident.setHistory(history == null ? null : new History(uncounted, uncounted, history.getRepeatOffender()));
        ByteBuffer form = ByteBuffer.wrap(Codec.INCIDENTS.encode(incident));
        incident.setHistory(history);
        return form;
    }

    public boolean isStanding() {
        return status != Status.withdrawn;
    }
}

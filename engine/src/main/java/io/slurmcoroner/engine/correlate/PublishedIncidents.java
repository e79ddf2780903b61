package io.slurmcoroner.engine.correlate;

import io.slurmcoroner.engine.publish.Published;
import io.slurmcoroner.engine.publish.Publisher;
import io.slurmcoroner.engine.state.Expiry;
import io.slurmcoroner.engine.state.Key;
import io.slurmcoroner.engine.state.State;
import io.slurmcoroner.engine.state.Table;
import io.slurmcoroner.engine.state.TableName;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Status;
import org.jspecify.annotations.Nullable;

/** Publishes a cluster's incidents, and keeps the last revision of each by its id. */
final class PublishedIncidents {
    /** An incident as it was last published. */
    record IncidentRow(Published published, boolean inStorm) {}

    private final Table<IncidentRow> rows;
    private final Expiry expiry;
    private final Publisher publisher;

    PublishedIncidents(State state, String cluster, Expiry expiry, Publisher publisher) {
        rows = state.table(TableName.INCIDENTS, cluster, IncidentRow.class);
        this.expiry = expiry;
        this.publisher = publisher;
    }

    @Nullable
    IncidentRow row(String id) {
        return rows.get(Key.of(id));
    }

    @Nullable
    Published last(String id) {
        IncidentRow row = row(id);
        return row == null ? null : row.published();
    }

    void publish(Incident incident) {
        Published published = publisher.publish(last(incident.getId()), incident);
        rows.update(
                Key.of(incident.getId()),
                new IncidentRow(published, incident.getStormId() != null),
                expiry.ofIncident(incident.getStatus() == Status.open));
    }

    void withdraw(String id, @Nullable String successor) {
        Published last = last(id);
        if (last != null && last.isStanding()) {
            rows.put(Key.of(id), new IncidentRow(publisher.withdraw(last, successor), false), expiry.ofLine());
        }
    }
}

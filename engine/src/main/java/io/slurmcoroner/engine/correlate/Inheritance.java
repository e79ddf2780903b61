package io.slurmcoroner.engine.correlate;

import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.state.Expiry;
import io.slurmcoroner.engine.state.Key;
import io.slurmcoroner.engine.state.State;
import io.slurmcoroner.engine.state.Table;
import io.slurmcoroner.engine.state.TableName;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Status;

/** What an upgrade has settled for one cluster, so that new rules do not rewrite what operators have been told. */
public final class Inheritance {
    /**
     * What holds for one incident.
     *
     * @param storm whether an earlier release called it a storm
     * @param oldUntil it is historical until it has evidence that is later than this
     */
    record Inherited(boolean storm, long oldUntil) {}

    private final Table<Inherited> byId;
    private final Expiry expiry;

    public Inheritance(State state, String cluster, Rules rules) {
        byId = state.table(TableName.INHERITANCE, cluster, Inherited.class);
        expiry = new Expiry(state, rules.retention());
    }

    /** It stays a storm, though today's rules might put it down to chance. */
    public void keepStorm(String id, boolean open) {
        byId.put(Key.of(id), new Inherited(true, Long.MIN_VALUE), expiry.ofIncident(open));
    }

    /** Only today's rules find it, so it is no news until something more happens to it. */
    public void keepHistorical(Incident incident) {
        byId.put(
                Key.of(incident.getId()),
                new Inherited(false, incident.getLastEvidenceAt().toEpochMilli()),
                expiry.ofIncident(incident.getStatus() == Status.open));
    }

    boolean isStorm(String id) {
        Inherited inherited = byId.get(Key.of(id));
        return inherited != null && inherited.storm();
    }

    boolean isHistorical(Incident incident) {
        Inherited inherited = byId.get(Key.of(incident.getId()));
        return inherited != null && incident.getLastEvidenceAt().toEpochMilli() <= inherited.oldUntil();
    }
}

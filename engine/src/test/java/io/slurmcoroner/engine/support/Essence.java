package io.slurmcoroner.engine.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.engine.analysis.Findings;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.History;
import io.slurmcoroner.schemas.HistoryWindow;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.KillRecord;
import io.slurmcoroner.schemas.RefusedCancel;
import java.util.ArrayList;
import java.util.List;

/** Records without the fields that the invariant lets differ. */
public final class Essence {
    private Essence() {}

    public static List<String> of(Findings findings) {
        List<String> records = new ArrayList<>();
        for (Incident incident : findings.incidents()) {
            records.add(Codec.INCIDENTS.toJson(Incident.newBuilder(incident)
                    .setRevision(0)
                    .setHistorical(false)
                    .setActionable(false)
                    .setHistory(
                            incident.getHistory() != null
                                            && incident.getHistory().getRepeatOffender()
                                    ? new History(new HistoryWindow(0, 0, 0), new HistoryWindow(0, 0, 0), true)
                                    : null)
                    .build()));
        }
        for (KillRecord kill : findings.kills()) {
            records.add(Codec.KILLS.toJson(KillRecord.newBuilder(kill)
                    .setRevision(0)
                    .setHistorical(false)
                    .build()));
        }
        for (RefusedCancel refusal : findings.refusals()) {
            records.add(Codec.REFUSALS.toJson(
                    RefusedCancel.newBuilder(refusal).setRevision(0).build()));
        }
        return records;
    }

    /** Fails with the records that differ, and only those. */
    public static void assertSame(Findings actual, Findings expected) {
        List<String> extra = new ArrayList<>(of(actual));
        List<String> missing = new ArrayList<>(of(expected));
        extra.removeAll(of(expected));
        missing.removeAll(of(actual));
        assertThat(extra).as("what differs from analyze").isEqualTo(missing);
    }
}

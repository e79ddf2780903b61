package io.slurmcoroner.views.model;

import io.slurmcoroner.engine.explain.ControllerLog;
import io.slurmcoroner.input.snapshot.Snapshot;
import io.slurmcoroner.views.text.Times;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where the records came from. */
public interface RecordSource {
    /**
     * What this source shows, and what it cannot.
     *
     * @param spans the times in each cluster's records
     */
    Coverage coverage(Map<String, ClusterSpan> spans, Times times);

    /** Null where the log's lines were not read, as from the topics of results. */
    default ControllerLog.@Nullable Summary controller(TimeRange period) {
        return null;
    }

    /** By cluster, all its nodes as a host list, where Slurm has listed them. */
    default Map<String, String> fleets() {
        return Map.of();
    }

    /** The same source, with the nodes that these snapshots list. */
    default RecordSource withFleetsIn(List<Snapshot> snapshots) {
        return SourceWithFleets.of(this, snapshots);
    }

    /** The same source, of whose records only some were kept. */
    default RecordSource filtered() {
        return (spans, times) -> coverage(spans, times)
                .and(new Coverage.Gap(
                        true, "Only the records that matched the filters are here, also in the figures."));
    }
}

package io.slurmcoroner.upgrade;

import io.slurmcoroner.schemas.Incident;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** What 0.1.0 had not judged yet when it stopped. An incident in that is news, and may page. */
final class UnfinishedWork {
    /** By cluster, the time of the earliest evidence that was still on its way. */
    private final Map<String, Long> from = new HashMap<>();

    private final Set<String> heldBack = new HashSet<>();

    void add(String cluster, long at) {
        from.merge(cluster, at, Math::min);
    }

    /** A key that was due may bear on anything in its cluster. */
    void add(Format1.DirtyKey key) {
        if (key.notBefore() == 0) {
            add(key.task().cluster(), Long.MIN_VALUE);
        } else {
            heldBack.add(key.task().name());
        }
    }

    boolean mayTouch(Incident incident) {
        return heldBack.contains(incident.getId())
                || incident.getLastEvidenceAt().toEpochMilli()
                        >= from.getOrDefault(incident.getCluster(), Long.MAX_VALUE);
    }
}

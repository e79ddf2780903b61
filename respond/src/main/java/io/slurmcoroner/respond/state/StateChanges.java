package io.slurmcoroner.respond.state;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What decisions have changed. Nothing that follows from them may happen before this is stored. */
public final class StateChanges {
    private final Map<String, Optional<StateEntry>> entries = new LinkedHashMap<>();
    private final List<AuditRecord> audits = new ArrayList<>();

    public void put(StateEntry entry) {
        entries.put(entry.key(), Optional.of(entry));
    }

    public void forget(StateEntry entry) {
        entries.put(entry.key(), Optional.empty());
    }

    public void audit(AuditRecord audit) {
        audits.add(audit);
    }

    /** By key; empty for an entry to forget. */
    public Map<String, Optional<StateEntry>> entries() {
        return Collections.unmodifiableMap(entries);
    }

    public List<AuditRecord> audits() {
        return Collections.unmodifiableList(audits);
    }

    public boolean isEmpty() {
        return entries.isEmpty() && audits.isEmpty();
    }

    public void clear() {
        entries.clear();
        audits.clear();
    }
}

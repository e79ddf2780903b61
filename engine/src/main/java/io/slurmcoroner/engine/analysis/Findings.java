package io.slurmcoroner.engine.analysis;

import io.slurmcoroner.engine.publish.Outbox;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.KillRecord;
import io.slurmcoroner.schemas.RefusedCancel;
import io.slurmcoroner.schemas.Status;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The last revision of every record that is not withdrawn, oldest first. */
public final class Findings implements Outbox {
    private static final Comparator<@Nullable Instant> UNKNOWN_FIRST = Comparator.nullsFirst(Comparator.naturalOrder());

    private final Map<String, Incident> incidents = new TreeMap<>();
    private final Map<String, KillRecord> kills = new TreeMap<>();
    private final Map<String, RefusedCancel> refusals = new TreeMap<>();
    private final List<String> failures = new ArrayList<>();
    private final boolean wantsKills;

    public Findings() {
        this(true);
    }

    public Findings(boolean wantsKills) {
        this.wantsKills = wantsKills;
    }

    @Override
    public boolean wantsKills() {
        return wantsKills;
    }

    @Override
    public synchronized void failed(String key, RuntimeException error) {
        failures.add(key + " was left out: " + error);
    }

    /** Revisions follow the clock, and the same files must always give the same bytes. */
    void forgetRevisions() {
        Stream.of(incidents, kills, refusals)
                .flatMap(records -> records.values().stream())
                .forEach(record -> record.put("revision", 1L));
    }

    /** Keeps only the series of repeated kills that hold one of these jobs. */
    void keepSeriesOf(LongPredicate jobs) {
        incidents
                .values()
                .removeIf(incident -> incident.getKind() == IncidentKind.repeated_kills
                        && incident.getMembers().getJobIds().stream().noneMatch(jobs::test));
    }

    /** One sentence for each job or node on which the rules failed. */
    public List<String> failures() {
        return failures.stream().sorted().toList();
    }

    @Override
    public synchronized void send(Incident incident) {
        incidents.compute(incident.getId(), (id, old) -> incident.getStatus() == Status.withdrawn ? null : incident);
    }

    @Override
    public synchronized void send(KillRecord kill) {
        kills.compute(kill.getId(), (id, old) -> kill.getStatus() == Status.withdrawn ? null : kill);
    }

    @Override
    public synchronized void send(RefusedCancel refusal) {
        refusals.compute(refusal.getId(), (id, old) -> refusal.getStatus() == Status.withdrawn ? null : refusal);
    }

    public List<Incident> incidents() {
        return incidents.values().stream()
                .sorted(Comparator.comparing(Incident::getStartedAt, UNKNOWN_FIRST))
                .toList();
    }

    public List<KillRecord> kills() {
        return kills.values().stream()
                .sorted(Comparator.comparing(kill -> kill.getTrigger().getAt(), UNKNOWN_FIRST))
                .toList();
    }

    public List<RefusedCancel> refusals() {
        return refusals.values().stream()
                .sorted(Comparator.comparing(RefusedCancel::getAt, UNKNOWN_FIRST))
                .toList();
    }
}

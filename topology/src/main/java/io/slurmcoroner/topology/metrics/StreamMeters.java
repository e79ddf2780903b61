package io.slurmcoroner.topology.metrics;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.slurmcoroner.input.facts.ClusterFact;
import io.slurmcoroner.input.parse.DropReason;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;

/** What the topology counts, in this process. Only the label {@code cluster} comes from the input, and it is capped. */
public final class StreamMeters {
    private static final int FAILURES_LOGGED = 100;

    private final Map<String, LongAdder> failedKeys = new HashMap<>();
    private final LongAdder records;
    private final LongAdder recognised;
    private final LongAdder deadLetters;
    private final Map<DropReason, LongAdder> dropped = new EnumMap<>(DropReason.class);
    private final Map<IncidentKind, LongAdder> revisions = new EnumMap<>(IncidentKind.class);
    private final AtomicLong betweenStages = new AtomicLong();
    private final AtomicLong dirtyKeys = new AtomicLong();
    private final AtomicLong dueKeys = new AtomicLong();
    private final ThreadLocal<Boolean> backlog = ThreadLocal.withInitial(() -> false);
    private final ClusterGauges clusters;
    private final TimeOffsets timeOffsets;

    public StreamMeters(MeterRegistry registry) {
        clusters = new ClusterGauges(registry);
        timeOffsets = new TimeOffsets(registry);
        records = counter(registry, "coroner.records", "Records read from the input topics");
        deadLetters = counter(registry, "coroner.dead.letters", "Records that could not be read");
        recognised = counter(registry, "coroner.lines", "Log lines by what became of them", "outcome", "recognised");
        for (DropReason reason : DropReason.values()) {
            String outcome = reason.name().toLowerCase(Locale.ROOT);
            dropped.put(
                    reason, counter(registry, "coroner.lines", "Log lines by what became of them", "outcome", outcome));
        }
        for (IncidentKind kind : IncidentKind.values()) {
            revisions.put(
                    kind,
                    counter(registry, "coroner.revisions", "Revisions of incidents published", "kind", kind.name()));
        }
        for (String stage : List.of("decode", "sessionize", "correlate")) {
            failedKeys.put(
                    stage,
                    counter(
                            registry,
                            "coroner.failed.keys",
                            "Jobs and nodes on which the rules failed",
                            "stage",
                            stage));
        }
        Gauge.builder("coroner.dirty.keys", dirtyKeys, AtomicLong::get)
                .description("Keys that wait for their evaluation")
                .register(registry);
    }

    private static LongAdder counter(MeterRegistry registry, String name, String description, String... tags) {
        LongAdder count = new LongAdder();
        FunctionCounter.builder(name, count, LongAdder::sum)
                .description(description)
                .tags(tags)
                .register(registry);
        return count;
    }

    /** Whether this process has read so many records and has nothing left to do. True only of a single instance. */
    public boolean isIdleAfter(long recordsRead) {
        return hasCaughtUpWith(recordsRead) && dirtyKeys.get() == 0;
    }

    /** As {@link #isIdleAfter}, but for the keys that are held back for a time. */
    public boolean hasCaughtUpWith(long recordsRead) {
        return records.sum() >= recordsRead && betweenStages.get() <= 0 && dueKeys.get() == 0;
    }

    /** Whether a stage of this process has keys left to evaluate. */
    public boolean hasDueKeys() {
        return dueKeys.get() > 0;
    }

    /** Notes what the last poll of this stream thread has shown. */
    public void threadHasBacklog(boolean has) {
        backlog.set(has);
    }

    public boolean threadHasBacklog() {
        return backlog.get();
    }

    public void recordRead() {
        records.increment();
    }

    public ClusterGauges clusters() {
        return clusters;
    }

    public void recognised(ClusterFact line, long shippedAt, long now) {
        recognised.increment();
        timeOffsets.compare(line.cluster(), line.fact().line(), shippedAt, now);
    }

    public void dropped(DropReason reason, int lines) {
        requireNonNull(dropped.get(reason)).add(lines);
    }

    public void deadLetter() {
        deadLetters.increment();
    }

    public void published(Incident incident) {
        requireNonNull(revisions.get(incident.getKind())).increment();
    }

    /** Counts it, and returns whether it is among the few that are worth a line in the log. */
    public boolean keyFailed(String stage) {
        LongAdder count = requireNonNull(failedKeys.get(stage));
        count.increment();
        long failed = count.sum();
        return failed <= FAILURES_LOGGED || Long.bitCount(failed) == 1;
    }

    public void batchSent() {
        betweenStages.incrementAndGet();
    }

    public void batchTakenUp() {
        betweenStages.decrementAndGet();
    }

    public void dirtyKeysChangedBy(int all, int due) {
        dirtyKeys.addAndGet(all);
        dueKeys.addAndGet(due);
    }
}

package io.slurmcoroner.bench.measure;

import io.slurmcoroner.bench.workload.LogLine;
import io.slurmcoroner.bench.workload.Planted;
import io.slurmcoroner.engine.analysis.LocalStages;
import io.slurmcoroner.engine.publish.Outbox;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.state.EncodedState;
import io.slurmcoroner.engine.state.HeapByteStore;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.input.envelope.RawLine;
import io.slurmcoroner.input.parse.LineParser;
import io.slurmcoroner.input.parse.ParseOptions;
import io.slurmcoroner.input.parse.Parsed;
import io.slurmcoroner.input.snapshot.Snapshot;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.KillRecord;
import io.slurmcoroner.schemas.RefusedCancel;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The product's stages in this process, on a clock that the caller sets, evaluating and saving after every line. */
final class HeapStages implements Outbox {
    private final LineParser parser = new LineParser(new ParseOptions("bench", (cluster, host) -> ZoneOffset.UTC));
    private final List<HeapByteStore> stores = List.of(new HeapByteStore(), new HeapByteStore());
    private final LocalStages stages = new LocalStages(
            List.of(new EncodedState(stores.get(0))),
            List.of(new EncodedState(stores.get(1))),
            cluster -> Rules.DEFAULTS,
            this,
            Integer.MAX_VALUE);
    private final Map<String, Incident> incidents = new HashMap<>();

    private long revisions;

    void accept(LogLine line, long now) {
        String file = line.fromController() ? "slurmctld.log" : "slurmd.log";
        RawLine raw = new RawLine(line.text(), line.host(), null, file, null, 0, -1, null, null, null, false);
        if (parser.parse(raw, Instant.ofEpochMilli(now)) instanceof Parsed.Recognised recognised) {
            stages.advanceTo(now);
            stages.add(recognised.fact());
            stages.evaluate();
        }
    }

    void accept(Snapshot snapshot, long now) {
        stages.advanceTo(now);
        stages.add(snapshot);
        stages.evaluate();
    }

    long revisions() {
        return revisions;
    }

    long nodesOut() {
        return incidents.values().stream()
                .filter(incident -> incident.getCurrent() != null)
                .count();
    }

    void sweep(long now) {
        stages.advanceTo(now);
        stages.sweep();
    }

    /** Evaluates what is held back, and fails unless these were all found. */
    void finish(List<Planted> planted) {
        stages.finish();
        Planted.requireAll(planted, incidents.values());
    }

    /** All keys and values, with those that have expired and are not swept yet. */
    long storedBytes() {
        return stores.stream()
                .flatMap(store -> store.entries().entrySet().stream())
                .mapToLong(row -> row.getKey().length + row.getValue().length)
                .sum();
    }

    @Override
    public void send(Incident incident) {
        incidents.put(incident.getId(), incident);
        revisions++;
    }

    @Override
    public void send(KillRecord kill) {}

    @Override
    public void send(RefusedCancel refusal) {}

    @Override
    public void failed(String key, RuntimeException error) {
        throw Failure.of("the rules failed on " + key, error);
    }
}

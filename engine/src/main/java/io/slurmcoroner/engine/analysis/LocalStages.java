package io.slurmcoroner.engine.analysis;

import io.slurmcoroner.engine.correlate.Correlator;
import io.slurmcoroner.engine.correlate.UnfiledRuns;
import io.slurmcoroner.engine.hop.HopBatches;
import io.slurmcoroner.engine.hop.Router;
import io.slurmcoroner.engine.hop.ToCorrelate;
import io.slurmcoroner.engine.hop.ToSessionize;
import io.slurmcoroner.engine.publish.Outbox;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.sessionize.Sessionizer;
import io.slurmcoroner.engine.state.Stage;
import io.slurmcoroner.engine.state.State;
import io.slurmcoroner.input.facts.ClusterFact;
import io.slurmcoroner.input.facts.ClusterInput;
import io.slurmcoroner.input.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Both stages in one process, with queues in place of the hops: for files, the upgrade, tests and benchmarks. */
public final class LocalStages {
    private final HopBatches hops;
    private final Router router;
    private final List<Sessionizer> sessionizers = new ArrayList<>();
    private final List<Correlator> correlators = new ArrayList<>();

    /** The router's, and one for each partition of Sessionize. */
    private final List<HopBatches> allHops = new ArrayList<>();

    private final Function<String, Rules> rules;
    private final int keysAtHand;
    private boolean onAllCores;
    private int unfiled;
    private long now;

    /** Each stage has one state for each partition, and saves whenever it has evaluated so many keys. */
    public LocalStages(
            List<State> ofSessionize,
            List<State> ofCorrelate,
            Function<String, Rules> rules,
            Outbox outbox,
            int keysAtHand) {
        this.rules = rules;
        this.keysAtHand = keysAtHand;
        hops = new HopBatches(ofSessionize.size());
        router = new Router(rules, hops);
        allHops.add(hops);
        for (State state : ofSessionize) {
            HopBatches own = new HopBatches(ofSessionize.size());
            allHops.add(own);
            sessionizers.add(new Sessionizer(state, rules, own, outbox));
        }
        ofCorrelate.forEach(state -> correlators.add(new Correlator(state, rules, outbox)));
    }

    /** Has the partitions work side by side from now on. The outbox must bear that. */
    void useAllCores() {
        onAllCores = true;
    }

    /** Sets the wall clock. */
    public void advanceTo(long wallClock) {
        now = wallClock;
    }

    public void add(ClusterInput input) {
        router.add(input);
        count();
    }

    public void addUndated(Snapshot snapshot, long at) {
        router.addUndated(snapshot, at);
        count();
    }

    void addProgress(ClusterFact line) {
        router.addProgress(line);
        count();
    }

    void drawOn(UnfiledRuns runs) {
        correlators.forEach(correlator -> correlator.drawOn(runs));
    }

    /** For what an earlier stage had already worked out. */
    public void add(String cluster, ToSessionize item) {
        hops.add(cluster, item);
        count();
    }

    public void add(String cluster, ToCorrelate item) {
        hops.add(cluster, item);
        count();
    }

    private void count() {
        if (++unfiled >= Router.BATCH) {
            file();
        }
    }

    public Rules rulesOf(String cluster) {
        return rules.apply(cluster);
    }

    /** Files all that has been added or is under way, and evaluates nothing. */
    private void file() {
        unfiled = 0;
        router.flush();
        while (deliver()) {
            save();
        }
    }

    private boolean deliver() {
        Map<Stage<?, ?>, List<Runnable>> work = new LinkedHashMap<>();
        BiConsumer<Stage<?, ?>, Runnable> give = (stage, filing) ->
                work.computeIfAbsent(stage, first -> new ArrayList<>()).add(filing);
        for (HopBatches each : allHops) {
            each.drain(
                    (batch, partition) -> give.accept(
                            sessionizers.get(partition),
                            () -> sessionizers.get(partition).add(batch.cluster(), batch.items(), now)),
                    (batch, partition) -> give.accept(
                            correlators.get(partition),
                            () -> correlators.get(partition).add(batch.cluster(), batch.items(), now)));
        }
        sideBySide(List.copyOf(work.values()), filings -> filings.forEach(Runnable::run));
        return !work.isEmpty();
    }

    private <T> void sideBySide(List<T> partitions, Consumer<T> work) {
        (onAllCores ? partitions.parallelStream() : partitions.stream()).forEach(work);
    }

    /** Files, and evaluates all that is due: jobs first, so that no node is evaluated without its hangs. */
    public void evaluate() {
        file();
        while (evaluateSome(sessionizers)) {
            file();
        }
        boolean more = true;
        while (more) {
            more = evaluateSome(correlators);
        }
    }

    /** Returns whether anything was due. */
    private boolean evaluateSome(List<? extends Stage<?, ?>> partitions) {
        List<? extends Stage<?, ?>> due =
                partitions.stream().filter(stage -> stage.isDue(now)).toList();
        sideBySide(due, stage -> {
            int[] left = {keysAtHand};
            stage.evaluate(now, () -> --left[0] > 0);
            stage.save();
        });
        return !due.isEmpty();
    }

    /** Evaluates everything, with no wait for what the stream would hold back. */
    public void finish() {
        for (OptionalLong due = OptionalLong.of(now); due.isPresent(); due = nextDue()) {
            now = Math.max(now, due.getAsLong());
            evaluate();
        }
    }

    private OptionalLong nextDue() {
        return stages().flatMapToLong(stage -> stage.dirtyKeys().nextDue().stream())
                .min();
    }

    public void sweep() {
        stages().forEach(stage -> stage.sweep(now));
    }

    private void save() {
        stages().forEach(Stage::save);
    }

    private Stream<Stage<?, ?>> stages() {
        return Stream.concat(sessionizers.stream(), correlators.stream());
    }
}

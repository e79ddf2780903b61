package io.slurmcoroner.engine.support;

import io.slurmcoroner.engine.analysis.Findings;
import io.slurmcoroner.engine.correlate.Correlator;
import io.slurmcoroner.engine.format.StoredFormat;
import io.slurmcoroner.engine.hop.HopBatches;
import io.slurmcoroner.engine.hop.Router;
import io.slurmcoroner.engine.hop.ToCorrelate;
import io.slurmcoroner.engine.hop.ToSessionize;
import io.slurmcoroner.engine.publish.Outbox;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.sessionize.Sessionizer;
import io.slurmcoroner.engine.state.EncodedState;
import io.slurmcoroner.engine.state.Stage;
import io.slurmcoroner.engine.state.State;
import io.slurmcoroner.input.facts.ClusterFact;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.KillRecord;
import io.slurmcoroner.schemas.RefusedCancel;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.avro.specific.SpecificRecordBase;

/** Both stages as the stream has them, with encoded stores and hops, but on a clock and in an order of the test's own. */
public final class Stages implements Outbox {
    public static final int PARTITIONS = 2;

    /** One partition of one stage: its store and its hop. */
    private static final class Partition {
        final CountingStore store = new CountingStore();
        final Deque<byte[]> hop = new ArrayDeque<>();
    }

    /** All that a transaction changes, as it was at a commit. */
    private record Commit(List<Map<byte[], byte[]>> stores, List<List<byte[]>> hops, int records) {}

    private final Rules rules;
    private final List<Partition> partitions =
            Stream.generate(Partition::new).limit(2 * PARTITIONS).toList();
    private final List<SpecificRecordBase> records = new ArrayList<>();
    private final List<String> failures = new ArrayList<>();
    private final List<Consumer<Router>> uncommitted = new ArrayList<>();
    private final List<Stage<?, ?>> stages = new ArrayList<>();
    private HopBatches hops;
    private Router router;
    private Commit commit;
    private boolean toleratesFailures;
    private int hopItems;
    private long now = Story.NOW.toEpochMilli();

    public Stages() {
        this(Rules.DEFAULTS);
    }

    public Stages(Rules rules) {
        this.rules = rules;
        start();
        commit();
    }

    private void start() {
        hops = new HopBatches(PARTITIONS);
        router = new Router(cluster -> rules, hops);
        stages.clear();
        for (Partition partition : partitions) {
            State state = new EncodedState(partition.store);
            state.advanceTo(now);
            stages.add(
                    stages.size() < PARTITIONS
                            ? new Sessionizer(state, cluster -> rules, hops, this)
                            : new Correlator(state, cluster -> rules, this));
        }
    }

    public void commit() {
        send();
        uncommitted.clear();
        commit = new Commit(
                partitions.stream()
                        .<Map<byte[], byte[]>>map(each -> new TreeMap<>(each.store.entries()))
                        .toList(),
                partitions.stream()
                        .<List<byte[]>>map(each -> List.copyOf(each.hop))
                        .toList(),
                records.size());
    }

    /** Takes back everything since the last commit, forgets all but the stores, and reads those lines again. */
    public void crash() {
        for (int i = 0; i < partitions.size(); i++) {
            partitions.get(i).store.entries().clear();
            partitions.get(i).store.entries().putAll(commit.stores().get(i));
            partitions.get(i).hop.clear();
            partitions.get(i).hop.addAll(commit.hops().get(i));
        }
        records.subList(commit.records(), records.size()).clear();
        start();
        uncommitted.forEach(item -> item.accept(router));
    }

    /** Forgets all but the stores, with nothing under way. */
    public Stages restart() {
        drain().start();
        return this;
    }

    /** Adds a line to Decode's open batch. */
    public void accept(ClusterFact line) {
        accept(to -> to.add(line));
    }

    /** The same for anything that Decode routes. */
    public void accept(Consumer<Router> item) {
        uncommitted.add(item);
        item.accept(router);
    }

    private void send() {
        router.flush();
        hops.drain(
                (batch, to) -> enqueue(
                        to,
                        batch.items(),
                        StoredFormat.of(ToSessionize.Batch.class).encode(batch, 0)),
                (batch, to) -> enqueue(
                        PARTITIONS + to,
                        batch.items(),
                        StoredFormat.of(ToCorrelate.Batch.class).encode(batch, 0)));
    }

    private void enqueue(int partition, List<?> items, byte[] batch) {
        hopItems += items.size();
        partitions.get(partition).hop.add(batch);
    }

    /** Lets one of the four partitions take its next batch, and evaluate so many keys. */
    public void step(int partition, int keys) {
        send();
        take(partition);
        evaluate(partition, keys);
    }

    private void take(int partition) {
        byte[] bytes = partitions.get(partition).hop.poll();
        if (bytes != null && stages.get(partition) instanceof Sessionizer sessionizer) {
            ToSessionize.Batch batch = StoredFormat.of(ToSessionize.Batch.class).decode(bytes, 0);
            sessionizer.add(batch.cluster(), batch.items(), now);
        } else if (bytes != null && stages.get(partition) instanceof Correlator correlator) {
            ToCorrelate.Batch batch = StoredFormat.of(ToCorrelate.Batch.class).decode(bytes, 0);
            correlator.add(batch.cluster(), batch.items(), now);
        }
    }

    private void evaluate(int partition, int keys) {
        AtomicInteger left = new AtomicInteger(keys);
        stages.get(partition).evaluate(now, () -> left.decrementAndGet() > 0);
        stages.get(partition).save();
        send();
    }

    /** Works until no hop holds anything and no key is due. Correlate gets all that Sessionize has to say at once. */
    public Stages drain() {
        send();
        do {
            for (int partition = 0; partition < PARTITIONS; partition++) {
                step(partition, Integer.MAX_VALUE);
            }
        } while (partitions.stream().limit(PARTITIONS).anyMatch(each -> !each.hop.isEmpty()));
        for (int partition = PARTITIONS; partition < partitions.size(); partition++) {
            while (!partitions.get(partition).hop.isEmpty()) {
                take(partition);
            }
            evaluate(partition, Integer.MAX_VALUE);
        }
        return this;
    }

    /** Each line is a batch of its own. */
    public Stages feed(Story story) {
        story.routed().forEach(item -> {
            accept(item);
            drain();
        });
        return this;
    }

    /** All lines are one batch. */
    public Stages feedAtOnce(Story story) {
        story.routed().forEach(this::accept);
        return drain();
    }

    /** Lets time pass, then evaluates and sweeps. */
    public Stages after(Duration time) {
        now += time.toMillis();
        drain();
        stages.forEach(stage -> stage.sweep(now));
        return this;
    }

    /** Waits for all that is held back. */
    public Findings settle() {
        do {
            after(Duration.ofMinutes(2));
        } while (pending() > 0);
        return findings();
    }

    public int pending() {
        return stages.stream().mapToInt(stage -> stage.dirtyKeys().size()).sum();
    }

    public Findings findings() {
        Findings findings = new Findings();
        revisions().forEach(findings::send);
        killRevisions().forEach(findings::send);
        recordsOf(RefusedCancel.class).forEach(findings::send);
        return findings;
    }

    /** Every revision of every incident, in the order of publication. */
    public List<Incident> revisions() {
        return recordsOf(Incident.class);
    }

    public List<KillRecord> killRevisions() {
        return recordsOf(KillRecord.class);
    }

    private <T> List<T> recordsOf(Class<T> type) {
        return records.stream().filter(type::isInstance).map(type::cast).toList();
    }

    public List<CountingStore> stores() {
        return partitions.stream().map(each -> each.store).toList();
    }

    public int storedKeys() {
        return stores().stream().mapToInt(store -> store.entries().size()).sum();
    }

    /** The items that have been encoded for a hop. */
    public int hopItems() {
        return hopItems;
    }

    /** From now on a key on which the rules fail is listed here, and does not fail the test. */
    public List<String> tolerateFailures() {
        toleratesFailures = true;
        return failures;
    }

    @Override
    public void failed(String key, RuntimeException error) {
        if (!toleratesFailures) {
            throw new AssertionError(key, error);
        }
        failures.add(key);
    }

    @Override
    public void send(Incident incident) {
        records.add(incident);
    }

    @Override
    public void send(KillRecord kill) {
        records.add(kill);
    }

    @Override
    public void send(RefusedCancel refusal) {
        records.add(refusal);
    }
}

package io.slurmcoroner.respond;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.connectors.kafka.TopicReader;
import io.slurmcoroner.respond.decide.Decisions;
import io.slurmcoroner.respond.decide.DueCommand;
import io.slurmcoroner.respond.decide.Feed;
import io.slurmcoroner.respond.decide.FiredPage;
import io.slurmcoroner.respond.decide.IncidentFilter;
import io.slurmcoroner.respond.decide.Receipt;
import io.slurmcoroner.respond.decide.ResponsePolicy;
import io.slurmcoroner.respond.output.OutputThread;
import io.slurmcoroner.respond.output.SiteCommand;
import io.slurmcoroner.respond.state.Attempt;
import io.slurmcoroner.respond.state.AuditRecord;
import io.slurmcoroner.respond.state.LatchLift;
import io.slurmcoroner.respond.state.PageState;
import io.slurmcoroner.respond.state.SkippedOffset;
import io.slurmcoroner.respond.state.StateChanges;
import io.slurmcoroner.respond.state.StateEntry;
import io.slurmcoroner.respond.store.ResponderTopics;
import io.slurmcoroner.respond.store.StateWriter;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.Incident;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One responder's time in charge. It begins from the topics alone, so a restart and a failover are the same thing. */
final class LeaderSession implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LeaderSession.class);

    private record Running(DueCommand run, FutureTask<SiteCommand.Result> result) {}

    private final ResponderTopics topics;
    private final IncidentFilter filter;
    private final Outputs outputs;
    private final Clock clock;
    private final ResponderMeters meters;
    private final Consumer<AuditRecord> audits;
    private final Deque<Runnable> closers = new ArrayDeque<>();
    private final Map<Integer, Long> skippedUpTo = new HashMap<>();
    private final Queue<Receipt> receipts = new ConcurrentLinkedQueue<>();
    private final Set<String> clusters = new HashSet<>();
    private final StateWriter writer;
    private final TopicReader state;
    private final TopicReader incidents;
    private final Decisions decisions;
    private final List<OutputThread> outputThreads;
    private @Nullable Running running;

    LeaderSession(
            ResponderTopics topics,
            ResponsePolicy policy,
            Feed feed,
            Outputs outputs,
            Clock clock,
            ResponderMeters meters,
            Consumer<AuditRecord> audits) {
        this.topics = topics;
        filter = policy.filter();
        this.outputs = outputs;
        this.clock = clock;
        this.meters = meters;
        this.audits = audits;
        try {
            // First the fence, so that what is read next is all that the last holder will ever write.
            writer = new StateWriter(topics);
            closers.push(writer::close);
            state = new TopicReader(topics.kafka(), topics.stateTopic());
            closers.push(state::close);
            incidents = new TopicReader(topics.kafka(), topics.kafka().topics().incidents());
            closers.push(incidents::close);
            Collection<StateEntry> stored = topics.read(state);
            for (StateEntry entry : stored) {
                if (entry instanceof SkippedOffset skipped) {
                    skippedUpTo.put(skipped.partition(), skipped.offset());
                }
            }
            decisions = new Decisions(policy, stored, feed);
            outputThreads = outputs.start(topics.name(), clock, meters.registry(), receipts::add);
        } catch (RuntimeException e) {
            closers.forEach(Runnable::run);
            throw e;
        }
    }

    /** Reads all that is committed, decides, stores, and only then acts. */
    void tick() {
        for (StateEntry entry : topics.read(state)) {
            if (entry instanceof LatchLift lift) {
                decisions.lift(lift);
            }
        }
        int known = clusters.size();
        incidents.readToEnd(this::read);
        if (clusters.size() > known) {
            filter.doubt(clusters).ifPresent(LOG::warn);
        }
        collect(false);
        Optional<DueCommand> run = decisions.decide(now());
        commit();
        run.ifPresent(this::start);
        List<FiredPage> pages = decisions.firedPages();
        outputThreads.forEach(output -> output.offer(pages));
        int firing = (int) pages.stream()
                .filter(fired -> fired.firing() && fired.page().urgency() != PageState.Urgency.DIGEST)
                .count();
        meters.state(true, firing, decisions.shutLatches().size());
    }

    /** Waits for the running command and the last deliveries, and stores how they ended. */
    void finish() {
        outputThreads.forEach(OutputThread::close);
        collect(true);
        commit();
    }

    private void accept(Incident incident) {
        clusters.add(incident.getCluster());
        decisions.accept(incident, now());
    }

    private void read(ConsumerRecord<byte[], byte[]> record) {
        TopicReader.decoding(Codec.INCIDENTS, this::accept, reason -> {
                    if (record.offset() > skippedUpTo.getOrDefault(record.partition(), -1L)) {
                        LOG.warn("{}; it goes to the dead letters", reason);
                        writer.deadLetter(record, reason);
                        meters.unreadable(1);
                    }
                })
                .accept(record);
    }

    private void start(DueCommand run) {
        SiteCommand program =
                requireNonNull(outputs.commands().get(run.attempt().action()));
        FutureTask<SiteCommand.Result> result = new FutureTask<>(() -> program.run(run.incident()));
        new Thread(result, "respond-command").start();
        running = new Running(run, result);
    }

    private void collect(boolean wait) {
        for (Receipt receipt = receipts.poll(); receipt != null; receipt = receipts.poll()) {
            decisions.received(receipt, now());
        }
        Running command = running;
        if (command != null && (wait || command.result().isDone())) {
            SiteCommand.Result result = resultOf(command);
            decisions.finished(command.run(), result.outcome(), result.detail(), now());
            running = null;
        }
    }

    private static SiteCommand.Result resultOf(Running command) {
        try {
            return command.result().get();
        } catch (ExecutionException e) {
            throw new IllegalStateException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return new SiteCommand.Result(Attempt.Outcome.UNKNOWN, "the responder stopped while the command ran");
        }
    }

    private void commit() {
        StateChanges changes = decisions.changes();
        if (!changes.isEmpty()) {
            writer.commit(changes);
            changes.audits().forEach(audits.andThen(meters::count));
            changes.clear();
        }
    }

    private Instant now() {
        return Instant.ofEpochMilli(clock.millis());
    }

    /** A command that still runs is left to end within its timeout: to kill it halfway would be worse. */
    @Override
    public void close() {
        meters.state(false, 0, 0);
        outputThreads.forEach(OutputThread::close);
        closers.forEach(Runnable::run);
    }
}

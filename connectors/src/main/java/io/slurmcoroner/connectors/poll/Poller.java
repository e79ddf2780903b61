package io.slurmcoroner.connectors.poll;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.monitor.BackgroundLoop;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.snapshot.NodeSnapshot;
import io.slurmcoroner.input.snapshot.PollRecords;
import io.slurmcoroner.input.snapshot.Snapshot;
import io.slurmcoroner.input.text.Text;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Polls Slurm again and again. A poll that fails sends nothing, so the last one that was whole stays in force. */
public final class Poller {
    private static final Duration USERS_EVERY = Duration.ofHours(1);
    private static final Duration SAY_AGAIN = Duration.ofMinutes(15);
    private static final Duration PAUSE = Duration.ofMillis(100);
    // Any user can write a line that asks for a poll, and each poll takes the controller's locks.
    private static final Duration LEAST_GAP = Duration.ofSeconds(5);
    // The controller may log each refused question as a security violation.
    private static final Duration AFTER_DENIAL = Duration.ofMinutes(5);

    private final PollOptions options;
    private final InstantSource clock;
    private final Consumer<String> notices;
    private final AccountingPoller accounting;
    private final PollRecords records = PollRecords.ofPoller();
    private final Map<PollTrouble.Kind, Counter> failures = new EnumMap<>(PollTrouble.Kind.class);
    private volatile Optional<String> obstacle = Optional.of("no poll yet");
    private volatile Instant succeededAt;
    private volatile double nodesOut = Double.NaN;
    private volatile boolean wanted;
    private boolean denied;
    private Instant usersAt = Instant.EPOCH;
    private Instant saidAt = Instant.EPOCH;
    private List<PollTrouble.Kind> said = List.of();

    /** Notices may quote what scontrol printed, which is untrusted text. */
    public Poller(PollOptions options, InstantSource clock, MeterRegistry meters, Consumer<String> notices) {
        this.options = options;
        this.clock = clock;
        this.notices = notices;
        accounting = new AccountingPoller(options, System.getProperty("user.name"), clock, meters, notices);
        succeededAt = clock.instant();
        for (PollTrouble.Kind kind : PollTrouble.Kind.values()) {
            failures.put(
                    kind,
                    Counter.builder("coroner.poll.failures")
                            .description("Polls, or parts of one, that were not made")
                            .tag("cause", kind.label())
                            .register(meters));
        }
        Gauge.builder(
                        "coroner.poll.age.seconds",
                        () -> Duration.between(succeededAt, clock.instant()).toSeconds())
                .description("Since the state of the nodes was last sent, or since the start")
                .register(meters);
        Gauge.builder("coroner.poll.nodes.out", () -> nodesOut)
                .description("Nodes that Slurm calls down, drained or failed; NaN while polls fail")
                .register(meters);
    }

    /** Why the last poll was not sent. */
    public Optional<String> obstacle() {
        return obstacle;
    }

    /** Has the next poll begin as soon as the last is five seconds old. */
    void askSoon() {
        wanted = true;
    }

    boolean isDue(Duration sinceLast) {
        if (denied && sinceLast.compareTo(AFTER_DENIAL) < 0) {
            return false;
        }
        return sinceLast.compareTo(options.interval()) >= 0 || (wanted && sinceLast.compareTo(LEAST_GAP) >= 0);
    }

    /** Waits for Kafka and the log topic, then polls until it is stopped. */
    public void run(Kafka kafka, BooleanSupplier stop) {
        if (!kafka.await(stop, kafka.topics().logs())) {
            return;
        }
        // The snapshot goes first, so that what is out already is old news before any row tells of it.
        try (PollTopic topic = new PollTopic(kafka);
                BackgroundLoop beside = new BackgroundLoop("accounting", stopped -> {
                    if (options.accounting()) {
                        accounting.run(kafka, () -> obstacle.isEmpty(), stopped);
                    }
                })) {
            while (!stop.getAsBoolean()) {
                beside.check();
                long began = System.nanoTime();
                turn(topic, stop);
                while (!isDue(Duration.ofNanos(System.nanoTime() - began)) && !stop.getAsBoolean()) {
                    LockSupport.parkNanos(PAUSE.toNanos());
                }
            }
        } catch (CancellationException stopped) {
            // A poll that was under way is dropped.
        }
    }

    /**
     * Makes one poll, and says what it held.
     *
     * @throws Failure if it was not sent
     */
    public String once(PollSink sink) {
        try {
            return summary(poll(sink, () -> false, gap -> notices.accept(gap.reason())));
        } catch (PollTrouble trouble) {
            throw Failure.of(trouble.reason(), trouble);
        }
    }

    /** One poll of many: trouble is counted each time, and said when it is new. */
    void turn(PollSink sink, BooleanSupplier stop) {
        // Before the question, since its answer may not show a line that is read meanwhile.
        wanted = false;
        List<PollTrouble> troubles = new ArrayList<>();
        try {
            Snapshot snapshot = poll(sink, stop, troubles::add);
            if (obstacle.isPresent() || (troubles.isEmpty() && !said.isEmpty())) {
                notices.accept("polled " + summary(snapshot));
            }
            obstacle = Optional.empty();
        } catch (PollTrouble trouble) {
            troubles.add(trouble);
            obstacle = Optional.of(trouble.reason());
            nodesOut = Double.NaN;
        }
        List<PollTrouble.Kind> kinds = troubles.stream().map(PollTrouble::kind).toList();
        denied = obstacle.isPresent() && kinds.contains(PollTrouble.Kind.DENIED);
        kinds.forEach(kind -> Objects.requireNonNull(failures.get(kind)).increment());
        if (!kinds.equals(said) || clock.instant().isAfter(saidAt.plus(SAY_AGAIN))) {
            String effect =
                    obstacle.isPresent() ? "no poll, so the nodes' state is not known: " : "a poll lacks a part: ";
            troubles.forEach(trouble -> notices.accept(effect + trouble.reason()));
            said = kinds;
            saidAt = clock.instant();
        }
    }

    private Snapshot poll(PollSink sink, BooleanSupplier stop, Consumer<PollTrouble> gaps) throws PollTrouble {
        Instant at = clock.instant();
        boolean withUsers = options.users() && !at.isBefore(usersAt.plus(USERS_EVERY));
        Snapshot snapshot = new SlurmQuestions(options, clock, stop).ask(withUsers, gaps);
        sink.send(records.write(snapshot));
        usersAt = withUsers ? at : usersAt;
        succeededAt = at;
        nodesOut = (double) count(snapshot, true);
        return snapshot;
    }

    private static String summary(Snapshot snapshot) {
        long out = count(snapshot, true);
        return Text.count(out + count(snapshot, false), "node") + ", " + Text.number(out) + " out";
    }

    private static long count(Snapshot snapshot, boolean out) {
        return snapshot.nodes().stream()
                .filter(nodes -> nodes.isOut() == out)
                .map(NodeSnapshot::nodes)
                .mapToLong(HostList::size)
                .sum();
    }
}

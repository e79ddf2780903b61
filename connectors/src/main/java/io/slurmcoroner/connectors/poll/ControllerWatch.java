package io.slurmcoroner.connectors.poll;

import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.input.envelope.RawLine;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.parse.Daemon;
import io.slurmcoroner.input.parse.LineParser;
import io.slurmcoroner.input.parse.LogName;
import io.slurmcoroner.input.parse.ParseOptions;
import io.slurmcoroner.input.parse.Parsed;
import io.slurmcoroner.input.parse.Sieve;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Polls beside a follower, once one of its logs proves to be that of this machine's controller. Any user can write
 * lines into that log, so Slurm is asked at once about each line that changes a node's state.
 */
public final class ControllerWatch {
    private static final Duration ASK_AGAIN = Duration.ofSeconds(5);
    private static final Duration PAUSE = Duration.ofMillis(100);

    private final PollOptions options;
    private final Poller poller;
    private final String machine;
    private final Consumer<String> notices;
    private final LineParser parser = new LineParser(new ParseOptions("", (cluster, host) -> ZoneOffset.UTC));
    // Only these cost a question, so that thousands of nodes' followers never call the controller.
    private final Set<Path> controllersLogs = ConcurrentHashMap.newKeySet();
    private final Set<Path> foreign = ConcurrentHashMap.newKeySet();

    public ControllerWatch(PollOptions options, Poller poller, String machine, Consumer<String> notices) {
        this.options = options;
        this.poller = poller;
        this.machine = machine;
        this.notices = notices;
    }

    /** Notes a log, and returns what is to hear of its lines. Only one thread may hand them in. */
    public Consumer<RawLine> following(Path log) {
        Daemon writer = LogName.of(log.toString()).daemon();
        if (writer == Daemon.SLURMCTLD) {
            controllersLogs.add(log);
        }
        return line -> {
            if (writer != Daemon.SLURMD && !foreign.contains(log) && Sieve.mayMatter(line.message())) {
                read(log, line);
            }
        };
    }

    private void read(Path log, RawLine line) {
        if (parser.parse(line, Instant.now()) instanceof Parsed.Recognised known) {
            Kind kind = known.fact().fact().kind();
            if (kind.isControllers()) {
                controllersLogs.add(log);
            }
            if (kind.subject() == Kind.Subject.NODE || kind == Kind.TERMINATE_RESENT || kind == Kind.COMPLETING_SLOW) {
                poller.askSoon();
            }
        }
    }

    /** Returns when it is stopped. */
    public void run(Kafka kafka, BooleanSupplier stop) {
        if (awaitOwnLog(stop)) {
            poller.run(kafka, stop);
        }
    }

    /** The controller may be down when the follower starts, so a question that fails is asked again. */
    private boolean awaitOwnLog(BooleanSupplier stop) {
        SlurmQuestions slurm = new SlurmQuestions(options, InstantSource.system(), stop);
        long askAt = System.nanoTime();
        boolean said = false;
        while (!stop.getAsBoolean()) {
            if (!foreign.containsAll(controllersLogs) && System.nanoTime() - askAt >= 0) {
                try {
                    if (followsOwnLog(slurm.controller())) {
                        return true;
                    }
                } catch (PollTrouble trouble) {
                    if (!said) {
                        notices.accept("not polling yet, so Slurm confirms nothing: " + trouble.reason());
                    }
                    said = true;
                    askAt = System.nanoTime() + ASK_AGAIN.toNanos();
                } catch (CancellationException stopped) {
                    return false;
                }
            }
            LockSupport.parkNanos(PAUSE.toNanos());
        }
        return false;
    }

    private boolean followsOwnLog(ControllerConfig controller) {
        List<Path> logs = List.copyOf(controllersLogs);
        for (Path log : logs) {
            if (controller.runsOn(machine) && controller.logsTo(log)) {
                notices.accept("also polling Slurm, since " + log + " is its controller's log");
                return true;
            }
        }
        for (Path log : logs) {
            if (foreign.add(log)) {
                notices.accept("not polling, since " + log + " is not the SlurmctldLogFile of a controller on this"
                        + " machine; run `coroner poll` for its cluster, so that Slurm confirms what it says");
            }
        }
        return false;
    }
}

package io.slurmcoroner.connectors.poll;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.input.snapshot.AccountingJson;
import io.slurmcoroner.input.snapshot.AccountingRow;
import io.slurmcoroner.input.snapshot.read.FreshAccounting;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Sends the runs that end, and once the past year's events, each in steps of a bounded stretch of time. It has a thread
 * of its own, so that no answer of slurmdbd is ever waited for by a snapshot of the nodes.
 */
final class AccountingPoller {
    private static final Duration PAST_EVENTS = Duration.ofDays(365);
    private static final Duration EVENTS_STEP = Duration.ofDays(30);
    private static final Duration RUNS_STEP = Duration.ofMinutes(15);
    private static final Duration LEAST_STEP = Duration.ofMinutes(1);

    /** What a restart of the poller has missed. */
    private static final Duration RUNS_AT_START = Duration.ofHours(1);

    /** By then the service has let go of a job's lines. */
    private static final Duration MOST_BEHIND = Duration.ofDays(2);

    /** A run reaches the database a moment after its end, so each question reaches back into the last. */
    private static final Duration OVERLAP = Duration.ofMinutes(1);

    /** How long the controller is given to hand over what it queued while slurmdbd was away. */
    private static final Duration QUEUE_DRAINS = Duration.ofMinutes(5);

    private static final Duration BETWEEN_STEPS = Duration.ofMillis(100);
    private static final Duration WITHOUT_ACCOUNTING = Duration.ofHours(1);
    private static final Duration PAUSE = Duration.ofMillis(100);

    private final PollOptions options;
    private final String user;
    private final InstantSource clock;
    private final Consumer<String> notices;
    private final Counter failures;
    private final Set<AccountingRow> sent = new HashSet<>();
    private final Set<String> said = new HashSet<>();
    private final Instant startedAt;
    private Instant runsFrom;
    private Instant eventsFrom;
    private Duration runsStep = RUNS_STEP;
    private Duration eventsStep = EVENTS_STEP;
    private @Nullable Instant missedFrom;
    private Instant failedAt = Instant.EPOCH;
    private Instant eventsDueAt = Instant.EPOCH;
    private Instant privacyDueAt = Instant.EPOCH;

    /** Notices may quote what Slurm's commands printed, which is untrusted text. */
    AccountingPoller(
            PollOptions options, String user, InstantSource clock, MeterRegistry meters, Consumer<String> notices) {
        this.options = options;
        this.user = user;
        this.clock = clock;
        this.notices = notices;
        startedAt = clock.instant();
        runsFrom = startedAt.minus(RUNS_AT_START);
        eventsFrom = startedAt.minus(PAST_EVENTS);
        failures = Counter.builder("coroner.poll.accounting.failures")
                .description("Questions to slurmdbd whose answer was not sent")
                .register(meters);
    }

    /** Returns when it is stopped. It begins once {@code mayBegin} holds. */
    void run(Kafka kafka, BooleanSupplier mayBegin, BooleanSupplier stop) {
        AccountingQuestions slurm = new AccountingQuestions(options, stop);
        waitUntil(mayBegin, stop);
        try (PollTopic topic = new PollTopic(kafka, AccountingJson.KEY)) {
            while (!stop.getAsBoolean()) {
                long began = System.nanoTime();
                long wait = turn(slurm, topic).toNanos();
                long ended = System.nanoTime();
                // However far behind this is, the database is left alone for half of the time.
                long due = ended + Math.max(wait, ended - began);
                waitUntil(() -> System.nanoTime() - due >= 0, stop);
            }
        } catch (CancellationException stopped) {
            // The next start asks again.
        }
    }

    private static void waitUntil(BooleanSupplier done, BooleanSupplier stop) {
        while (!done.getAsBoolean() && !stop.getAsBoolean()) {
            LockSupport.parkNanos(PAUSE.toNanos());
        }
    }

    /** One step of the runs and one of the events. Returns how long to wait for the next turn. */
    Duration turn(AccountingQuestions slurm, PollSink sink) {
        boolean behind;
        try {
            behind = sendRuns(slurm, sink);
            if (said.removeIf(what -> what.startsWith("runs"))) {
                notices.accept("Slurm's accounting answers again");
            }
        } catch (PollTrouble trouble) {
            if (trouble.kind() == PollTrouble.Kind.MISSING
                    || trouble.reason().contains("accounting storage is disabled")) {
                sayOnce(
                        "runs of none",
                        "polling no accounting, since Slurm has none here, or sacct is not beside scontrol");
                return WITHOUT_ACCOUNTING;
            }
            runsStep = failed("runs", "the runs that ended are not known yet: ", trouble, runsStep);
            missedFrom = missedFrom == null ? runsFrom : missedFrom;
            failedAt = clock.instant();
            return options.interval();
        }
        sayIfRunsAreHidden(slurm);
        try {
            behind |= sendEvents(slurm, sink);
        } catch (PollTrouble trouble) {
            eventsStep = failed("events", "the past outages are not loaded yet: ", trouble, eventsStep);
            // Under PrivateData=events the question is refused for good.
            eventsDueAt =
                    clock.instant().plus(trouble.kind() == PollTrouble.Kind.SLOW ? Duration.ZERO : WITHOUT_ACCOUNTING);
        }
        return behind ? BETWEEN_STEPS : options.interval();
    }

    private void sayIfRunsAreHidden(AccountingQuestions slurm) {
        if (clock.instant().isBefore(privacyDueAt)) {
            return;
        }
        privacyDueAt = clock.instant().plus(WITHOUT_ACCOUNTING);
        try {
            if (slurm.hidesRunsFrom(user)) {
                failures.increment();
                sayOnce(
                        "hidden",
                        "slurmdbd has PrivateData=jobs, so sacct shows " + user
                                + " no other user's job: victims may lack"
                                + " their owners, and a black hole may go unseen; give " + user
                                + " AdminLevel=Operator with sacctmgr, or poll as SlurmUser");
            }
        } catch (PollTrouble trouble) {
            // Only a warning hangs on the answer, and the other questions tell of a slurmdbd that fails.
        }
    }

    /** Returns whether more are to come at once. */
    private boolean sendRuns(AccountingQuestions slurm, PollSink sink) throws PollTrouble {
        Instant now = clock.instant();
        if (missedFrom != null && now.isAfter(failedAt.plus(QUEUE_DRAINS).plus(options.interval()))) {
            runsFrom = missedFrom;
            missedFrom = null;
        }
        runsFrom = Collections.min(List.of(now, Collections.max(List.of(runsFrom, now.minus(MOST_BEHIND)))));
        Instant to = Collections.min(List.of(now, runsFrom.plus(runsStep)));
        List<AccountingRow> runs = read("sacct", slurm.runs(runsFrom.minus(OVERLAP), to));
        sink.send(AccountingJson.write(
                options.cluster(),
                false,
                runs.stream().filter(run -> !sent.contains(run)).toList()));
        sent.clear();
        sent.addAll(runs);
        runsFrom = to;
        return to.isBefore(now);
    }

    private boolean sendEvents(AccountingQuestions slurm, PollSink sink) throws PollTrouble {
        Instant now = clock.instant();
        if (!eventsFrom.isBefore(startedAt) || now.isBefore(eventsDueAt)) {
            return false;
        }
        Instant to = Collections.min(List.of(startedAt, eventsFrom.plus(eventsStep)));
        sink.send(AccountingJson.write(options.cluster(), true, read("sacctmgr", slurm.events(eventsFrom, to, now))));
        eventsFrom = to;
        if (!to.isBefore(startedAt)) {
            notices.accept("loaded the past year's outages from Slurm's accounting");
        }
        return to.isBefore(startedAt);
    }

    private List<AccountingRow> read(String program, FreshAccounting.Rows rows) {
        if (rows.unreadable() > 0) {
            failures.increment();
            sayOnce(
                    program,
                    program
                            + " printed rows that cannot be read, which are left out; report it with your Slurm version");
        }
        return rows.all();
    }

    /** Returns the step for the next try, which is shorter if this one was too much for the database. */
    private Duration failed(String what, String effect, PollTrouble trouble, Duration step) {
        failures.increment();
        sayOnce(what + " " + trouble.kind(), effect + trouble.reason());
        boolean tooMuch = trouble.kind() == PollTrouble.Kind.SLOW || trouble.kind() == PollTrouble.Kind.UNREADABLE;
        Duration least = what.equals("runs") ? LEAST_STEP : Duration.ofDays(1);
        return tooMuch ? Collections.max(List.of(least, step.dividedBy(2))) : step;
    }

    private void sayOnce(String what, String notice) {
        if (said.add(what)) {
            notices.accept(notice);
        }
    }
}

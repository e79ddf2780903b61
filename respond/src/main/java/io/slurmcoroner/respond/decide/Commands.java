package io.slurmcoroner.respond.decide;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.respond.state.Attempt;
import io.slurmcoroner.respond.state.Attempt.Outcome;
import io.slurmcoroner.respond.state.Guard;
import io.slurmcoroner.respond.state.StateChanges;
import io.slurmcoroner.schemas.ActionKind;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Chooses the next command to run. One runs at a time, so each is judged with the last one's result known. */
final class Commands {
    private static final Duration SWEEP = Duration.ofHours(1);

    private final ResponsePolicy policy;
    private final Attempts attempts;
    private final Guards guards;
    private final LateFaults late;
    /** The incidents that call for a command. */
    private final Map<String, Incident> calling = new LinkedHashMap<>();

    private final Map<String, Instant> firstSeen = new HashMap<>();
    private final Map<String, Incident> withdrawn = new LinkedHashMap<>();
    private List<Attempt> interrupted;
    private Instant sweepAt = Instant.MIN;
    private boolean running;

    Commands(
            ResponsePolicy policy,
            List<Attempt> stored,
            StormWatch storms,
            LateFaults late,
            Predicate<Incident> acknowledged,
            StateChanges changes) {
        this.policy = policy;
        this.late = late;
        attempts = new Attempts(policy.limits(), stored, changes);
        guards = new Guards(policy.limits(), storms, attempts, acknowledged);
        interrupted = stored.stream()
                .filter(attempt -> attempt.outcome() == Outcome.STARTED)
                .toList();
    }

    void accept(Incident incident) {
        String id = incident.getId();
        if (incident.getStatus() == Status.open
                && policy.filter().passes(incident)
                && !policy.actionsFor(incident).isEmpty()) {
            calling.put(id, incident);
            return;
        }
        Incident before = calling.remove(id);
        boolean judged = firstSeen.remove(id) != null;
        if (incident.getStatus() == Status.withdrawn && judged && before != null) {
            // A withdrawal advises nothing, but the refusal belongs to what was advised before.
            withdrawn.put(
                    id, Incident.newBuilder(before).setStatus(Status.withdrawn).build());
        }
        if (incident.getSupersededBy() != null) {
            policy.actions().forEach(action -> attempts.supersede(action, id, incident.getSupersededBy()));
        }
    }

    Optional<DueCommand> decide(Tick tick) {
        Instant now = tick.now();
        interrupted.forEach(attempt -> attempts.record(
                attempt.ended(Outcome.UNKNOWN, now),
                "the responder stopped while the command ran; it is not repeated"));
        interrupted = List.of();
        if (now.isAfter(sweepAt)) {
            attempts.expire(now, calling::containsKey);
            sweepAt = now.plus(SWEEP);
        }
        calling.keySet().forEach(id -> firstSeen.putIfAbsent(id, now));
        if (running) {
            return Optional.empty();
        }
        withdrawn.values().forEach(incident -> judge(incident, tick));
        withdrawn.clear();
        for (Incident incident : calling.values()) {
            if (tick.reached(requireNonNull(firstSeen.get(incident.getId())).plus(policy.hold()))
                    && !late.holdsBack(incident, tick)) {
                Optional<DueCommand> run = judge(incident, tick);
                if (run.isPresent()) {
                    running = true;
                    // To the back of the queue, so that slow retries cannot starve the others.
                    calling.remove(incident.getId());
                    calling.put(incident.getId(), incident);
                    return run;
                }
            }
        }
        return Optional.empty();
    }

    private Optional<DueCommand> judge(Incident incident, Tick tick) {
        Instant now = tick.now();
        for (String action : policy.actionsFor(incident)) {
            Optional<Attempt> last = attempts.find(action, incident.getId());
            if (last.filter(attempts::settled).isPresent()) {
                continue;
            }
            int tries = last.map(Attempt::tries).orElse(0);
            Guard guard = guards.refusal(incident, action, tries, tick).orElse(null);
            String detail = "revision " + incident.getRevision();
            if (guard != null) {
                if (last.map(Attempt::guard).orElse(null) != guard) {
                    attempts.record(
                            attempt(incident, action, Outcome.REFUSED, guard, tries, now),
                            Guards.because(guard, incident));
                }
            } else if (policy.limits().dryRun()) {
                attempts.record(
                        attempt(incident, action, Outcome.DRY_RUN, null, tries, now),
                        detail + " would have run the command; respond.dry-run is on");
            } else if (last.filter(attempt -> resting(attempt, now)).isEmpty()) {
                Attempt started = attempt(incident, action, Outcome.STARTED, null, tries + 1, now);
                attempts.record(started, detail + ", try " + started.tries());
                return Optional.of(new DueCommand(started, incident));
            }
        }
        return Optional.empty();
    }

    private boolean resting(Attempt attempt, Instant now) {
        return attempt.outcome() == Outcome.NOT_YET
                && now.isBefore(attempt.at().plus(policy.limits().retryInterval()));
    }

    private static Attempt attempt(
            Incident incident, String action, Outcome outcome, @Nullable Guard guard, int tries, Instant now) {
        return new Attempt(
                incident.getId(), action, incident.getCluster(), Guards.nodeOf(incident), outcome, guard, tries, now);
    }

    /** Whether a resume command is switched on, and may yet put this incident's node back or has just done so. */
    boolean isResuming(Incident incident) {
        String resume = ActionKind.resume.name();
        return !policy.limits().dryRun()
                && Guards.mayResume(incident)
                && policy.actionsFor(incident).contains(resume)
                && attempts.find(resume, incident.getId())
                        .map(attempt -> switch (attempt.outcome()) {
                            case STARTED, NOT_YET, DONE, DRY_RUN -> true;
                            case REFUSED, DECLINED, FAILED, TIMED_OUT, UNKNOWN -> false;
                        })
                        .orElse(true);
    }

    void finished(DueCommand run, Outcome outcome, String detail, Instant now) {
        attempts.record(run.attempt().ended(outcome, now), detail);
        running = false;
    }
}

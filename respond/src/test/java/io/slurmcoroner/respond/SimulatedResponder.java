package io.slurmcoroner.respond;

import static io.slurmcoroner.connectors.support.HandBuilt.START;
import static io.slurmcoroner.connectors.support.HandBuilt.at;
import static io.slurmcoroner.connectors.support.HandBuilt.storm;

import io.slurmcoroner.respond.decide.Decisions;
import io.slurmcoroner.respond.decide.DueCommand;
import io.slurmcoroner.respond.decide.Feed;
import io.slurmcoroner.respond.decide.FiredPage;
import io.slurmcoroner.respond.decide.Receipt;
import io.slurmcoroner.respond.decide.ResponsePolicy;
import io.slurmcoroner.respond.state.Attempt.Outcome;
import io.slurmcoroner.respond.state.AuditRecord;
import io.slurmcoroner.respond.state.Guard;
import io.slurmcoroner.respond.state.LatchLift;
import io.slurmcoroner.respond.state.StateEntry;
import io.slurmcoroner.schemas.Incident;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** A responder's decisions with a clock that the test turns, and maps in place of its topics. */
final class SimulatedResponder {

    final List<AuditRecord> audits = new ArrayList<>();
    final List<String> ran = new ArrayList<>();
    Instant now = START;
    /** When the last poll came; null in a cluster that is not polled. */
    Instant polledAt;

    /** Whether a poll comes every minute. */
    boolean polling;

    boolean behind;

    int nodes;

    private final Feed feed = new Feed() {
        @Override
        public Optional<Instant> lastSnapshot(String cluster, Instant at) {
            return Optional.ofNullable(polledAt);
        }

        @Override
        public int nodes(String cluster) {
            return nodes;
        }

        @Override
        public boolean isBehind() {
            return behind;
        }
    };

    /** How each command ends; null for one that never does. */
    Outcome outcome = Outcome.DONE;

    private final Map<String, StateEntry> stored = new HashMap<>();
    private final Map<String, Incident> compacted = new LinkedHashMap<>();
    private ResponsePolicy policy;
    private Decisions decisions;

    SimulatedResponder() {
        this(new TestPolicy());
    }

    SimulatedResponder(TestPolicy policy) {
        restartWith(policy);
    }

    SimulatedResponder publish(Incident.Builder... revisions) {
        for (Incident.Builder revision : revisions) {
            Incident incident = revision.build();
            compacted.remove(incident.getId());
            compacted.put(incident.getId(), incident);
            decisions.accept(incident, now);
        }
        return this;
    }

    SimulatedResponder after(int seconds) {
        for (int second = 0; second < seconds; second++) {
            if (polling) {
                polledAt = now.truncatedTo(ChronoUnit.MINUTES);
            }
            Optional<DueCommand> run = decisions.decide(now);
            store();
            run.ifPresent(this::run);
            now = now.plusSeconds(1);
        }
        store();
        return this;
    }

    /** Decides every second up to so many minutes after the start. */
    SimulatedResponder until(int minute) {
        return after((int) Duration.between(now, at(minute)).toSeconds());
    }

    /** Each event with its minute, such as {@code 10 paged}. */
    List<String> events() {
        return audits.stream()
                .map(audit -> Duration.between(START, audit.at()).toMinutes() + " " + audit.event())
                .toList();
    }

    private void run(DueCommand run) {
        ran.add(run.incident().getId());
        if (outcome != null) {
            decisions.finished(run, outcome, "", now);
        }
    }

    private void store() {
        decisions.changes().entries().forEach((key, entry) -> stored.compute(key, (k, old) -> entry.orElse(null)));
        audits.addAll(decisions.changes().audits());
        decisions.changes().clear();
    }

    SimulatedResponder restart() {
        decisions = new Decisions(policy, stored.values(), feed);
        compacted.values().forEach(incident -> decisions.accept(incident, now));
        return this;
    }

    SimulatedResponder restartWith(TestPolicy next) {
        policy = next.build();
        return restart();
    }

    SimulatedResponder having(StateEntry entry) {
        stored.put(entry.key(), entry);
        return restart();
    }

    void received(Receipt receipt) {
        decisions.received(receipt, now);
        store();
    }

    void lift(String storm) {
        LatchLift lift = new LatchLift("lab", storm);
        stored.put(lift.key(), lift);
        decisions.lift(lift);
    }

    /** The node, or else the incident, of each such event. */
    List<String> all(String event) {
        return audits.stream()
                .filter(audit -> audit.event().equals(event))
                .map(audit -> audit.node() == null ? audit.incident() : audit.node())
                .toList();
    }

    List<Guard> refusals() {
        return audits.stream().map(AuditRecord::guard).filter(Objects::nonNull).toList();
    }

    List<FiredPage> firing() {
        return decisions.firedPages().stream().filter(FiredPage::firing).toList();
    }

    Collection<StateEntry> stored() {
        return stored.values();
    }
}

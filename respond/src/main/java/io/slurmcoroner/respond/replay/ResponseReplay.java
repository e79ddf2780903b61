package io.slurmcoroner.respond.replay;

import io.slurmcoroner.respond.decide.Decisions;
import io.slurmcoroner.respond.decide.QuietReason;
import io.slurmcoroner.respond.decide.ResponsePolicy;
import io.slurmcoroner.respond.replay.PastRevisions.Arrival;
import io.slurmcoroner.respond.state.Attempt;
import io.slurmcoroner.respond.state.AuditRecord;
import io.slurmcoroner.respond.state.Latch;
import io.slurmcoroner.respond.state.LatchLift;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Status;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a past period would have caused. Nothing is sent or run: each command is taken to succeed at once, and a
 * person is taken to lift a latch when its storm ends.
 *
 * @param audits the audit record that the period would have left
 * @param untimed the incidents that were left out because their logs had no times
 * @param quiet the number of incidents that no page was for, by reason
 */
public record ResponseReplay(List<AuditRecord> audits, int incidents, int untimed, Map<QuietReason, Long> quiet) {

    /**
     * Plays the last revisions of these incidents through the decisions of a responder.
     *
     * @param conclude draws the engine's conclusions for a revision that has been rebuilt
     * @param period the times to report on
     */
    public static ResponseReplay of(
            PastEvidence past,
            ResponsePolicy policy,
            ToIntFunction<String> stormNodes,
            UnaryOperator<Incident> conclude,
            Predicate<Instant> period) {
        List<Incident> standing = past.latest().stream()
                .filter(incident -> incident.getStatus() != Status.withdrawn)
                .toList();
        List<Incident> timed = standing.stream()
                .filter(incident -> incident.getStartedAt() != null)
                .toList();
        Playback playback = new Playback(Decisions.forReplay(policy, past.feed()));
        playback.play(PastRevisions.of(timed, stormNodes, past.horizon(), conclude));
        List<Incident> counted = timed.stream()
                .filter(incident -> period.test(incident.getStartedAt()))
                .toList();
        return new ResponseReplay(
                playback.audits.stream()
                        .filter(audit -> period.test(audit.at()))
                        .toList(),
                counted.size(),
                standing.size() - timed.size(),
                counted.stream()
                        .flatMap(incident -> Stream.ofNullable(playback.quiet.get(incident.getId())))
                        .collect(Collectors.groupingBy(reason -> reason, TreeMap::new, Collectors.counting())));
    }

    private static final class Playback {
        private final List<AuditRecord> audits = new ArrayList<>();
        private final Map<String, QuietReason> quiet = new HashMap<>();
        private final Map<String, Incident> open = new HashMap<>();
        private final Set<String> endedStorms = new HashSet<>();
        private final Decisions decisions;

        Playback(Decisions decisions) {
            this.decisions = decisions;
        }

        /** A live responder decides about once a second. This leaves out the seconds in which it finds nothing new. */
        void play(List<Arrival> arrivals) {
            Deque<Arrival> ahead = new ArrayDeque<>(arrivals);
            Instant next = nextArrival(ahead);
            while (next.isBefore(Instant.MAX)) {
                Instant now = next.plusNanos(999_999_999).truncatedTo(ChronoUnit.SECONDS);
                while (!nextArrival(ahead).isAfter(now)) {
                    accept(ahead.removeFirst().revision(), now);
                }
                next = decide(now)
                        ? now.plusSeconds(1)
                        : Collections.min(List.of(
                                nextArrival(ahead),
                                decisions.nextDeadline(),
                                ahead.isEmpty() ? Instant.MAX : decisions.nextRecurring()));
            }
            open.forEach((id, incident) -> quiet.put(id, decisions.whyQuiet(incident)));
            audits.stream()
                    .filter(audit -> audit.event().equals("paged"))
                    .map(AuditRecord::incident)
                    .forEach(quiet::remove);
        }

        private static Instant nextArrival(Deque<Arrival> ahead) {
            return ahead.isEmpty() ? Instant.MAX : ahead.getFirst().at();
        }

        private void accept(Incident revision, Instant now) {
            Incident before = open.remove(revision.getId());
            if (revision.getStatus() == Status.open) {
                open.put(revision.getId(), revision);
            } else if (before != null) {
                quiet.put(revision.getId(), decisions.whyQuiet(before));
                if (revision.getKind() == IncidentKind.storm) {
                    endedStorms.add(revision.getId());
                }
            }
            decisions.accept(revision, now);
        }

        /** Returns whether anything changed. */
        private boolean decide(Instant now) {
            decisions.decide(now).ifPresent(due -> decisions.finished(due, Attempt.Outcome.DONE, "assumed", now));
            List<Latch> over = decisions.shutLatches().stream()
                    .filter(latch -> endedStorms.contains(latch.lastStorm()))
                    .toList();
            over.forEach(latch -> decisions.lift(new LatchLift(latch.cluster(), latch.lastStorm())));
            boolean changed = !decisions.changes().isEmpty() || !over.isEmpty();
            audits.addAll(decisions.changes().audits());
            decisions.changes().clear();
            return changed;
        }
    }
}

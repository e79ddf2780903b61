package io.slurmcoroner.engine.support;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.input.facts.ClusterFact;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Message;
import io.slurmcoroner.input.facts.RunState;
import io.slurmcoroner.input.notes.OperatorNote;
import io.slurmcoroner.input.snapshot.NodeSnapshot;
import io.slurmcoroner.input.snapshot.Reservation;
import io.slurmcoroner.input.snapshot.UserName;
import io.slurmcoroner.schemas.Incident;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Random polls, reservations and notes, at and between the times of a story's lines. They often contradict them. */
public final class SnapshotSoup {
    private static final List<String> NODES = List.of("a1", "a2", "a3", "a4");
    private static final List<Double> OFFSETS = List.of(-60.0, -1.0, 0.0, 0.5, 3.0, 60.0, 400.0, 5000.0);
    private static final List<String> STATES =
            List.of("DRAIN", "DRAIN", "DOWN", "DOWN+DRAIN", "FAIL", "DOWN+DRAIN+REBOOT_ISSUED");
    private static final List<String> REASONS = List.of(
            "fan",
            "Not responding",
            "Kill task failed",
            "Kill task failed (JobId=100 StepId=0)",
            "NHC: disk",
            "Reboot ASAP : reboot issued",
            "fan : reboot issued : reboot timed out");

    private final Story story;
    private final Random chance;
    private final List<Double> lineTimes;

    private SnapshotSoup(Story story, Random chance) {
        this.story = story;
        this.chance = chance;
        lineTimes = Stream.concat(
                        Stream.of(0.0),
                        story.facts().stream()
                                .map(line -> seconds(line.fact().at()))
                                .filter(at -> at > 0 && at < 1e7))
                .toList();
    }

    public static Story addTo(Story story, Random chance) {
        SnapshotSoup soup = new SnapshotSoup(story, chance);
        soup.polls();
        soup.reservations();
        soup.notes();
        return story;
    }

    /** Rows of events, some read twice or without a gap, and the runs of the story's jobs. */
    public static Story addAccountingTo(Story story, Random chance) {
        SnapshotSoup soup = new SnapshotSoup(story, chance);
        soup.runs();
        NODES.forEach(soup::events);
        return story;
    }

    private void events(String node) {
        List<Double> times = times(8).stream().map(Math::floor).distinct().toList();
        for (int i = 0; i < times.size(); i++) {
            double start = times.get(i);
            String state = pick(List.of("DRAIN", "DRAIN", "DOWN", "FAIL"));
            String reason = chance.nextInt(8) == 0 ? "Powered down" : pick(REASONS);
            boolean last = i + 1 == times.size();
            double end = last || chance.nextInt(6) == 0 ? start : times.get(i + 1);
            if (last || chance.nextInt(4) == 0) {
                story.accounts(
                        Accounted.openEvent(node, state, reason, start, last ? start + pick(List.of(1, 900)) : end));
            }
            if (chance.nextInt(3) > 0) {
                story.accounts(Accounted.event(node, state, reason, start, end));
            }
        }
    }

    private void runs() {
        for (ClusterFact line : story.facts()) {
            Message start = line.fact().message();
            if (line.fact().is(Kind.JOB_STARTED) && start.nodes() != null && chance.nextBoolean()) {
                double at = seconds(line.fact().at());
                story.accounts(Accounted.run(
                        requireNonNull(start.job()).id(),
                        pick(List.of(
                                RunState.COMPLETED,
                                RunState.FAILED,
                                RunState.NODE_FAIL,
                                RunState.CANCELLED,
                                RunState.REQUEUED)),
                        start.nodes(),
                        1000L + chance.nextInt(3),
                        at,
                        Math.max(at, chance.nextBoolean() ? anyTime() : at + pick(List.of(5, 600)))));
            }
        }
    }

    private static double seconds(long millis) {
        return (millis - Polled.millis(0)) / 1000.0;
    }

    private double anyTime() {
        return pick(lineTimes) + pick(OFFSETS);
    }

    private List<Double> times(int most) {
        return Stream.generate(this::anyTime)
                .limit(chance.nextInt(most))
                .sorted()
                .distinct()
                .toList();
    }

    private void polls() {
        NodeSnapshot[] nodes = NODES.stream().map(Polled::inService).toArray(NodeSnapshot[]::new);
        for (double at : times(16)) {
            int node = chance.nextInt(2 * nodes.length);
            if (node < nodes.length) {
                nodes[node] =
                        anySnapshot(NODES.get(node), at).flagged(chance.nextInt(3) == 0, false, chance.nextInt(6) == 0);
            }
            story.says(Polled.poll(at, nodes));
            if (chance.nextBoolean()) {
                story.says(Polled.listing(at, pick(List.of("a[1-4]", "a[1-4]", "a[2-4]", "a[1-2]"))));
            }
        }
        times(3).forEach(at -> story.says(Polled.saved(at + 0.0123, anySnapshot(pick(NODES), at))));
        times(4).forEach(at -> story.says(Polled.config(
                at, pick(List.of(30, 10)), pick(List.of(60, 180)), new UserName(1000L + chance.nextInt(3), "bo"))));
    }

    private NodeSnapshot anySnapshot(String node, double at) {
        return chance.nextInt(3) == 0
                ? NodeSnapshot.inService(node, chance.nextInt(4) == 0, pick(List.of(4, 4, 8)))
                : Polled.out(
                        node,
                        pick(STATES),
                        pick(REASONS),
                        Math.floor(Math.min(at, chance.nextBoolean() ? anyTime() : at - 20)));
    }

    private void reservations() {
        for (double at : times(4)) {
            String name = pick(List.of("maint", "course"));
            story.controller(
                    at,
                    chance.nextInt(3) == 0
                            ? "_slurm_rpc_resv_delete complete for " + name + " usec=9"
                            : Polled.reservationLine(
                                    pick(List.of("Created", "Updated")),
                                    name,
                                    pick(List.of("a[1-4]", "a2")),
                                    at,
                                    at + pick(List.of(600, 90_000))));
        }
        Reservation listed = Polled.reservation(
                pick(List.of("maint", "course")), "a[1-3]", anyTime(), anyTime() + 4000, chance.nextBoolean());
        times(5).forEach(at ->
                story.says(chance.nextBoolean() ? Polled.reservations(at) : Polled.reservations(at, listed)));
    }

    private void notes() {
        times(3).forEach(at -> story.noted(
                chance.nextBoolean() ? Polled.endSilence(at, "a[1-2]") : Polled.silence(at, "a[2-4]", at + 3000)));
        for (Incident incident : story.incidents()) {
            if (incident.getStartedAt() != null && chance.nextInt(6) == 0) {
                double at = seconds(incident.getStartedAt().toEpochMilli()) + pick(List.of(200, 4000));
                story.noted(Polled.note(at, pick(List.of(OperatorNote.Verb.ACK, OperatorNote.Verb.CLOSE)), incident));
            }
        }
    }

    private <T> T pick(List<T> choices) {
        return choices.get(chance.nextInt(choices.size()));
    }
}

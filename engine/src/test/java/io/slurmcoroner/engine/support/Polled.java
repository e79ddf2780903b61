package io.slurmcoroner.engine.support;

import io.slurmcoroner.input.notes.OperatorNote;
import io.slurmcoroner.input.snapshot.NodeSnapshot;
import io.slurmcoroner.input.snapshot.Reservation;
import io.slurmcoroner.input.snapshot.SlurmConfig;
import io.slurmcoroner.input.snapshot.Snapshot;
import io.slurmcoroner.input.snapshot.UserName;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import java.util.List;

/** What Slurm and operators say in a story, written the short way. Times are seconds into it. */
public final class Polled {
    private Polled() {}

    static long millis(double seconds) {
        return Story.at(seconds).toEpochMilli();
    }

    public static NodeSnapshot inService(String nodes) {
        return NodeSnapshot.inService(nodes, false, null);
    }

    /** The state is as scontrol prints it, such as {@code DOWN+DRAIN+REBOOT_ISSUED}. */
    public static NodeSnapshot out(String nodes, String state, String reason, double since) {
        return new NodeSnapshot(
                nodes,
                state.contains("DOWN"),
                state.contains("DRAIN"),
                state.contains("FAIL"),
                state.contains("REBOOT"),
                reason,
                "root",
                millis(since),
                false,
                null);
    }

    /** A record of {@code coroner poll}. */
    public static Snapshot poll(double seconds, NodeSnapshot... nodes) {
        return new Snapshot(
                "lab", millis(seconds), "1/1", List.of(nodes), List.of(), false, SlurmConfig.UNKNOWN, List.of());
    }

    /** The last record of a whole poll. */
    public static Snapshot listing(double seconds, String allNodes) {
        return new Snapshot(
                "lab",
                millis(seconds),
                null,
                List.of(),
                List.of(),
                false,
                SlurmConfig.UNKNOWN,
                List.of(),
                List.of(),
                allNodes);
    }

    /** Saved output. */
    public static Snapshot saved(double seconds, NodeSnapshot... nodes) {
        return new Snapshot(
                "lab", millis(seconds), null, List.of(nodes), List.of(), false, SlurmConfig.UNKNOWN, List.of());
    }

    public static Snapshot reservations(double seconds, Reservation... all) {
        return new Snapshot(
                "lab", millis(seconds), "1/1", List.of(), List.of(all), true, SlurmConfig.UNKNOWN, List.of());
    }

    public static Reservation reservation(String name, String nodes, double from, double until, boolean maintenance) {
        return new Reservation(name, nodes, millis(from), millis(until), maintenance);
    }

    public static Snapshot config(double seconds, int killWait, int unkillable, UserName... users) {
        return new Snapshot(
                "lab",
                millis(seconds),
                "1/1",
                List.of(),
                List.of(),
                false,
                new SlurmConfig(killWait, unkillable, null),
                List.of(users));
    }

    public static String reservationLine(String verb, String name, String nodes, double from, double until) {
        return "sched: " + verb + " reservation=" + name + " users=root nodes=" + nodes
                + " cores=8 licenses=(null) tres=cpu=8 start=" + local(from) + " end=" + local(until)
                + " MaxStartDelay=";
    }

    private static String local(double seconds) {
        return Story.at(Math.floor(seconds)).toString().replace("Z", "");
    }

    public static OperatorNote silence(double seconds, String nodes, double until) {
        return new OperatorNote(
                "lab", millis(seconds), "ana", OperatorNote.Verb.SILENCE, null, null, null, nodes, millis(until));
    }

    public static OperatorNote endSilence(double seconds, String nodes) {
        return new OperatorNote(
                "lab", millis(seconds), "ana", OperatorNote.Verb.END_SILENCE, null, null, null, nodes, null);
    }

    public static OperatorNote note(double seconds, OperatorNote.Verb verb, Incident on) {
        boolean oneNode = on.getKind() != IncidentKind.storm && on.getNodes().size() == 1;
        return new OperatorNote(
                "lab",
                millis(seconds),
                "ana",
                verb,
                "on it",
                on.getId(),
                on.getStartedAt() == null ? null : on.getStartedAt().toEpochMilli(),
                oneNode ? on.getNodes().get(0) : null,
                null);
    }
}

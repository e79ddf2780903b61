package io.slurmcoroner.engine.hop;

import io.slurmcoroner.engine.rules.hang.Hang;
import io.slurmcoroner.engine.rules.outage.Starts;
import io.slurmcoroner.engine.rules.pattern.Series;
import io.slurmcoroner.engine.rules.victim.RunEnd;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.notes.OperatorNote;
import io.slurmcoroner.input.snapshot.NodeSnapshot;
import io.slurmcoroner.input.snapshot.Reservation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Evidence for a cluster's nodes and patterns: from Decode, or what Sessionize has made of jobs and hosts. */
public sealed interface ToCorrelate {
    /** One record on the hop. */
    record Batch(String cluster, List<ToCorrelate> items) {}

    /** A line of the controller about one or more nodes. */
    record NodeLine(Fact line) implements ToCorrelate {}

    /** A start can prove a return whose drain line has not come yet, so Correlate hears of every one. */
    record JobStart(String nodes, Starts.Start start) implements ToCorrelate {}

    /**
     * How far the logs have come.
     *
     * @param controllerAt the time of the controller's latest line, or 0
     * @param controllerLive whether one of its lines was no backfill
     */
    record LogProgress(long controllerAt, boolean controllerLive, boolean nodesLive) implements ToCorrelate {}

    /** The lines that one host's row keeps for one minute. */
    record HostMinute(String origin, List<Fact> lines) implements ToCorrelate {}

    /** A hang, in place of any with the same place. */
    record HangFound(Hang.Place place, Hang hang) implements ToCorrelate {}

    record HangGone(Hang.Place place) implements ToCorrelate {}

    /**
     * A run that a fault of one of these nodes may have ended, in place of any of the same job and time.
     *
     * @param revises whether Sessionize still knows that it sent an earlier one
     */
    record RunEnded(String nodes, RunEnd end, boolean revises) implements ToCorrelate {}

    record RunEndGone(String nodes, long job, long at) implements ToCorrelate {}

    /** A run that ended well. It is {@code gone} if a start that came late has shown that it was on other nodes. */
    record EndedWell(String nodes, long job, long at, boolean gone) implements ToCorrelate {}

    record CancelFound(Series.Cancel cancel) implements ToCorrelate {}

    record CancelGone(Series.Cancel cancel) implements ToCorrelate {}

    /**
     * What Slurm itself has said of nodes, as in {@link Snapshot}.
     *
     * @param watched false for undated output, which somebody has pasted to ask about just these nodes: it is no old news
     */
    record NodesSaid(long at, @Nullable String series, List<NodeSnapshot> nodes, boolean watched)
            implements ToCorrelate {}

    /** A whole poll listed the nodes of this host list, and no others. */
    record NodesListed(long at, String nodes) implements ToCorrelate {}

    /** What a snapshot says of reservations. */
    record ReservationsSaid(long at, List<Reservation> reservations, boolean listsAll) implements ToCorrelate {}

    record NoteMade(OperatorNote note) implements ToCorrelate {}

    /** A line of the controller about a reservation. */
    record ReservationLogged(Fact line) implements ToCorrelate {}
}

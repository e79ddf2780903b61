package io.slurmcoroner.engine.hop;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.diagnosis.ErrorBatch;
import io.slurmcoroner.engine.rules.kill.Requests;
import io.slurmcoroner.engine.rules.outage.Starts;
import io.slurmcoroner.input.facts.ClusterFact;
import io.slurmcoroner.input.facts.ClusterInput;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.JobId;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Line;
import io.slurmcoroner.input.notes.OperatorNote;
import io.slurmcoroner.input.snapshot.SlurmConfig;
import io.slurmcoroner.input.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Says which aggregates need a fact. The stream, {@code analyze} and the upgrade all route through this class. */
public final class Router {
    /** So many facts make a batch, unless a commit comes first. */
    public static final int BATCH = 4096;

    // A job's lines travel as one item, which must stay far below the size of a Kafka record.
    private static final int MOST_LINES_IN_ITEM = 100;

    private final Function<String, Rules> rules;
    private final HopBatches out;
    private final Map<String, OpenBatch> clusters = new HashMap<>();
    private int held;

    public Router(Function<String, Rules> rules, HopBatches out) {
        this.rules = rules;
        this.out = out;
    }

    /** A snapshot must be dated. */
    public void add(ClusterInput input) {
        if (input instanceof ClusterFact line) {
            clusters.computeIfAbsent(line.cluster(), OpenBatch::new).add(line.fact());
        } else if (input instanceof Snapshot snapshot) {
            add(snapshot, true);
        } else {
            out.add(input.cluster(), new ToCorrelate.NoteMade((OperatorNote) input));
        }
        held++;
    }

    /** For a line that tells the rules only how far its log has come. */
    public void addProgress(ClusterFact line) {
        clusters.computeIfAbsent(line.cluster(), OpenBatch::new).noteProgress(line.fact());
    }

    /** For output that had no date, and counts as of this time. */
    public void addUndated(Snapshot snapshot, long at) {
        add(snapshot.datedAt(at), false);
    }

    private void add(Snapshot snapshot, boolean watched) {
        String cluster = snapshot.cluster();
        if (!snapshot.config().equals(SlurmConfig.UNKNOWN)
                || !snapshot.users().isEmpty()
                || !snapshot.owners().isEmpty()) {
            out.addToEveryPartition(
                    cluster,
                    new ToSessionize.SlurmSays(snapshot.at(), snapshot.config(), snapshot.users(), snapshot.owners()));
        }
        if (!snapshot.nodes().isEmpty()) {
            out.add(cluster, new ToCorrelate.NodesSaid(snapshot.at(), snapshot.series(), snapshot.nodes(), watched));
        }
        if (snapshot.allNodes() != null) {
            out.add(cluster, new ToCorrelate.NodesListed(snapshot.at(), snapshot.allNodes()));
        }
        if (snapshot.listsAllReservations() || !snapshot.reservations().isEmpty()) {
            out.add(
                    cluster,
                    new ToCorrelate.ReservationsSaid(
                            snapshot.at(), snapshot.reservations(), snapshot.listsAllReservations()));
        }
    }

    /** The number of facts since the last flush. */
    public int held() {
        return held;
    }

    /** Until this is called, the batches may lack what has been added. */
    public void flush() {
        clusters.values().forEach(OpenBatch::flush);
        clusters.clear();
        held = 0;
    }

    private final class OpenBatch {
        private final String cluster;
        private final Rules clusterRules;
        private final Map<Long, List<Fact>> jobs = new LinkedHashMap<>();
        private final Map<String, Long> hostTimes = new HashMap<>();
        private final ErrorBatch errors;
        private long controllerAt;
        private boolean controllerLive;
        private boolean nodesLive;

        OpenBatch(String cluster) {
            this.cluster = cluster;
            clusterRules = rules.apply(cluster);
            errors = new ErrorBatch(clusterRules);
        }

        void add(Fact fact) {
            if (fact.is(Kind.ERROR) && clusterRules.catalogue().isRoutine(fact)) {
                return;
            }
            errors.add(fact);
            // An error may stand beside an incident, and never decides whether there is one.
            if (!fact.is(Kind.ERROR)) {
                noteProgress(fact);
            }
            switch (fact.kind().subject()) {
                case STEP -> {
                    toJob(fact);
                    if (fact.line().pid() != 0) {
                        toHost(fact);
                    }
                }
                case HOST -> toHost(fact);
                case REQUEST -> out.add(cluster, new ToSessionize.RequestLine(fact));
                case JOB -> aboutJob(fact);
                case NODE -> {
                    out.add(cluster, new ToCorrelate.NodeLine(fact));
                    toJob(fact);
                }
                case ERROR, CLIENT -> toJob(fact);
                case CONTROLLER -> {
                    if (fact.kind().isOfReservation()) {
                        out.add(cluster, new ToCorrelate.ReservationLogged(fact));
                    } else if (fact.is(Kind.NODE_RESPONDING)) {
                        out.add(cluster, new ToCorrelate.NodeLine(fact));
                    }
                }
                case NOTHING -> {}
            }
        }

        private void noteProgress(Fact fact) {
            Line line = fact.line();
            long reached = fact.timed() && !line.isAhead() ? line.at() : 0;
            switch (line.source()) {
                case SLURMCTLD -> {
                    controllerAt = Math.max(controllerAt, reached);
                    controllerLive |= !line.historical();
                }
                case SLURMD, KERNEL, PROBE -> {
                    hostTimes.merge(line.host(), reached, Math::max);
                    nodesLive |= !line.historical();
                }
                case JOB_OUTPUT, JOBCOMP, SLURM, SCONTROL, OPERATOR, ACCOUNTING -> {}
            }
        }

        private void aboutJob(Fact fact) {
            JobId job = requireNonNull(fact.message().job());
            String nodes = fact.message().nodes();
            if (fact.is(Kind.JOB_STARTED) && nodes != null) {
                out.add(cluster, new ToCorrelate.JobStart(nodes, Starts.Start.of(fact)));
            } else if (nodes != null && RunMarks.isCompleted(fact)) {
                out.add(cluster, new ToCorrelate.EndedWell(nodes, job.id(), fact.at(), false));
            }
            // An exit line always stands beside `done`, and a submission tells only the SLUID.
            boolean submission = fact.is(Kind.JOB_SUBMITTED) || fact.is(Kind.JOB_QUEUED);
            if (!fact.is(Kind.JOB_DONE) && (!submission || job.sluid() != null)) {
                toJob(fact);
            }
        }

        private void toJob(Fact fact) {
            JobId job = fact.message().job();
            if (job == null) {
                return;
            }
            List<Fact> lines = jobs.computeIfAbsent(job.id(), id -> new ArrayList<>());
            lines.add(fact);
            if (lines.size() == MOST_LINES_IN_ITEM || ToSessionize.JobLines.isWide(fact)) {
                out.add(cluster, ToSessionize.JobLines.of(job.id(), requireNonNull(jobs.remove(job.id()))));
            }
            if (Requests.tellsNames(fact)) {
                for (String name : Requests.sharedNames(job)) {
                    out.add(cluster, new ToSessionize.NamedJob(name, job, JobProgress.UNKNOWN.with(fact)));
                }
            }
        }

        private void toHost(Fact fact) {
            out.add(
                    cluster,
                    new ToSessionize.HostLine(clusterRules.nodeOf(fact.line().host()), fact));
        }

        void flush() {
            jobs.forEach((job, lines) -> out.add(cluster, ToSessionize.JobLines.of(job, lines)));
            errors.flush((node, line) -> out.add(cluster, new ToSessionize.HostLine(node, line)));
            hostTimes.forEach((host, at) -> out.add(cluster, new ToSessionize.HostTime(clusterRules.nodeOf(host), at)));
            out.add(cluster, new ToCorrelate.LogProgress(controllerAt, controllerLive, nodesLive));
        }
    }
}

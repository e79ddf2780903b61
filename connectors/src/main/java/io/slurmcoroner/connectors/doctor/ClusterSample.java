package io.slurmcoroner.connectors.doctor;

import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.facts.JobId;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Source;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What the sample holds of one cluster. */
final class ClusterSample {
    static final int MAX_JOBS = 100_000;
    private static final Set<Kind> ENDS =
            EnumSet.of(Kind.JOB_DONE, Kind.JOB_EXIT, Kind.JOB_EXIT_SIGNAL, Kind.JOB_TIME_LIMIT, Kind.COMPLETING_SLOW);

    /** A node's line about a batch job's start. */
    record BatchLaunch(HostSample host, long job, @Nullable Long at, long seenAt) {}

    final String name;
    final Map<String, HostSample> hosts = new TreeMap<>(HostList.NATURAL_ORDER);
    final List<BatchLaunch> launches = new ArrayList<>();
    /** By job, every start that the controller logged: a requeued job has several. */
    final Map<Long, List<Long>> starts = new HashMap<>();
    /** By job, when the controller's line about its end was seen. */
    final Map<Long, Long> ends = new HashMap<>();
    /** Nodes that must have logged something: the first of each started job, and those that `***` lines name. */
    final Set<String> busyNodes = new HashSet<>();

    final Set<String> namedNodes = new HashSet<>();
    final ControllerChecks controller = new ControllerChecks();
    final DrainReasons reasons = new DrainReasons();
    long controllerLines;
    final PollChecks polls = new PollChecks();

    long controllerSeenAt = Long.MIN_VALUE;
    long nodeLines;
    long nodeSeenAt = Long.MIN_VALUE;
    long hostlessNodeLines;

    ClusterSample(String name) {
        this.name = name;
    }

    void add(Fact fact, @Nullable HostSample host, long seenAt) {
        controller.add(fact);
        JobId job = fact.message().job();
        String nodes = fact.message().nodes();
        if (fact.line().source() == Source.SLURMD && nodes != null && namedNodes.size() < MAX_JOBS) {
            namedNodes.add(nodes);
        }
        String text = fact.message().text();
        if (fact.is(Kind.NODE_REASON_SET) && text != null && nodes != null && !fact.isKillFailure()) {
            reasons.add(text, nodes, fact.at());
        }
        if (job == null) {
            return;
        }
        if (fact.is(Kind.BATCH_LAUNCHED) && host != null && launches.size() < MAX_JOBS) {
            launches.add(new BatchLaunch(host, job.id(), fact.timed() ? fact.at() : null, seenAt));
        } else if (fact.is(Kind.JOB_STARTED) && starts.size() < MAX_JOBS) {
            List<Long> times = starts.computeIfAbsent(job.id(), id -> new ArrayList<>());
            if (fact.timed() && times.size() < 16) {
                times.add(fact.at());
            }
            if (nodes != null && HostList.isName(nodes) && busyNodes.size() < MAX_JOBS) {
                busyNodes.add(nodes);
            }
        } else if (ENDS.contains(fact.kind()) && ends.size() < MAX_JOBS) {
            ends.put(job.id(), seenAt);
        }
    }
}

package io.slurmcoroner.connectors.doctor;

import static io.slurmcoroner.connectors.doctor.CheckResult.hosts;
import static io.slurmcoroner.input.text.Text.count;
import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.rules.Rules;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Whether the lines of every daemon of one cluster arrive, and say where they are from. */
final class CoverageChecks {
    private static final long CONTROLLER_SILENCE = Duration.ofMinutes(10).toMillis();
    private static final long ON_ITS_WAY = Duration.ofMinutes(2).toMillis();
    private static final String SHIP_CONTROLLER =
            "Ship SlurmctldLogFile from every controller, the backup too, under the same cluster name as the nodes.";
    private static final String SHIP_STEPS = "Set SlurmdLogFile and ship that file. Under systemd the journal of"
            + " slurmd.service never has slurmstepd's lines: there, set SlurmdSyslogDebug=info and filter on the"
            + " identifiers slurmd and slurmstepd, not on the unit.";

    private final ClusterSample cluster;
    private final List<CheckResult> found = new ArrayList<>();

    private CoverageChecks(ClusterSample cluster) {
        this.cluster = cluster;
    }

    /** A wrong clock can make a controller look silent, so that is only judged where the clocks are right. */
    static List<CheckResult> of(ClusterSample cluster, Rules rules, boolean clocksAgree) {
        CoverageChecks checks = new CoverageChecks(cluster);
        checks.host();
        checks.controller(clocksAgree);
        checks.steps();
        checks.nodes(rules);
        checks.level();
        return checks.found;
    }

    private void host() {
        if (cluster.hostlessNodeLines > 0) {
            found.add(CheckResult.problem(
                    "no host on " + count(cluster.hostlessNodeLines, "line") + " from nodes. Most of"
                            + " slurmd's lines name no node, so these cannot be tied to one.",
                    "Have the shipper add a field `host` or use the host as the record's key, or name its own field in"
                            + " the setting field.host. For a file, pass --node or call it slurmd-NODE.log."));
        }
    }

    private void controller(boolean clocksAgree) {
        if (cluster.controllerLines == 0) {
            found.add(CheckResult.problem(
                    "no controller log. Only slurmctld logs drains, outages, returns and who asked for" + " a kill.",
                    SHIP_CONTROLLER));
            return;
        }
        long launched = cluster.launches.stream()
                .mapToLong(ClusterSample.BatchLaunch::seenAt)
                .max()
                .orElse(Long.MIN_VALUE);
        boolean timed = cluster.controllerSeenAt != Long.MIN_VALUE;
        if (clocksAgree && timed && launched > cluster.controllerSeenAt + CONTROLLER_SILENCE) {
            found.add(CheckResult.problem(
                    "the controller is silent. Its last line is from "
                            + Instant.ofEpochMilli(cluster.controllerSeenAt) + ", yet nodes still launched jobs "
                            + CheckResult.span(launched - cluster.controllerSeenAt) + " later.",
                    "Check its shipper, and that it followed the last rotation. " + SHIP_CONTROLLER));
        }
    }

    /** At the default level slurmstepd logs only when a step ends, so a node is blamed only for a job that did. */
    private void steps() {
        List<String> mute = cluster.hosts.values().stream()
                .filter(host -> host.launches > 0 && host.stepLines == 0)
                .map(host -> host.name)
                .toList();
        boolean noneAtAll = cluster.hosts.values().stream().allMatch(host -> host.stepLines == 0);
        Set<String> proven = cluster.launches.stream()
                .filter(launch -> launch.host().stepLines == 0 && cluster.ends.containsKey(launch.job()))
                .filter(launch -> noneAtAll
                        || requireNonNull(cluster.ends.get(launch.job())) + ON_ITS_WAY
                                <= Math.max(cluster.nodeSeenAt, cluster.controllerSeenAt))
                .map(launch -> launch.host().name)
                .collect(Collectors.toSet());
        if (!proven.isEmpty()) {
            found.add(CheckResult.problem(
                    "no slurmstepd lines from " + hosts(proven) + ", although jobs ran and ended there."
                            + " Only slurmstepd logs that a step will not die.",
                    SHIP_STEPS));
        } else if (noneAtAll && !mute.isEmpty()) {
            found.add(CheckResult.warning(
                    "no slurmstepd lines from " + hosts(mute) + ", or any other node. That is right only"
                            + " if no step ended during the sample.",
                    SHIP_STEPS));
        }
    }

    private void nodes(Rules rules) {
        if (cluster.nodeLines == 0) {
            String missing =
                    "no slurmd or slurmstepd lines from any node. A step that will not die shows only if it drains its node.";
            // The controller's log with polls is the default installation, which is whole as far as it goes.
            found.add(
                    cluster.polls.polled()
                            ? CheckResult.warning(missing, SHIP_STEPS)
                            : CheckResult.problem(missing, SHIP_STEPS));
            return;
        }
        Set<String> absent = new HashSet<>(cluster.busyNodes);
        absent.removeAll(cluster.namedNodes);
        cluster.hosts.keySet().forEach(host -> absent.removeAll(Set.copyOf(List.of(host, rules.nodeOf(host)))));
        if (!absent.isEmpty() && cluster.hostlessNodeLines == 0) {
            found.add(CheckResult.warning(
                    "the controller started jobs on " + hosts(absent) + ", but the sample has no line from there.",
                    "Ship their slurmd logs. If the shipper's host is not the NodeName, set alias.HOST = NODE."));
        }
    }

    private void level() {
        Map<HostSample.LogDetail, List<String>> byDetail = new EnumMap<>(HostSample.LogDetail.class);
        cluster.hosts.values().stream()
                .filter(host -> host.nodeLines > 0)
                .forEach(host -> byDetail.computeIfAbsent(host.detail, detail -> new ArrayList<>())
                        .add(host.name));
        byDetail.forEach((detail, names) -> found.add(
                switch (detail) {
                    case INFO ->
                        new CheckResult(
                                CheckResult.Grade.NOTE,
                                "log level info, as far as the sample shows, on " + hosts(names)
                                        + ". Incidents are found, but signals and task exits are hidden: there is no count of"
                                        + " SIGKILLs, and a leftover process is told from a surviving task by timing alone.",
                                List.of(),
                                "For those, set SlurmdDebug=verbose.");
                    case VERBOSE ->
                        CheckResult.note("log level verbose on " + hosts(names) + ". It hides nothing that is used.");
                    case DEBUG ->
                        CheckResult.note(
                                "log level debug on " + hosts(names) + ". It hides nothing; verbose would do.");
                }));
    }
}

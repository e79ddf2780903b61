package io.slurmcoroner.engine.support;

import io.slurmcoroner.input.facts.ClusterFact;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Line;
import io.slurmcoroner.input.facts.Timing;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Random trouble on a few nodes, crowded enough that its lines get in each other's way. */
public final class Soup {
    private static final List<String> NODES = List.of("a1", "a2", "a3", "a4");
    private static final int[] PAUSES = {0, 1, 20, 100, 130, 500, 700, 3600, 4000, 50_300, 90_000};
    private static final List<Integer> SKEWS = List.of(0, 0, 0, -70, 70, -3600, 3600);
    private static final List<String> STEPS = List.of("batch", "0", "extern");
    private static final List<String> ABOUT_A_NODE = List.of(
            "error: job_epilog_complete: JobId=$job epilog error on $node, draining the node",
            "error: validate_node_specs: Prolog or job env setup failure on node $node, draining the node",
            "error: slurmd error running JobId=$job on node(s)=$node: Kill task failed",
            "error: Setting node $node state to INVAL with reason:Low RealMemory",
            "validate_node_specs: Node $node unexpectedly rebooted boot_time=1 last response=2",
            "node $node not resumed by ResumeTimeout(600), setting DOWN and POWERED_DOWN",
            "drain_nodes: node $node state set to DRAIN",
            "powering down node $node",
            "update_node: node $node reason set to: cable",
            "update_node: node $node state set to FAILING",
            "update_node: node $node state set to DRAINED~");
    private static final List<String> ABOUT_A_JOB = List.of(
            "preempted JobId=$job has been requeued",
            "Killing JobId=$job on failed node $node",
            "_job_complete: JobId=$job OOM failure",
            "_job_complete: JobId=$job WTERMSIG 15",
            "_job_complete: JobId=$job cancelled by interactive user",
            "_slurm_rpc_kill_job: REQUEST_KILL_JOB JobId=$job uid 0",
            "_slurm_rpc_kill_job: REQUEST_KILL_JOB JobId=90_$job uid 1000",
            "_slurm_rpc_kill_job: REQUEST_KILL_JOB JobId=s8FJ3K2M9QW$job uid 1000",
            "_slurm_rpc_submit_batch_job: JobId=$job SLUID=s8FJ3K2M9QW$job InitPrio=1 usec=1",
            "Resending TERMINATE_JOB request JobId=90_$job($job) Nodelist=$node",
            "sched/backfill: _start_job: Started JobId=100+1($job) in batch on a[1-4]");
    private static final List<String> ON_A_NODE = List.of(
            "[$job.$step] Sent signal 15 to StepId=$job.$step",
            "[$job.$step] task 0 (4711) exited. Killed by signal 15.",
            "[$job.$step] error: Detected 1 oom_kill event in StepId=$job.$step. Some of the step tasks have been OOM Killed.",
            "[$job.$step] error: Unable to destroy container 4711 in cgroup plugin, giving up after 63 sec",
            "[$job.$step] done with step",
            "launch task StepId=$job.0 request from UID:1001 GID:1 HOST:10.0.0.1 PORT:1",
            "epilog for job $job ran for 100 seconds");
    private static final List<String> IN_SYSLOG = List.of(
            "kernel: NVRM: Xid (PCI:0000:3b:00): 79, GPU has fallen off the bus.",
            "kernel: INFO: task python:4711 blocked for more than 120 seconds.",
            "coroner-probe: job=$job step=$step pid=12 state=D wchan=request_wait_answer stack=fuse_open comm=cat",
            "slurmstepd[77]: Sent SIGKILL signal to $job.0",
            "slurmstepd[77]: done with job");

    private static final List<String> OF_DEVICES = List.of(
            "NVRM: Xid (PCI:0000:3b:00): 79, GPU has fallen off the bus.",
            "NVRM: Xid (PCI:0000:3b:00): 119, Timeout waiting for RPC from GSP",
            "NVRM: Xid (PCI:0000:3b:00): 154, GPU recovery action changed from 0x0 (None) to 0x2 (Node Reboot Required)",
            "NVRM: Xid (PCI:0000:3b:00): 154, GPU recovery action changed from 0x1 (GPU Reset Required) to 0x0 (None)",
            "NVRM: Xid (PCI:0000:3b:00): 94, Contained: SM (0x1)",
            "NVRM: GPU 0000:3b:00.0: GPU serial number is 1650000000001.",
            "EDAC MC0: 1 UE on DIMM_B2 (channel:1 slot:0)",
            "mlx5_core 0000:5e:00.0 ens1f0: Link down",
            "mlx5_core 0000:5e:00.0 ens1f0: Link up",
            "nfs: server fs1 not responding, still trying",
            "nfs: server fs1 OK",
            "Linux version 5.14.0 (builder@example) #1 SMP");
    private static final List<String> OF_PARTS =
            List.of("GPU 3 lost", "bad DIMM B2", "ens1f0 link down", "NHC: check 14", "BIOS update", "ticket 4711");

    private final Random chance;
    private final Story story = new Story();
    private double time;

    private Soup(Random chance) {
        this.chance = chance;
    }

    /** Some of its lines are lost, as in life. */
    public static Story of(Random chance) {
        Soup soup = new Soup(chance);
        int jobs = 2 + chance.nextInt(7);
        for (int events = 4 + chance.nextInt(28); events > 0; events--) {
            soup.time += PAUSES[chance.nextInt(PAUSES.length)] + chance.nextInt(1000) / 1000.0;
            String node = soup.pick(NODES);
            soup.event(node, 100 + chance.nextInt(jobs), soup.time);
            if (chance.nextInt(4) == 0) {
                soup.brokenPart(node, soup.time);
            }
        }
        soup.story.lines().removeIf(line -> chance.nextInt(10) == 0);
        return soup.story;
    }

    /** The same lines, with those of two hours somewhere among them marked as when the clocks go back. */
    public static List<ClusterFact> withRepeatedHour(List<ClusterFact> lines, Random chance) {
        long from = lines.isEmpty()
                ? 0
                : lines.get(chance.nextInt(lines.size())).fact().at();
        return lines.stream()
                .map(each -> {
                    Line line = each.fact().line();
                    if (line.timing() != Timing.EXACT || line.at() < from || line.at() >= from + 7_200_000) {
                        return each;
                    }
                    Line unsure = new Line(
                            line.at(),
                            Timing.REPEATED_HOUR,
                            line.source(),
                            line.host(),
                            line.pid(),
                            line.offset(),
                            line.text(),
                            line.historical(),
                            line.minutesAhead());
                    return new ClusterFact(
                            each.cluster(), new Fact(unsure, each.fact().message()));
                })
                .toList();
    }

    /** The same items in another order, a third of them twice. */
    public static <T> List<T> scrambled(List<T> items, Random chance) {
        List<T> all = new ArrayList<>(items);
        items.stream().filter(item -> chance.nextInt(3) == 0).forEach(all::add);
        switch (chance.nextInt(3)) {
            case 0 -> Collections.shuffle(all, chance);
            case 1 -> Collections.reverse(all);
            default -> Collections.rotate(all, chance.nextInt(all.size() + 1));
        }
        return all;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(chance.nextInt(choices.size()));
    }

    private void event(String node, long job, double at) {
        String step = pick(STEPS);
        switch (chance.nextInt(48)) {
            case 41, 42 -> failedRun(node, chance.nextBoolean() ? job : 400 + job, at);
            case 43 -> quickFailures(node, at);
            case 46 ->
                story.start(at - 30, 500 + job, "a[1-4]")
                        .controller(at, "_job_complete: JobId=" + (500 + job) + " WEXITSTATUS 1")
                        .drain(at + 1, node, "NHC: check 7")
                        .syslog(pick(NODES), at - 9, IN_SYSLOG.get(0));
            case 44 ->
                story.start(at - 50, 300 + job, node)
                        .controller(at, "_job_complete: JobId=" + (300 + job) + " WEXITSTATUS 0");
            case 45 ->
                IntStream.range(0, NODES.size())
                        .forEach(i -> story.syslog(NODES.get(i), at + 100 * i, pick(IN_SYSLOG.subList(0, 2))));
            case 0, 1 -> story.hang(node, at, job, 1000 + job % 3).done(node, at + 90.02, job, "batch");
            case 2 -> story.cancelLine(node, at, job, step).resend(at + 70, job, node + "," + pick(NODES));
            case 3 -> story.cancelLine(node, at, job, step).done(node, at + pick(List.of(1, 100, 400)), job, step);
            case 4, 5 -> story.state(at, node, pick(List.of("IDLE", "ALLOCATED", "DOWN")));
            case 6 ->
                story.drain(
                        at,
                        node,
                        pick(List.of(
                                "fan",
                                "NHC: disk",
                                "Kill task failed",
                                "Kill task failed (JobId=" + job + " StepId=0)")));
            case 7 -> story.controller(at, "error: Nodes a[1-3] not responding" + pick(List.of("", ", setting DOWN")));
            case 8 ->
                story.controller(
                        at,
                        pick(List.of(
                                "node " + node + " returned to service", "reboot request queued for nodes " + node)));
            case 9 -> story.start(at, job, node).launch(node, at + 0.1, job, 1000);
            case 10 ->
                story.controller(at, "cleanup_completing: JobId=" + job + " completion process took 99 seconds")
                        .controller(at, "Requeuing JobId=" + job);
            case 11 ->
                story.controller(
                        at,
                        pick(List.of(
                                "_job_complete: JobId=" + job + " WEXITSTATUS 0",
                                "Time limit exhausted for JobId=" + job)));
            case 12 ->
                story.node(node, at, "send notification to StepId=" + job + ".batch")
                        .verdict(node, at, job, "batch");
            case 13 ->
                story.syslog(node, at, "kernel: nfs: server fs1 not responding, still trying")
                        .node(pick(NODES), at + 30, "slurmd version 23.02.8 started");
            case 14 -> repeatedKills(node, at);
            case 15 ->
                story.controller(
                                at,
                                "sched: Allocate JobId=90_" + job + "(" + job + ") NodeList=" + node
                                        + " #CPUs=1 Partition=batch")
                        .request(at + 50, pick(List.of("90", "90_" + job, "90_[100-103]")), 1000);
            case 16 ->
                story.request(at, job, 1002)
                        .controller(
                                at,
                                "_slurm_rpc_kill_job: job_str_signal() uid=1002 JobId=" + job
                                        + " sig=9 returned: Access/permission denied");
            case 17 ->
                story.syslog(
                                node,
                                at,
                                "slurmstepd[77]: error: *** JOB " + job + " ON " + node
                                        + " CANCELLED AT 2026-03-05T10:00:00 ***")
                        .syslog(node, at + pick(List.of(2, 200)), "slurmstepd[77]: done with job");
            case 18, 19, 20 -> story.controller(at, fill(pick(ABOUT_A_NODE), node, job, step));
            case 21, 22 -> story.controller(at, fill(pick(ABOUT_A_JOB), node, job, step));
            case 23, 24, 25, 26 -> anyKill(node, job, step, at);
            case 27 -> IntStream.range(0, 20).forEach(minute -> story.resend(at + 60 * minute, job, node));
            case 28 -> story.node(node, at, fill(pick(ON_A_NODE), node, job, step));
            case 29 -> story.syslog(node, at, fill(pick(IN_SYSLOG), node, job, step));
            case 30 -> {
                int gap = pick(List.of(0, 300, 599, 601));
                IntStream.range(0, NODES.size()).forEach(i -> story.drain(at + gap * i, NODES.get(i), "NHC: disk"));
            }
            case 31 ->
                story.syslog("head", at, "slurmctld[9]: update_node: node " + node + " reason set to: Kill task failed")
                        .drain(at, node, "Kill task failed");
            case 32 ->
                story.controller(
                                at,
                                "error: slurmd error running JobId=" + job + " on node(s)=" + node
                                        + ": Slurmd could not connect IO")
                        .controller(at, "drain_nodes: node " + node + " state set to DRAIN");
            case 33 ->
                story.resend(at, job, node).node(node, at + 50, "epilog for job " + job + " ran for 100 seconds");
            // The two logs read the repeated hour differently, and the node is soon back.
            case 34 ->
                story.verdict(node, at, job, step)
                        .state(at + 200, node, "IDLE")
                        .drain(at + 3600, node, "Kill task failed");
            case 35 ->
                IntStream.range(0, 3).forEach(i -> story.hang(NODES.get(i), at + 200 * i, 200 + 3 * job + i, 1007));
            // An outage with too many lines to be read whole at each change.
            case 36 -> IntStream.range(0, 70).forEach(i -> story.drain(at + 120 * i, node, "NHC: disk " + i / 30));
            case 37 ->
                IntStream.range(0, 15)
                        .forEach(i -> story.controller(
                                        at + 240 * i, "error: Nodes " + node + " not responding, setting DOWN")
                                .controller(at + 240 * i + 100, "node " + node + " returned to service"));
            // A job that outgrows its row.
            case 38 -> IntStream.range(0, 300).forEach(i -> story.done(node, at + i, job, Integer.toString(i)));
            case 39 ->
                story.controller(
                        at + 3e7,
                        pick(List.of(
                                "update_node: node " + node + " state set to IDLE",
                                "sched: Allocate JobId=99 NodeList=" + node + " #CPUs=1 Partition=batch")));
            default ->
                NODES.forEach(each -> story.verdict(each, at, job, "0").drain(at + 0.01, each, "Kill task failed"));
        }
    }

    /** Faults, mends and serial numbers at the edges of the times in which they count, and sometimes a drain. */
    private void brokenPart(String node, double at) {
        for (int bursts = 1 + chance.nextInt(3); bursts > 0; bursts--) {
            double burst = at + pick(List.of(-1700, -899, -30, -30, 20, 290, 3000));
            for (int lines = 1 + chance.nextInt(5); lines > 0; lines--) {
                story.kernel(node, burst + pick(List.of(0, 0, 1, 59)), pick(OF_DEVICES));
            }
        }
        if (chance.nextBoolean()) {
            story.drain(at + 1, node, pick(OF_PARTS));
        }
    }

    /** A kill with any of its lines, on a host that may have another name and a wrong clock. */
    private void anyKill(String node, long job, String step, double at) {
        String host = pick(List.of(node, node, node + ".example.org", "nid-" + node));
        double own = at + pick(SKEWS);
        int took = pick(List.of(1, 60, 90, 600));
        Story logged = new Story();
        if (chance.nextBoolean()) {
            logged.cancelLine(node, own, job, step);
        }
        if (chance.nextBoolean()) {
            logged.verdict(node, own + took, job, step);
        }
        for (Story.Logged line : logged.lines()) {
            story.add(line.file(), host, line.line());
            if (chance.nextInt(4) == 0) {
                story.add(
                        "slurm-" + job + ".out",
                        "",
                        "slurmstepd: " + line.line().substring(line.line().indexOf("error: ")));
            }
        }
        for (int sigkills = pick(List.of(0, 0, 2, 25)); sigkills > 0; sigkills--) {
            story.node(
                    host,
                    own + 30 + sigkills,
                    fill("[$job.$step] Sent SIGKILL signal to StepId=$job.$step", node, job, step));
        }
        for (int more = chance.nextInt(4); more > 0; more--) {
            story.node(host, own + chance.nextInt(2 * took), fill(pick(ON_A_NODE), node, job, step))
                    .syslog(host, own - 700 + chance.nextInt(1400), fill(pick(IN_SYSLOG), node, job, step));
        }
        switch (chance.nextInt(4)) {
            case 0 -> story.drain(at + took, node, "Kill task failed");
            case 1 -> story.drain(at + took, node, "Kill task failed (JobId=" + job + " StepId=" + step + ")");
            case 2 -> story.resend(at + 70, job, node);
            default -> {}
        }
    }

    private static String fill(String line, String node, long job, String step) {
        return line.replace("$node", node).replace("$job", Long.toString(job)).replace("$step", step);
    }

    private void repeatedKills(String node, double at) {
        for (int i = 0; i < 8; i++) {
            long job = 1000L + chance.nextInt(1_000_000);
            story.start(at + 40 * i, job, node).request(at + 40 * i + 20 + chance.nextInt(4), job, 1005);
        }
    }

    /** A run on several nodes ends badly, near to trouble on some of them. */
    private void failedRun(String node, long job, double at) {
        story.start(at - pick(List.of(20, 3000)), job, pick(List.of(node, "a[1-4]")))
                .controller(
                        at,
                        fill(
                                pick(List.of(
                                        "_job_complete: JobId=$job WEXITSTATUS 1",
                                        "Killing JobId=$job on failed node $node",
                                        "Requeuing JobId=$job")),
                                node,
                                job,
                                "0"));
        for (int more = chance.nextInt(3); more > 0; more--) {
            double near = at + pick(List.of(-800, -200, -1, 1, 200, 400));
            switch (chance.nextInt(3)) {
                case 0 -> story.syslog(pick(NODES), near, IN_SYSLOG.get(0));
                case 1 ->
                    story.drain(
                            near, pick(NODES), pick(List.of("NHC: GPU 2 is missing", "NHC: check 7", "Prolog error")));
                default -> story.controller(near, "error: Nodes " + pick(NODES) + " not responding, setting DOWN");
            }
        }
    }

    private void quickFailures(String node, double at) {
        int gap = pick(List.of(5, 500));
        for (int i = 0; i < 14; i++) {
            long job = 2_000_000L + chance.nextInt(1_000_000);
            boolean well = chance.nextInt(6) == 0;
            String on = well ? pick(NODES) : node;
            story.start(at + gap * i, job, on)
                    .launch(on, at + gap * i, job, 1000 + i % 4)
                    .controller(at + gap * i + 2, "_job_complete: JobId=" + job + " WEXITSTATUS " + (well ? 0 : 1));
        }
    }
}

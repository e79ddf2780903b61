package io.slurmcoroner.cli.analyze;

import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Random logs of a day, in which most jobs do not matter and some of each kind do. */
final class BusyCluster {
    static final int FIRST_JOB = 50_000;
    static final int JOBS = 900;

    private static final int NODES = 12;
    private static final int DAY = 86_400;
    private static final String CONTROLLER = "";
    private static final LocalDateTime START = LocalDateTime.of(2026, 1, 5, 0, 0);
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("yyyy-MM-dd'T'HH:mm:ss.SSS");

    private record Logged(double at, String text) {}

    private final Random random;
    private final Map<String, List<Logged>> logs = new TreeMap<>();
    private final List<Logged> kernel = new ArrayList<>();
    private int nextJob = FIRST_JOB;

    BusyCluster(long seed) {
        random = new Random(seed);
        for (int i = 0; i < 8; i++) {
            fault(node(), time());
        }
        blackHole(node(), time());
        blackHole(node(), time());
        cancelledArray(time(), "");
        cancelledArray(time(), "_[0-2]");
        for (int uid = 2000; uid < 2004; uid++) {
            cancelsByScript(uid, time());
        }
        while (nextJob < FIRST_JOB + JOBS) {
            job();
        }
    }

    private String node() {
        return "cn" + (10 + random.nextInt(NODES));
    }

    private double time() {
        return random.nextDouble(DAY);
    }

    private int uid() {
        return 1000 + random.nextInt(6);
    }

    private static String stamp(double at) {
        return TIME.format(START.plusNanos(Math.round(at * 1000) * 1_000_000));
    }

    private void says(String host, double at, String text) {
        logs.computeIfAbsent(host, first -> new ArrayList<>()).add(new Logged(at, "[" + stamp(at) + "] " + text));
    }

    private int start(double at, String node, int uid) {
        int job = nextJob++;
        says(CONTROLLER, at - 1, "_slurm_rpc_submit_batch_job: JobId=" + job + " InitPrio=1 usec=4");
        run(at, Integer.toString(job), job, node, uid);
        return job;
    }

    private void run(double at, String name, int job, String node, int uid) {
        if (random.nextInt(40) > 0) {
            String nodes = random.nextInt(10) == 0 ? node + ",gpu[1-2]" : node;
            says(CONTROLLER, at, "sched: Allocate JobId=" + name + " NodeList=" + nodes + " #CPUs=1 Partition=batch");
        }
        says(node, at + 0.1, "Launching batch job " + job + " for UID " + uid);
    }

    private void exit(double at, int job, String node, int code) {
        says(node, at, "[" + job + ".batch] done with job");
        says(CONTROLLER, at, "_job_complete: JobId=" + job + (code == 9 ? " WTERMSIG " : " WEXITSTATUS ") + code);
        says(CONTROLLER, at, "_job_complete: JobId=" + job + " done");
    }

    private void request(double at, String target, int uid) {
        says(CONTROLLER, at, "_slurm_rpc_kill_job: REQUEST_KILL_JOB JobId=" + target + " uid " + uid);
    }

    /** A step that takes a negative time is never done. */
    private void killed(double at, int job, String node, String why, double takes) {
        says(
                node,
                at,
                "[%d.batch] error: *** JOB %d ON %s CANCELLED AT %s%s ***"
                        .formatted(job, job, node, stamp(at).substring(0, 19), why));
        if (takes >= 0) {
            says(node, at + takes, "[" + job + ".batch] done with job");
        }
    }

    private double timeToDie() {
        return random.nextInt(12) > 0 ? 0.5 : List.of(-1.0, 20.0, 50.0, 100.0).get(random.nextInt(4));
    }

    private void job() {
        String node = node();
        int uid = uid();
        double at = time();
        double end = at + random.nextDouble(random.nextBoolean() ? 100 : 3000);
        int job = start(at, node, uid);
        int fate = random.nextInt(100);
        if (fate < 75) {
            exit(end, job, node, fate < 55 ? 0 : fate < 72 ? 1 : 9);
        } else if (fate < 92) {
            request(end, Integer.toString(job), uid);
            killed(end, job, node, "", timeToDie());
        } else if (fate < 96) {
            says(CONTROLLER, end, "Time limit exhausted for JobId=" + job);
            killed(end, job, node, " DUE TO TIME LIMIT", timeToDie());
        } else if (fate < 98) {
            exit(end, job, node, 1);
            String other = node();
            run(end + 130, Integer.toString(job), job, other, uid);
            exit(end + 150, job, other, random.nextInt(2));
        } else {
            request(end, Integer.toString(job), uid);
            killed(end, job, node, "", -1);
            says(CONTROLLER, end + 120, "Resending TERMINATE_JOB request JobId=" + job + " Nodelist=" + node);
            if (random.nextBoolean()) {
                drain(end + 125, node, "Kill task failed");
            }
        }
    }

    /** Half are never resumed in the log, so that only a job's start shows the node back. */
    private void drain(double at, String node, String reason) {
        says(CONTROLLER, at, "update_node: node " + node + " reason set to: " + reason);
        says(CONTROLLER, at, "update_node: node " + node + " state set to DRAINING");
        if (random.nextBoolean()) {
            says(CONTROLLER, at + 200, "update_node: node " + node + " state set to IDLE");
        }
    }

    private void fault(String node, double at) {
        exit(at + random.nextDouble(-400, 1000), start(at - 2000, node, uid()), node, 1);
        if (random.nextBoolean()) {
            drain(at, node, "NHC: check_nv_gpu_count: expected 8, found 7");
        } else {
            kernel.add(new Logged(
                    at,
                    stamp(at) + "Z " + node + " kernel: NVRM: Xid (PCI:0000:3b:00): 79, GPU has fallen off the bus."));
        }
    }

    private void blackHole(String node, double from) {
        int length = random.nextInt(7, 16);
        for (int i = 0; i < length; i++) {
            double at = from + 30 * i;
            exit(at + 5, start(at, node, uid()), node, random.nextInt(30) == 0 ? 0 : 1);
        }
    }

    private void cancelsByScript(int uid, double from) {
        for (int i = 0; i < 14; i++) {
            String node = node();
            double at = from + 400 * i;
            // Those of uid 2002 that hang would be a series, but for the clean ones between them.
            boolean alike = uid == 2002 ? i % 2 == 0 : random.nextInt(5) > 0;
            double end = at + (alike ? 60 + random.nextDouble(2) : uid == 2002 ? 340 : 200);
            int job = start(at, node, uid);
            request(end, Integer.toString(job), uid);
            killed(end, job, node, "", alike && uid % 2 == 0 ? 100 : 0.5);
        }
    }

    private void cancelledArray(double at, String tasks) {
        int parent = nextJob;
        request(at + 100, parent + tasks, 3000);
        for (int task = 0; task < 5; task++) {
            String node = node();
            int job = nextJob++;
            run(at, parent + "_" + task + "(" + job + ")", job, node, uid());
            killed(at + 100, job, node, "", task == 2 ? 100 : 0.5);
        }
    }

    /** By file name. Some nodes have files of their own, and the others share one of syslog. */
    Map<String, String> files() {
        Map<String, String> files = new TreeMap<>();
        List<Logged> syslog = new ArrayList<>(kernel);
        logs.forEach((host, lines) -> {
            if (host.equals(CONTROLLER) || host.compareTo("cn18") < 0) {
                files.put(host.equals(CONTROLLER) ? "slurmctld.log" : "slurmd-" + host + ".log", text(lines));
            } else {
                lines.forEach(line ->
                        syslog.add(new Logged(line.at(), stamp(line.at()) + "Z " + host + " slurmd: " + line.text())));
            }
        });
        files.put("messages", text(syslog));
        return files;
    }

    private static String text(List<Logged> lines) {
        return lines.stream()
                .sorted(Comparator.comparingDouble(Logged::at))
                .map(line -> line.text() + "\n")
                .collect(Collectors.joining());
    }
}

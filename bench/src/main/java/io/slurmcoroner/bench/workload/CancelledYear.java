package io.slurmcoroner.bench.workload;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/** History at its most costly: a year of 5,000 nodes in which every job is cancelled, and one in nine hangs. */
public final class CancelledYear {
    public static final String NODES_LOG = "nodes.log";

    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS").withZone(ZoneOffset.UTC);
    private static final long START = Instant.parse("2025-01-06T00:00:00Z").toEpochMilli();
    private static final long LENGTH = Duration.ofDays(360).toMillis();

    private CancelledYear() {}

    /** Writes the controller's log, and the nodes' as syslog. Times are UTC. */
    public static void write(int jobs, long seed, Path folder) throws IOException {
        Random random = new Random(seed);
        List<LogLine> lines = new ArrayList<>();
        long job = 1000;
        for (long at : random.longs(jobs, START, START + LENGTH).sorted().toArray()) {
            String node = String.format(Locale.ROOT, "cn%04d", random.nextInt(5000));
            int uid = 2000 + random.nextInt(400);
            if (random.nextInt(9) == 0) {
                lines.addAll(hang(at, node, job, uid));
                lines.add(controller(at + 1_800_000, "update_node: node " + node + " state set to IDLE"));
            } else {
                lines.addAll(cancel(at, node, job, uid));
                lines.add(line(at + 1000, node, "[" + job + ".0] done with job"));
            }
            job++;
        }
        lines.sort(Comparator.comparingLong(LogLine::at));
        Files.createDirectories(folder);
        Files.write(
                folder.resolve("slurmctld.log"),
                lines.stream()
                        .filter(LogLine::fromController)
                        .map(LogLine::text)
                        .toList());
        Files.write(
                folder.resolve(NODES_LOG),
                lines.stream()
                        .filter(line -> !line.fromController())
                        .map(line -> time(line.at()) + "Z " + line.host() + " slurmd: " + line.text())
                        .toList());
    }

    /** A job that is cancelled at this time, and whose node is drained for it 90 s later. */
    public static List<LogLine> hang(long at, String node, long job, int uid) {
        long verdict = at + 90_000;
        List<LogLine> lines = new ArrayList<>(cancel(at, node, job, uid));
        lines.add(stepSays(
                verdict,
                node,
                job,
                "STEPD TERMINATED ON " + node + " AT " + second(verdict) + " DUE TO JOB NOT ENDING WITH SIGNALS"));
        lines.add(controller(verdict + 10, "update_node: node " + node + " reason set to: Kill task failed"));
        lines.add(controller(verdict + 10, "update_node: node " + node + " state set to DRAINING"));
        return lines;
    }

    private static List<LogLine> cancel(long at, String node, long job, int uid) {
        return List.of(
                controller(
                        at - 600_000,
                        "sched: Allocate JobId=" + job + " NodeList=" + node + " #CPUs=1 Partition=batch"),
                line(at - 600_000, node, "Launching batch job " + job + " for UID " + uid),
                controller(at, "_slurm_rpc_kill_job: REQUEST_KILL_JOB JobId=" + job + " uid " + uid),
                stepSays(at, node, job, "ON " + node + " CANCELLED AT " + second(at)));
    }

    private static LogLine stepSays(long at, String node, long job, String text) {
        return line(at, node, "[" + job + ".0] error: *** STEP " + job + ".0 " + text + " ***");
    }

    private static LogLine controller(long at, String text) {
        return line(at, LogLine.CONTROLLER, text);
    }

    private static LogLine line(long at, String host, String text) {
        return new LogLine(at, host, "[" + time(at) + "] " + text, null);
    }

    private static String time(long at) {
        return TIME.format(Instant.ofEpochMilli(at));
    }

    private static String second(long at) {
        return time(at).substring(0, "2025-01-06T00:00:00".length());
    }
}

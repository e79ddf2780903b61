package io.slurmcoroner.bench.crash;

import com.fasterxml.jackson.databind.JsonNode;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.ship.FileShipper;
import io.slurmcoroner.connectors.ship.ShipOptions;
import io.slurmcoroner.input.Failure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Nodes that break under a job, told by lines and by accounting. Each story is a few files, which the product's own
 * shipper sends some turns apart, live or as backfill, so that faults strike between them.
 */
final class BrokenNodes {
    private static final Pattern TIME = Pattern.compile("@(-?\\d+)");
    private static final DateTimeFormatter SECOND =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss").withZone(ZoneOffset.UTC);
    private static final long FIRST_JOB = 500_000;
    private static final int FILES_HELD_BACK = 4;
    private static final String ACCOUNT = "chemistry";

    private static final String START =
            "@-900Z ctl slurmctld: [@-900.000] sched: Allocate JobId=$JOB NodeList=$NODES #CPUs=2 Partition=batch\n";
    private static final String FAILS = "@0Z ctl slurmctld: [@0.000] _job_complete: JobId=$JOB WEXITSTATUS 1\n";
    private static final String XID =
            "@-20Z $NODE kernel: NVRM: Xid (PCI:0000:3b:00): 79, pid=0, GPU has fallen off the bus.\n";
    private static final String RUNS = "JobID|JobIDRaw|User|UID|Account|State|ExitCode|Start|End|NodeList|AllocTRES\n";
    private static final String EVENTS = "Cluster|NodeName|TimeStart|TimeEnd|State|Reason|User\n";
    private static final String NOT_RESPONDING = EVENTS + "default|$NODE|@0|@100|DOWN*|Not responding|slurm(64030)\n";

    /** The texts of each story's files. A time is in seconds from the job's end. */
    private static final List<List<String>> STORIES = List.of(
            List.of(
                    START + FAILS + """
                    @30Z ctl slurmctld: [@30.000] update_node: node $NODE reason set to: NHC: check_nv_gpu_count: expected 8, found 7
                    @30Z ctl slurmctld: [@30.000] update_node: node $NODE state set to DRAINED
                    @150Z ctl slurmctld: [@150.000] update_node: node $NODE state set to IDLE
                    """,
                    XID,
                    run("FAILED|1:0"),
                    EVENTS
                            + "default|$NODE|@30|@150|IDLE+DRAIN|NHC: check_nv_gpu_count: expected 8, found 7|root(0)\n"),
            List.of(START + """
                    @0Z ctl slurmctld: [@0.000] Killing JobId=$JOB on failed node $NODE
                    @0Z ctl slurmctld: [@0.010] error: Nodes $NODE not responding, setting DOWN
                    @100Z ctl slurmctld: [@100.000] node $NODE returned to service
                    """, run("NODE_FAIL|0:0"), NOT_RESPONDING),
            List.of(run("NODE_FAIL|0:0"), NOT_RESPONDING),
            List.of(
                    START + FAILS,
                    XID,
                    run("FAILED|1:0"),
                    "@700Z $NODE kernel: Linux version 5.14.0 (builder@example) #1 SMP\n"));

    private final Kafka kafka;
    private final Path folder;
    private final int racks;
    private final Random random;
    private final List<Path> unsent = new ArrayList<>();
    private CompletableFuture<Void> shipping = CompletableFuture.completedFuture(null);
    private int told;
    private int files;

    BrokenNodes(Kafka kafka, Path folder, int racks, long seed) {
        this.kafka = kafka;
        this.folder = folder;
        this.racks = racks;
        random = new Random(seed);
    }

    private static String run(String stateAndExit) {
        return RUNS + "$JOB|$JOB|ada|1500|" + ACCOUNT + "|" + stateAndExit
                + "|@-900|@0|$NODES|cpu=2,gres/gpu=16,node=2\n";
    }

    /** Breaks a node at this time. The workload's own jobs run on it too, but its own incidents are on others. */
    void breakOne(long at) {
        String rack = "r" + (1 + random.nextInt(racks));
        for (String text : STORIES.get(told % STORIES.size())) {
            write(TIME.matcher(text)
                    .replaceAll(
                            time -> SECOND.format(Instant.ofEpochMilli(at).plusSeconds(Long.parseLong(time.group(1)))))
                    .replace("$JOB", Long.toString(FIRST_JOB + told))
                    .replace("$NODES", rack + "cn[01,03]")
                    .replace("$NODE", rack + "cn01"));
        }
        told++;
        shipAllBut(FILES_HELD_BACK);
    }

    private void write(String text) {
        try {
            unsent.add(Files.writeString(folder.resolve("broken-" + files++ + ".txt"), text));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** On a thread of its own, since the steady load must not wait for a broker that is down. */
    private void shipAllBut(int held) {
        Collections.shuffle(unsent, random);
        List<Path> due = unsent.subList(Math.min(held, unsent.size()), unsent.size());
        List<Path> paths = List.copyOf(due);
        due.clear();
        ShipOptions old = ShipOptions.backfill("default", ZoneOffset.UTC);
        ShipOptions options = new ShipOptions(old.reading(), null, old.zones(), random.nextBoolean());
        shipping = shipping.thenRunAsync(() -> {
            try (FileShipper shipper = new FileShipper(
                    kafka,
                    options.backfill()
                            ? kafka.topics().backfill()
                            : kafka.topics().logs(),
                    notice -> {})) {
                shipper.ship(paths, options);
                shipper.finish();
            }
        });
    }

    /** Returns when every file is in Kafka. */
    void finish() {
        shipAllBut(0);
        shipping.join();
    }

    /** Fails unless every story's job is a victim in the output of {@code analyze}, with what only accounting tells. */
    void requireVictimsIn(List<JsonNode> incidents) {
        Set<Long> victims = incidents.stream()
                .flatMap(incident -> incident.path("victims").valueStream())
                .filter(victim -> victim.path("gpus").asInt() > 0)
                .map(victim -> victim.at("/job/id").asLong())
                .collect(Collectors.toSet());
        for (long job = FIRST_JOB; job < FIRST_JOB + told; job++) {
            if (!victims.contains(job)) {
                throw Failure.of("a node broke under job " + job + ", but analyze has no such victim with its GPUs");
            }
        }
    }
}

package io.slurmcoroner.bench.crash;

import io.slurmcoroner.bench.workload.Filebeat;
import io.slurmcoroner.bench.workload.LogFolder;
import io.slurmcoroner.bench.workload.LogLine;
import io.slurmcoroner.bench.workload.Mix;
import io.slurmcoroner.bench.workload.Pace;
import io.slurmcoroner.bench.workload.Planted;
import io.slurmcoroner.bench.workload.Workload;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.input.Failure;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;

/** Steady load until it is stopped. Every line that goes to Kafka also goes to a folder, for {@code analyze}. */
final class Load {
    private static final int NODES = 100;
    private static final int STORM_NODES = 20;
    private static final int LINES_PER_INCIDENT = 400;
    private static final int LINES_PER_BROKEN_NODE = 1100;
    // Far more than a run takes.
    private static final int SECONDS_OF_LINES = 3600;

    private final Filebeat filebeat;
    private final LogFolder files;
    private final BrokenNodes broken;
    private final CompletableFuture<Void> sending;
    private final List<Planted> planted = new ArrayList<>();
    private final List<ByteBuffer> garbage = new ArrayList<>();
    private volatile boolean stopped;
    private long lines;

    Load(Kafka kafka, Path folder, int linesPerSecond, long seed) throws IOException {
        long most = (long) linesPerSecond * SECONDS_OF_LINES;
        Workload workload =
                new Workload(Mix.DEFAULT, NODES, most, (int) (most / LINES_PER_INCIDENT), STORM_NODES, seed);
        filebeat = new Filebeat(kafka, Duration.ofMillis(50));
        files = new LogFolder(folder);
        broken = new BrokenNodes(kafka, folder, NODES / 4, seed);
        Pace pace = new Pace(linesPerSecond);
        sending = CompletableFuture.runAsync(() -> workload.play(line -> {
            if (!stopped) {
                pace.awaitTurn();
                send(line);
            }
        }));
    }

    private void send(LogLine line) {
        filebeat.send(line, () -> {});
        files.accept(line.fromController() ? withHost(line) : line);
        if (++lines % LINES_PER_BROKEN_NODE == 0) {
            broken.breakOne(line.at());
        }
        if (line.resolves() != null) {
            planted.add(line.resolves());
        }
    }

    /** A timeline names each line's host. Filebeat tells the controller's; in a file only a syslog header can. */
    private static LogLine withHost(LogLine line) {
        String header = Instant.ofEpochMilli(line.at()) + " " + line.host() + " slurmctld: ";
        return new LogLine(line.at(), line.host(), header + line.text(), line.resolves());
    }

    /** Records that nothing can read, no two alike. */
    void sendGarbage(Random random) {
        String mark = "garbage-" + garbage.size();
        byte[] noise = new byte[64];
        random.nextBytes(noise);
        for (byte[] record : List.of(
                utf8("{\"message\":\"[2026-03-02T00:00:00.000] update_node: node " + mark + " state set to DRAI"),
                utf8("{\"host\":\"" + mark + "\",\"no_message\":\"REQUEST_KILL_JOB\"}"),
                ByteBuffer.allocate(noise.length + 4)
                        .putInt(0x00ff00fe)
                        .put(noise)
                        .array())) {
            garbage.add(ByteBuffer.wrap(record));
            filebeat.send(mark + "-" + garbage.size(), record, () -> {});
        }
    }

    private static byte[] utf8(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    /** Returns when everything is in Kafka and in the files. */
    void stop() {
        if (sending.isDone()) {
            sending.join();
            throw Failure.of("the load ran out before the faults did; give fewer --faults");
        }
        stopped = true;
        sending.join();
        filebeat.close();
        files.close();
        broken.finish();
    }

    BrokenNodes broken() {
        return broken;
    }

    /** The incidents whose lines were all sent. */
    List<Planted> planted() {
        return planted;
    }

    List<ByteBuffer> garbage() {
        return garbage;
    }

    long lines() {
        return lines;
    }
}

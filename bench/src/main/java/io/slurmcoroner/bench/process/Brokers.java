package io.slurmcoroner.bench.process;

import io.slurmcoroner.connectors.broker.EmbeddedBroker;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.schemas.Topics;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import kafka.tools.StorageTool;
import org.apache.kafka.common.Uuid;

/** The makings of a KRaft cluster on loopback: each node is broker and controller, in a process of its own. */
public final class Brokers {
    private final List<Path> configs = new ArrayList<>();
    private final Kafka kafka;

    /** Formats the nodes' folders. Every topic is on every node, and a majority has to be in sync. */
    public Brokers(int count, Scratch scratch) {
        Set<Integer> free = new LinkedHashSet<>();
        while (free.size() < 2 * count) {
            free.add(EmbeddedBroker.freePort(0));
        }
        List<String> addresses = free.stream().map(port -> "127.0.0.1:" + port).toList();
        String voters = IntStream.range(0, count)
                .mapToObj(node -> node + "@" + addresses.get(count + node))
                .collect(Collectors.joining(","));
        String cluster = Uuid.randomUuid().toString();
        for (int node = 0; node < count; node++) {
            Map<String, Object> config = shared(count);
            config.put("node.id", node);
            config.put("controller.quorum.voters", voters);
            config.put(
                    "listeners", "PLAINTEXT://" + addresses.get(node) + ",CONTROLLER://" + addresses.get(count + node));
            config.put("log.dirs", scratch.fresh("broker-data"));
            configs.add(scratch.write("broker", config));
            format(cluster, configs.get(node));
        }
        kafka = new Kafka(String.join(",", addresses.subList(0, count)), Map.of(), new Topics("slurm"));
    }

    private static Map<String, Object> shared(int count) {
        Map<String, Object> config = new HashMap<>();
        config.put("process.roles", "broker,controller");
        config.put("controller.listener.names", "CONTROLLER");
        config.put("auto.create.topics.enable", false);
        config.put("default.replication.factor", count);
        config.put("offsets.topic.replication.factor", count);
        config.put("transaction.state.log.replication.factor", count);
        config.put("min.insync.replicas", count / 2 + 1);
        config.put("transaction.state.log.min.isr", count / 2 + 1);
        config.put("offsets.topic.num.partitions", count);
        config.put("transaction.state.log.num.partitions", count);
        config.put("group.initial.rebalance.delay.ms", 0);
        config.put("log.cleaner.dedupe.buffer.size", 8 << 20);
        // On a busy machine the first node may wait long for the others.
        config.put("initial.broker.registration.timeout.ms", 600_000);
        return config;
    }

    private static void format(String cluster, Path config) {
        PrintStream quiet = new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8);
        if (StorageTool.execute(new String[] {"format", "--cluster-id=" + cluster, "--config=" + config}, quiet) != 0) {
            throw Failure.of("cannot format the broker of " + config);
        }
    }

    public ProcessBuilder command(int node, String javaOptions) {
        return Launch.java("-XX:+UseSerialGC " + javaOptions, "kafka.Kafka", configs.get(node));
    }

    public Kafka kafka() {
        return kafka;
    }
}

package io.slurmcoroner.connectors.broker;

import io.slurmcoroner.connectors.kafka.TopicSetup;
import io.slurmcoroner.input.Failure;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;

/** A real one-node KRaft broker in this process, on loopback. The only class that uses Kafka's server internals. */
public final class EmbeddedBroker implements AutoCloseable {
    private static final String LOOPBACK = "127.0.0.1";
    private static final int NODE = 1;

    private final KafkaRaftServer server;
    private final int port;

    private EmbeddedBroker(KafkaRaftServer server, int port) {
        this.server = server;
        this.port = port;
    }

    /** Starts on the data in the folder, which is formatted if it is new. Port 0 takes a free one. */
    public static EmbeddedBroker start(Path folder, int port, BrokerLogin login) {
        Map<String, String> properties = new HashMap<>(login.broker());
        // With no second broker to hold it, what a power cut takes from the page cache is gone.
        properties.put("log.flush.interval.messages", "1");
        return start(folder, port, properties);
    }

    /** The same, but open to every user of the machine: for what holds nothing private. */
    public static EmbeddedBroker start(Path folder, int port) {
        return start(folder, port, Map.of());
    }

    /** The same, with further broker properties. */
    public static EmbeddedBroker start(Path folder, int wantedPort, Map<String, String> extra) {
        int port = freePort(wantedPort);
        Map<String, String> properties = properties(folder, port, freePort(0));
        properties.putAll(extra);
        KafkaRaftServer server = null;
        try {
            if (!Files.exists(folder.resolve("meta.properties"))) {
                format(folder);
            }
            server = new KafkaRaftServer(new KafkaConfig(properties, false), Time.SYSTEM);
            server.startup();
            return new EmbeddedBroker(server, port);
        } catch (Exception e) {
            if (server != null) {
                server.shutdown();
            }
            throw Failure.of("the embedded broker cannot start on " + folder + ": " + e.getMessage(), e);
        }
    }

    private static Map<String, String> properties(Path folder, int port, int controllerPort) {
        Map<String, String> properties = new HashMap<>();
        properties.put("process.roles", "broker,controller");
        properties.put("node.id", Integer.toString(NODE));
        properties.put("controller.quorum.voters", NODE + "@" + LOOPBACK + ":" + controllerPort);
        properties.put("controller.listener.names", "CONTROLLER");
        properties.put(
                "listeners", "CLIENTS://" + LOOPBACK + ":" + port + ",CONTROLLER://" + LOOPBACK + ":" + controllerPort);
        properties.put("listener.security.protocol.map", "CLIENTS:PLAINTEXT,CONTROLLER:PLAINTEXT");
        properties.put("inter.broker.listener.name", "CLIENTS");
        properties.put("log.dirs", folder.toAbsolutePath().toString());
        properties.put("offsets.topic.replication.factor", "1");
        properties.put("transaction.state.log.replication.factor", "1");
        properties.put("transaction.state.log.min.isr", "1");
        // For a log topic that an earlier release made with no retention of its own.
        properties.put("log.retention.ms", Long.toString(TopicSetup.LOG_RETENTION.toMillis()));
        // A group that forgot its place during a long stop could not tell that lines were deleted unread.
        properties.put(
                "offsets.retention.minutes", Long.toString(Duration.ofDays(400).toMinutes()));
        // Defaults made for large clusters cost seconds and 130 MB at every start.
        properties.put("offsets.topic.num.partitions", "1");
        properties.put("transaction.state.log.num.partitions", "1");
        properties.put("group.initial.rebalance.delay.ms", "0");
        properties.put("log.cleaner.dedupe.buffer.size", "8388608");
        return properties;
    }

    private static void format(Path folder) throws Exception {
        String path = folder.toAbsolutePath().toString();
        new Formatter()
                .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8))
                .setNodeId(NODE)
                .setClusterId(Uuid.randomUuid().toString())
                .addDirectory(path)
                .setMetadataLogDirectory(path)
                .setControllerListenerName("CONTROLLER")
                .setReleaseVersion(MetadataVersion.latestProduction())
                .run();
    }

    /** Returns the port if it is free, or any free port for 0. */
    public static int freePort(int wanted) {
        try (ServerSocket socket = new ServerSocket(wanted, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException | IllegalArgumentException e) {
            throw Failure.of(
                    "cannot listen on " + LOOPBACK + ":" + wanted + " (" + e.getMessage() + "); choose another --port",
                    e);
        }
    }

    public static String address(int port) {
        return LOOPBACK + ":" + port;
    }

    public String bootstrapServers() {
        return address(port);
    }

    @Override
    public void close() {
        server.shutdown();
        server.awaitShutdown();
    }
}

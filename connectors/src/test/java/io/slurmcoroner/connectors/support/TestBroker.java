package io.slurmcoroner.connectors.support;

import io.slurmcoroner.connectors.broker.EmbeddedBroker;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.schemas.Topics;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** One real broker for the whole test run. Each test keeps apart from the others under a topic prefix of its own. */
public final class TestBroker {
    private static final AtomicInteger PREFIXES = new AtomicInteger();
    private static final EmbeddedBroker BROKER = start();

    private TestBroker() {}

    private static EmbeddedBroker start() {
        if ("server".equals(System.getProperty("coroner.leftToFailsafe"))) {
            throw new AssertionError("A test that needs the broker takes @Tag(\"server\")");
        }
        try {
            return EmbeddedBroker.start(Files.createTempDirectory(Path.of("target"), "broker"), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The broker under a prefix that no test has used. */
    public static Kafka fresh() {
        return new Kafka(BROKER.bootstrapServers(), Map.of(), new Topics("t" + PREFIXES.incrementAndGet()));
    }

    /** Writes a settings file that points commands at this prefix, with further lines. */
    public static Path settingsFile(Kafka kafka, Path folder, String... more) {
        List<String> lines = new ArrayList<>(List.of(
                "bootstrap-server = " + kafka.bootstrapServers(),
                "topic-prefix = " + kafka.topics().prefix(),
                "application-id = " + kafka.topics().prefix() + "-coroner",
                "data-dir = " + folder.resolve("data")));
        lines.addAll(List.of(more));
        if (lines.stream().noneMatch(line -> line.startsWith("http.listen"))) {
            lines.add("http.listen = off");
        }
        try {
            return Files.write(folder.resolve("coroner.conf"), lines);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

package io.slurmcoroner.cli.index;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.slurmcoroner.cli.support.Coroner;
import io.slurmcoroner.connectors.support.StubServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The whole way, by the commands alone: the samples are shipped, {@code run} indexes, and {@code search} finds. */
final class LogsToSearch {
    private LogsToSearch() {}

    /** Returns once the search finds what {@code analyze} makes of the same files. */
    static void check(Path config) throws Exception {
        Set<String> expected = new HashSet<>();
        for (Path scenario : scenarios()) {
            Coroner.Result shipped =
                    Coroner.run("ship", "--config", config, "--cluster", scenario.getFileName(), scenario);
            assertThat(shipped.exitCode()).as(shipped.err()).isZero();
            expected.addAll(stories("analyze", "--config", config, "--cluster", scenario.getFileName(), scenario));
        }
        assertThat(expected).isNotEmpty();
        try (RunningCommand unused = new RunningCommand("run", "--config", config)) {
            await().atMost(Duration.ofMinutes(4))
                    .pollInterval(Duration.ofSeconds(1))
                    .untilAsserted(() -> assertThat(stories("search", "--config", config, "--limit=1000"))
                            .containsExactlyInAnyOrderElementsOf(expected));
            await().atMost(Duration.ofMinutes(1))
                    .untilAsserted(
                            () -> assertThat(stories("search", "--config", config, "--kills", "--trigger=cancel"))
                                    .isNotEmpty());
        }
        // These words are in no summary, only in the logs.
        Coroner.Result found = Coroner.run("search", "--config", config, "--node=cn01", "stepd terminated");
        assertThat(found.out()).containsPattern("ON cn01 .*STEPD TERMINATED|STEPD TERMINATED ON cn01");
    }

    private static List<Path> scenarios() throws IOException {
        try (Stream<Path> folders = Files.list(Coroner.ROOT.resolve("samples"))) {
            return folders.filter(folder -> Files.exists(folder.resolve("slurmctld.log")))
                    .sorted()
                    .toList();
        }
    }

    /** Suspicions are left out, as the stream holds them back for a while. */
    private static List<String> stories(Object... arguments) {
        Coroner.Result result = Coroner.run(
                Stream.concat(Stream.of(arguments), Stream.of("--format=json")).toArray());
        assertThat(result.exitCode()).as(result.err()).isZero();
        return result.out()
                .lines()
                .map(StubServer::parse)
                .filter(record -> !record.path("confidence").asText().equals("suspected"))
                .map(LogsToSearch::story)
                .toList();
    }

    private static String story(JsonNode record) {
        return record.path("id") + " " + record.path("status") + " " + record.path("summary");
    }
}

package io.slurmcoroner.cli.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.awaitility.core.ConditionTimeoutException;
import org.awaitility.core.ThrowingRunnable;

/** A process of a test's, with all that it prints in one file. */
public final class Child implements AutoCloseable {
    public static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("patience", 180));

    private static final HttpClient HTTP = HttpClient.newHttpClient();
    private static final Pattern ADDRESS = Pattern.compile("Metrics: (http://[^/]+)/");

    private final Process process;
    private final Path log;

    public Child(Path folder, ProcessBuilder command) throws IOException {
        log = Files.createTempFile(folder, "child", ".log");
        process = command.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    }

    /** A long-running command, watched on a free port. */
    public static Child watched(Path folder, Object... arguments) throws IOException {
        Object[] all = Stream.concat(Stream.of(arguments), Stream.of("--http-listen", "127.0.0.1:0"))
                .toArray();
        return new Child(folder, Coroner.process(List.of(), all));
    }

    /** {@code coroner run}, once it is ready. It waits only seconds for a broker, so start it before its neighbours. */
    public static Child service(Path folder, Path settings) throws IOException {
        Child run = watched(folder, "run", "--config", settings);
        run.awaitReady();
        return run;
    }

    public String output() throws IOException {
        return Files.readString(log);
    }

    public HttpResponse<String> get(String path) throws IOException, InterruptedException {
        eventually(() -> assertThat(output()).containsPattern(ADDRESS));
        String base =
                ADDRESS.matcher(output()).results().findFirst().orElseThrow().group(1);
        return HTTP.send(HttpRequest.newBuilder(URI.create(base + path)).build(), HttpResponse.BodyHandlers.ofString());
    }

    public void awaitReady() {
        eventually(() -> assertThat(get("/ready").body()).isEqualTo("ok\n"));
    }

    /** The value of a series as a scrape spells it, or NaN. */
    public double metric(String series) throws IOException, InterruptedException {
        return get("/metrics")
                .body()
                .lines()
                .filter(line -> line.startsWith(series + " "))
                .mapToDouble(line -> Double.parseDouble(line.substring(series.length())))
                .findFirst()
                .orElse(Double.NaN);
    }

    /** Waits for an assertion to hold, and fails with the output if the process ends first. */
    public void eventually(ThrowingRunnable assertion) {
        try {
            awaitWhileAlive(assertion);
        } catch (ConditionTimeoutException e) {
            throw new AssertionError(e.getMessage() + "\nThe process printed:\n" + contentOf(log.toFile()), e);
        }
    }

    private void awaitWhileAlive(ThrowingRunnable assertion) {
        await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(200))
                // A process that is on its way out is better explained by its output.
                .ignoreException(ConnectException.class)
                .failFast(() -> assertThat(process.isAlive())
                        .as("alive after: %s", output())
                        .isTrue())
                .untilAsserted(assertion);
    }

    public int exitCode() throws IOException, InterruptedException {
        assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS))
                .as("ended after: %s", output())
                .isTrue();
        return process.exitValue();
    }

    /** Sends SIGTERM, and returns the exit code. */
    public int terminate() throws IOException, InterruptedException {
        process.destroy();
        return exitCode();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}

package io.slurmcoroner.cli.upgrade;

import io.slurmcoroner.connectors.support.Programs;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;

/**
 * Sets the clock of processes back, with libfaketime. Saved data would otherwise age: Kafka and the service forget
 * what is old, and old news never pages.
 */
final class PastClock {
    private final Map<String, String> environment;

    /** It shows this time now, and runs on from there. */
    PastClock(Instant start) throws IOException {
        Process asked = new ProcessBuilder(
                        Programs.require("faketime").toString(), "-m", "-f", "+0", "printenv", "LD_PRELOAD")
                .start();
        environment = Map.of(
                "LD_PRELOAD",
                new String(asked.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip(),
                "FAKETIME",
                "-" + Duration.between(start, Instant.now()).toSeconds(),
                // Without these two, a JVM's timed waits end at once or never.
                "FAKETIME_DONT_FAKE_MONOTONIC",
                "1",
                "FAKETIME_FORCE_MONOTONIC_FIX",
                "0");
    }

    ProcessBuilder on(ProcessBuilder command) {
        command.environment().putAll(environment);
        return command;
    }
}

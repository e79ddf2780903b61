package io.slurmcoroner.respond.output;

import io.slurmcoroner.respond.state.Attempt.Outcome;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.Incident;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A command of the operator's. No shell sees it, and nothing of an incident is in its arguments or environment. */
public record SiteCommand(List<String> words, Duration timeout) {
    /** EX_TEMPFAIL: not yet, nothing was changed, try again. */
    private static final int NOT_YET = 75;

    /** EX_NOPERM: not for this incident, nothing was changed, do not try again. */
    private static final int DECLINED = 77;

    private static final int MAX_OUTPUT = 4096;
    private static final Duration GRACE = Duration.ofSeconds(2);

    /** How it ended, and the start of what it printed. */
    public record Result(Outcome outcome, String detail) {}

    public Result run(Incident incident) throws InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(words).redirectErrorStream(true);
        // These may hold the responder's secrets.
        builder.environment().keySet().removeIf(name -> name.startsWith("CORONER_"));
        Process process;
        try {
            process = builder.start();
        } catch (IOException e) {
            return new Result(Outcome.NOT_YET, "it could not be started: " + e.getMessage());
        }
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        aside(() -> feed(process, Codec.INCIDENTS.toJson(incident) + "\n"));
        Thread reader = aside(() -> drain(process, output));
        boolean ended = false;
        try {
            ended = process.waitFor(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } finally {
            if (!ended) {
                List<ProcessHandle> children = process.descendants().toList();
                process.toHandle().destroyForcibly();
                children.forEach(ProcessHandle::destroyForcibly);
            }
        }
        // A child that it left behind may hold the pipe open.
        reader.join(GRACE.toMillis());
        String printed = output.toString(StandardCharsets.UTF_8).strip();
        printed = printed.isEmpty() ? "" : ": " + printed;
        if (!ended) {
            return new Result(Outcome.TIMED_OUT, "killed after " + timeout.toSeconds() + " s" + printed);
        }
        int code = process.exitValue();
        Outcome outcome = switch (code) {
            case 0 -> Outcome.DONE;
            case NOT_YET -> Outcome.NOT_YET;
            case DECLINED -> Outcome.DECLINED;
            default -> Outcome.FAILED;
        };
        return new Result(outcome, "exit " + code + printed);
    }

    private static void feed(Process process, String json) {
        try (OutputStream input = process.getOutputStream()) {
            input.write(json.getBytes(StandardCharsets.UTF_8));
        } catch (IOException ignored) {
            // A command need not read its input.
        }
    }

    private static void drain(Process process, ByteArrayOutputStream kept) {
        byte[] buffer = new byte[MAX_OUTPUT];
        try (InputStream output = process.getInputStream()) {
            for (int length = output.read(buffer); length >= 0; length = output.read(buffer)) {
                kept.write(buffer, 0, Math.min(length, MAX_OUTPUT - kept.size()));
            }
        } catch (IOException ignored) {
            // It was killed; what it had printed is kept.
        }
    }

    private static Thread aside(Runnable work) {
        Thread thread = new Thread(work, "respond-pipe");
        thread.setDaemon(true);
        thread.start();
        return thread;
    }
}

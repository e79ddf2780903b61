package io.slurmcoroner.connectors.poll;

import io.slurmcoroner.input.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Runs a command with no shell, and gives its output only if it ended well and in time. */
final class TimedCommand {
    /** Ten times what 10,000 nodes print. */
    private static final int MAX_OUTPUT = 128 << 20;

    private static final int MAX_ERRORS = 64 * 1024;
    private static final int MAX_QUOTED = 300;

    /** Whom a command asks, and what to do when that goes wrong. */
    enum Daemon {
        SLURMCTLD("slurmctld is overloaded (sdiag)", "nodes or partitions", "`scontrol ping`"),
        SLURMDBD("slurmdbd or its database is overloaded", "events", "`sacctmgr show cluster`");

        private final String slow;
        private final String hidden;
        private final String check;

        Daemon(String slow, String hidden, String check) {
            this.slow = slow;
            this.hidden = hidden;
            this.check = check;
        }
    }

    private final Daemon daemon;
    private final Duration timeout;
    private final BooleanSupplier stop;

    TimedCommand(Duration timeout, BooleanSupplier stop, Daemon daemon) {
        this.daemon = daemon;
        this.timeout = timeout;
        this.stop = stop;
    }

    /** @throws CancellationException if asked to stop meanwhile */
    String output(List<String> words) throws PollTrouble {
        String name = "`" + String.join(" ", words) + "`";
        Process process = start(words);
        try {
            process.getOutputStream().close();
            FutureTask<byte[]> output = read(process.getInputStream(), MAX_OUTPUT);
            FutureTask<byte[]> errors = read(process.getErrorStream(), MAX_ERRORS);
            long deadline = System.nanoTime() + timeout.toNanos();
            while (!(output.isDone() && errors.isDone() && !process.isAlive())) {
                if (stop.getAsBoolean()) {
                    throw new CancellationException();
                }
                if (System.nanoTime() - deadline > 0) {
                    throw new PollTrouble(
                            PollTrouble.Kind.SLOW,
                            name + " gave no answer in " + timeout.toSeconds() + " s; see whether " + daemon.slow
                                    + ", or raise poll.timeout");
                }
                TimeUnit.MILLISECONDS.sleep(10);
            }
            if (output.get().length == MAX_OUTPUT) {
                throw new PollTrouble(
                        PollTrouble.Kind.UNREADABLE, name + " printed over " + (MAX_OUTPUT >> 20) + " MiB");
            }
            String printed = new String(output.get(), StandardCharsets.UTF_8);
            if (process.exitValue() != 0) {
                String said = new String(errors.get(), StandardCharsets.UTF_8);
                if (said.contains("Access/permission denied")) {
                    throw new PollTrouble(
                            PollTrouble.Kind.DENIED,
                            name + " was refused" + quote(said)
                                    + ", as PrivateData=" + daemon.hidden + " does to an ordinary user; poll as root or"
                                    + " SlurmUser, or give " + System.getProperty("user.name")
                                    + " AdminLevel=Operator with sacctmgr");
                }
                throw new PollTrouble(
                        PollTrouble.Kind.FAILED,
                        name + " ended with " + process.exitValue() + quote(said.isBlank() ? printed : said)
                                + "; try it as this user, and " + daemon.check);
            }
            return printed;
        } catch (IOException | ExecutionException e) {
            throw new PollTrouble(PollTrouble.Kind.FAILED, name + " could not be read: " + e.getMessage());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        } finally {
            List<ProcessHandle> children =
                    process.isAlive() ? process.descendants().toList() : List.of();
            process.toHandle().destroyForcibly();
            children.forEach(ProcessHandle::destroyForcibly);
        }
    }

    private static Process start(List<String> words) throws PollTrouble {
        ProcessBuilder builder = new ProcessBuilder(words);
        // Ours may hold secrets, and scontrol's change what it shows.
        builder.environment()
                .keySet()
                .removeIf(name ->
                        name.startsWith("CORONER_") || name.startsWith("SCONTROL_") || name.startsWith("SACCT_"));
        // Seconds need no zone, and no hour of them comes twice.
        builder.environment().put("SLURM_TIME_FORMAT", "%s");
        try {
            return builder.start();
        } catch (IOException e) {
            throw new PollTrouble(
                    PollTrouble.Kind.MISSING,
                    words.get(0) + " cannot be started (" + Failure.rootMessage(e)
                            + "); poll where Slurm's commands are installed, or set poll.scontrol to its path");
        }
    }

    private static FutureTask<byte[]> read(InputStream from, int most) {
        FutureTask<byte[]> bytes = new FutureTask<>(() -> {
            try (from) {
                return from.readNBytes(most);
            }
        });
        Thread thread = new Thread(bytes, "poll-pipe");
        thread.setDaemon(true);
        thread.start();
        return bytes;
    }

    private static String quote(String text) {
        String last = text.strip().lines().reduce("", (earlier, later) -> later);
        return last.isEmpty() ? "" : " (" + last.substring(0, Math.min(last.length(), MAX_QUOTED)) + ")";
    }
}

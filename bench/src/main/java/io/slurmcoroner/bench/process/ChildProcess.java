package io.slurmcoroner.bench.process;

import io.slurmcoroner.input.Failure;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A process that the bench started, and that ends with it. Its figures come from Linux's /proc. */
public final class ChildProcess implements AutoCloseable {
    private static final Pattern PEAK = Pattern.compile("VmHWM:\\s+(\\d+) kB");
    private static final int LOG_TAIL = 3000;

    static {
        Runtime.getRuntime()
                .addShutdownHook(new Thread(
                        () -> ProcessHandle.current().descendants().toList().forEach(ProcessHandle::destroyForcibly)));
    }

    private final Process process;
    private final Path log;
    private long peakKilobytes;

    /** Standard error goes to the log, as does standard output unless it has a place of its own. */
    public ChildProcess(ProcessBuilder command, Path log) {
        this.log = log;
        command.redirectError(Redirect.appendTo(log.toFile()));
        if (command.redirectOutput().equals(Redirect.PIPE)) {
            command.redirectOutput(Redirect.appendTo(log.toFile()));
        }
        try {
            process = command.start();
        } catch (IOException e) {
            throw Failure.of("cannot start " + command.command().get(0) + ": " + e.getMessage(), e);
        }
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    public boolean hasSaid(String words) {
        return read(log).contains(words);
    }

    public void awaitSaying(String words) {
        Wait.until("\"" + words + "\" in " + log, () -> {
            requireAlive();
            return hasSaid(words);
        });
    }

    public void requireAlive() {
        if (!isAlive()) {
            throw ended();
        }
    }

    /** Waits for its end, which has to be a success. */
    public void finish() {
        finish(0);
    }

    /** The same, where this status is no failure either. */
    public void finish(int allowed) {
        Wait.until("the process of " + log, Duration.ofMillis(10), () -> {
            notePeak();
            return !isAlive();
        });
        if (process.exitValue() != 0 && process.exitValue() != allowed) {
            throw ended();
        }
    }

    private Failure ended() {
        String text = read(log);
        return Failure.of("a process ended with status " + process.exitValue() + "; " + log + " ends:\n"
                + text.substring(Math.max(0, text.length() - LOG_TAIL)));
    }

    public double cpuSeconds() {
        return process.info().totalCpuDuration().orElseThrow().toMillis() / 1000.0;
    }

    /** The peak of its resident memory, as last seen. */
    public double peakMegabytes() {
        notePeak();
        return peakKilobytes / 1024.0;
    }

    private void notePeak() {
        Matcher peak = PEAK.matcher(read(Path.of("/proc/" + process.pid() + "/status")));
        if (peak.find()) {
            peakKilobytes = Math.max(peakKilobytes, Long.parseLong(peak.group(1)));
        }
    }

    /** The processor time of all children that have ended, with their own children's. */
    public static double cpuSecondsOfEnded() {
        String stat = read(Path.of("/proc/self/stat"));
        String[] fields = stat.substring(stat.lastIndexOf(") ") + 2).split(" ", -1);
        // cutime and cstime, in hundredths.
        return (Long.parseLong(fields[13]) + Long.parseLong(fields[14])) / 100.0;
    }

    /** Sends STOP or CONT, which Java cannot. */
    public void signal(String name) {
        new ChildProcess(new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()), log).finish();
    }

    /** Asks it to end, as SIGTERM does, without waiting. */
    public void askToStop() {
        process.destroy();
    }

    public void stop() {
        askToStop();
        Wait.until("the process of " + log + " to stop", () -> !isAlive());
    }

    /** As kill -9. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    private static String read(Path file) {
        try {
            return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
        } catch (IOException e) {
            return "";
        }
    }
}

package io.slurmcoroner.cli.options;

import io.slurmcoroner.input.files.LogFiles;
import io.slurmcoroner.input.text.Text;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** One line on a terminal that shows how far long work has come. Short work shows none, nor does a pipe or a file. */
public final class ProgressBar implements LongConsumer, AutoCloseable {
    private static final long FIRST_MILLIS = 700;
    private static final long EVERY_MILLIS = 200;
    private static final int WIDTH = 24;
    private static final long MEGABYTE = 1_000_000;

    private final PrintWriter err;
    private final LongAdder done = new LongAdder();
    private final long began = System.nanoTime();
    private final Thread onCtrlC = new Thread(this::end, "progress");
    private @Nullable ScheduledExecutorService timer;
    private String task = "";
    private long total;
    private int shown;
    private boolean ended;

    ProgressBar(PrintWriter err) {
        this.err = err;
    }

    /** The writer must be the process's standard error, if that is a terminal. */
    public static ProgressBar on(PrintWriter err) {
        ProgressBar bar = new ProgressBar(err);
        if (Shutdown.isOwnProcess() && ColourOption.errorIsTerminal() && !"dumb".equals(System.getenv("TERM"))) {
            bar.start();
        }
        return bar;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // It runs until the timer is shut down.
    private void start() {
        try {
            Runtime.getRuntime().addShutdownHook(onCtrlC);
        } catch (IllegalStateException alreadyStopping) {
            return;
        }
        timer = Executors.newSingleThreadScheduledExecutor();
        timer.scheduleWithFixedDelay(this::draw, FIRST_MILLIS, EVERY_MILLIS, TimeUnit.MILLISECONDS);
    }

    /** The size of what these paths stand for; 0 if no bar is shown, or a pipe is among them, which has none. */
    public long bytesIn(List<Path> paths) {
        List<Path> files = timer == null ? List.of() : LogFiles.expand(paths, unread -> {});
        return files.stream().allMatch(Files::isRegularFile)
                ? files.stream().mapToLong(file -> file.toFile().length()).sum()
                : 0;
    }

    /** With no bytes to go by, it shows only those read and the time. */
    public synchronized void begin(String name, long bytes) {
        task = name;
        total = bytes;
        done.reset();
    }

    /** Any thread may say that it has read so many more bytes. */
    @Override
    public void accept(long bytes) {
        done.add(bytes);
    }

    public void println(String line) {
        above(() -> err.println(line));
    }

    /** Takes the bar away while something else is printed. */
    public synchronized void above(Runnable printing) {
        show("");
        printing.run();
    }

    synchronized void draw() {
        if (ended) {
            return;
        }
        long read = done.sum();
        String far = read == 0 ? "" : " " + Text.number(read / MEGABYTE) + " MB";
        if (total > 0) {
            // A file may grow while it is read.
            long percent = Math.min(100, 100 * read / total);
            int filled = (int) (percent * WIDTH / 100);
            far = " [" + "#".repeat(filled) + "-".repeat(WIDTH - filled) + "] " + percent + "%";
        }
        show(task + far + " (" + TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - began) + " s)");
    }

    private void show(String line) {
        if (shown > 0 || !line.isEmpty()) {
            err.print("\r" + line + " ".repeat(Math.max(0, shown - line.length())) + (line.isEmpty() ? "\r" : ""));
            err.flush();
            shown = line.length();
        }
    }

    private synchronized void end() {
        ended = true;
        show("");
    }

    @Override
    public void close() {
        end();
        if (timer != null) {
            timer.shutdownNow();
        }
    }
}

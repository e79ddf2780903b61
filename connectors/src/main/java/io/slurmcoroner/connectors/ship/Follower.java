package io.slurmcoroner.connectors.ship;

import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.input.envelope.RawLine;
import io.slurmcoroner.input.files.LiveReader;
import io.slurmcoroner.input.files.TextFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Ships logs as they grow. Each round reads a piece of every log, waits until Kafka has those lines, and only then
 * stores the positions: a crash repeats lines and never skips one. While Kafka is away the files are the buffer.
 */
public final class Follower {
    private static final Duration IDLE = Duration.ofMillis(250);
    private static final Duration SAVE_EVERY = Duration.ofSeconds(1);
    private static final Duration LOOK_EVERY = Duration.ofSeconds(5);

    @FunctionalInterface
    private interface Work {
        boolean on(FollowedLog log) throws IOException;
    }

    private final List<Path> paths;
    private final ShipOptions options;
    private final LogSink sink;
    private final ProgressFile progress;
    private final Function<Path, Consumer<RawLine>> listeners;
    private final Consumer<String> notices;
    private final Map<Path, FollowedLog> logs = new TreeMap<>();
    private final Map<Path, Integer> failures = new HashMap<>();
    private final Rotations rotations = new Rotations();
    private final byte[] buffer = new byte[OpenLog.BUFFER_BYTES];

    private Follower(
            List<Path> paths,
            ShipOptions options,
            LogSink sink,
            ProgressFile progress,
            Function<Path, Consumer<RawLine>> listeners,
            Consumer<String> notices) {
        this.listeners = listeners;
        this.paths = paths;
        this.options = options;
        this.sink = sink;
        this.progress = progress;
        this.notices = notices;
    }

    /**
     * Runs until it is stopped, and returns how many lines Kafka took. The log topic must exist.
     *
     * @param listeners gives, for each log, what else hears of its lines
     */
    public static long follow(
            Kafka kafka,
            List<Path> paths,
            ShipOptions options,
            Path dataDir,
            Function<Path, Consumer<RawLine>> listeners,
            BooleanSupplier stop,
            Consumer<String> notices) {
        try (ProgressFile progress = ProgressFile.open(dataDir, kafka.topics().logs());
                LogSink sink = new LogSink(kafka, kafka.topics().logs(), null, stop, notices)) {
            Follower follower = new Follower(paths, options, sink, progress, listeners, notices);
            try {
                follower.run(stop);
            } catch (LogSink.Stopped e) {
                notices.accept("stopped before Kafka had the last lines; the next start sends them again");
            } finally {
                follower.logs.values().forEach(FollowedLog::close);
            }
            return sink.acknowledged();
        }
    }

    /** Refuses paths that can never be followed, before anything else is tried. */
    public static void check(List<Path> paths) {
        LiveLogs.find(paths, true);
    }

    private void run(BooleanSupplier stop) {
        long lookAt = System.nanoTime();
        long saveAt = lookAt;
        while (!stop.getAsBoolean()) {
            if (System.nanoTime() - lookAt >= 0) {
                lookForLogs();
                lookAt = System.nanoTime() + LOOK_EVERY.toNanos();
            }
            boolean more = each(log -> log.read(buffer));
            more |= each(log -> log.search(rotations, progress.scratch()));
            sink.awaitAcknowledgements();
            if (System.nanoTime() - saveAt >= 0) {
                save();
                saveAt = System.nanoTime() + SAVE_EVERY.toNanos();
            }
            if (!more) {
                LockSupport.parkNanos(IDLE.toNanos());
            }
        }
        save();
    }

    /** One unreadable log must not hold up the others. A failure that a rotation caused is gone by the next round. */
    private boolean each(Work work) {
        boolean more = false;
        for (Map.Entry<Path, FollowedLog> log : logs.entrySet()) {
            try {
                more |= work.on(log.getValue());
            } catch (IOException e) {
                if (failures.merge(log.getKey(), 1, Integer::sum) == 3) {
                    notices.accept("cannot read " + log.getKey() + " or its rotations, and will keep trying: "
                            + TextFiles.causeOf(e));
                }
            }
        }
        return more;
    }

    private void lookForLogs() {
        logs.values().removeIf(FollowedLog::isGone);
        List<Path> found = LiveLogs.find(paths, false);
        Map<Path, Long> byName =
                found.stream().collect(Collectors.groupingBy(Path::getFileName, Collectors.counting()));
        for (Path path : found) {
            if (!logs.containsKey(path)) {
                OpenLog.Reader reader = reader(path, LiveLogs.fallbackHost(path, byName));
                LogPositions known = progress.of(path);
                logs.put(path, new FollowedLog(path, known, reader, notices));
                notices.accept("following " + path + (known == null ? " from its start" : " from where it was left"));
            }
        }
        failures.keySet().retainAll(logs.keySet());
    }

    private OpenLog.Reader reader(Path path, @Nullable String fallbackHost) {
        Consumer<RawLine> listener = listeners.apply(path);
        return new OpenLog.Reader() {
            private @Nullable Instant readAt;
            private final LiveReader lines = new LiveReader(
                    options.reading(),
                    InstantSource.system(),
                    path.toString(),
                    fallbackHost,
                    line -> {
                        sink.send(options.stamped(line, readAt), options.zones());
                        listener.accept(line);
                    },
                    notices);

            @Override
            public int lines(byte[] bytes, int from, int to, long offset, boolean fresh, boolean mayWait) {
                // For a line that has no time, the time of reading stands in; for a backlog it would be a lie.
                readAt = fresh ? Instant.now() : null;
                return lines.read(bytes, from, to, offset, mayWait);
            }

            @Override
            public void tooLong(long offset) {
                notices.accept(path + ": the line at byte " + offset + " is too long and was skipped");
            }
        };
    }

    private void save() {
        Map<String, LogPositions> all = new HashMap<>();
        logs.forEach((path, log) -> all.put(path.toString(), log.progress()));
        progress.save(all);
    }
}

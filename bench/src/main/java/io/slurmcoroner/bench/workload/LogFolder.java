package io.slurmcoroner.bench.workload;

import io.slurmcoroner.input.Failure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Writes lines as the daemons would: slurmctld.log and slurmd-NODE.log. No file stays open: there may be 10,000. */
public final class LogFolder implements Consumer<LogLine>, AutoCloseable {
    private static final int MOST_BUFFERED = 64 << 20;

    private final Path folder;
    private final Map<String, StringBuilder> buffers = new HashMap<>();
    private int buffered;

    public LogFolder(Path folder) throws IOException {
        this.folder = Files.createDirectories(folder);
        try (Stream<Path> present = Files.list(folder)) {
            if (present.findAny().isPresent()) {
                throw Failure.usage(folder + " is not empty; name a new folder");
            }
        }
    }

    /** Returns the number of lines. */
    public static long write(Workload workload, Path folder) throws IOException {
        try (LogFolder files = new LogFolder(folder)) {
            return workload.play(files);
        }
    }

    static String fileName(String host) {
        return host.equals(LogLine.CONTROLLER) ? "slurmctld.log" : "slurmd-" + host + ".log";
    }

    @Override
    public void accept(LogLine line) {
        buffers.computeIfAbsent(line.host(), host -> new StringBuilder())
                .append(line.text())
                .append('\n');
        buffered += line.text().length();
        if (buffered > MOST_BUFFERED) {
            flush();
        }
    }

    private void flush() {
        buffers.forEach((host, text) -> {
            try {
                Files.writeString(
                        folder.resolve(fileName(host)), text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        buffers.clear();
        buffered = 0;
    }

    @Override
    public void close() {
        flush();
    }
}

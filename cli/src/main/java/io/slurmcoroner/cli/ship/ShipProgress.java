package io.slurmcoroner.cli.ship;

import io.slurmcoroner.input.text.Text;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** Says now and then how far long work has come. Short work stays silent. */
final class ShipProgress implements LongConsumer {
    private static final long EVERY_NANOS = Duration.ofSeconds(3).toNanos();
    private static final long MEGABYTE = 1_000_000;

    private final long total;
    private final Consumer<String> notices;
    private long read;
    private long saidAt = System.nanoTime();

    ShipProgress(List<Path> files, Consumer<String> notices) {
        this.total = files.stream().mapToLong(file -> file.toFile().length()).sum();
        this.notices = notices;
    }

    @Override
    public void accept(long bytes) {
        read += bytes;
        if (System.nanoTime() - saidAt >= EVERY_NANOS) {
            saidAt = System.nanoTime();
            // A pipe has no size, and a file may grow.
            String share = read > total ? "" : " of " + Text.number(total / MEGABYTE);
            notices.accept("read " + Text.number(read / MEGABYTE) + share + " MB"
                    + (share.isEmpty() ? "" : " (" + 100 * read / Math.max(total, 1) + "%)"));
        }
    }
}

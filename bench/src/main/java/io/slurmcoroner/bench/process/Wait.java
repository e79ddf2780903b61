package io.slurmcoroner.bench.process;

import io.slurmcoroner.input.Failure;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waiting, with a limit. */
public final class Wait {
    private static final Duration LIMIT = Duration.ofMinutes(15);

    private Wait() {}

    public static void until(String what, BooleanSupplier done) {
        until(what, Duration.ofMillis(100), done);
    }

    public static void until(String what, Duration every, BooleanSupplier done) {
        long began = System.nanoTime();
        while (!done.getAsBoolean()) {
            if (System.nanoTime() - began > LIMIT.toNanos()) {
                throw Failure.of("gave up after " + LIMIT.toMinutes() + " minutes of waiting for " + what);
            }
            pause(every);
        }
    }

    public static void pause(Duration time) {
        long end = System.nanoTime() + time.toNanos();
        while (end - System.nanoTime() > 0) {
            LockSupport.parkNanos(end - System.nanoTime());
        }
    }

    public static double secondsSince(long nanoTime) {
        return (System.nanoTime() - nanoTime) / 1e9;
    }
}

package io.slurmcoroner.cli.options;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;

/** Turns SIGTERM and Ctrl-C into a request that a long-running command sees, so that it can stop cleanly. */
public final class Shutdown {
    private static final Duration GRACE = Duration.ofSeconds(60);
    private static final AtomicBoolean HOOKED = new AtomicBoolean();
    private static final CountDownLatch REQUESTED = new CountDownLatch(1);
    private static final CountDownLatch FINISHED = new CountDownLatch(1);
    private static volatile int exitCode = 1;
    private static volatile boolean ownProcess;

    private Shutdown() {}

    /** From now on a signal waits for the command to return. Tests stop a command by interrupting its thread. */
    public static BooleanSupplier watch() {
        if (ownProcess && HOOKED.compareAndSet(false, true)) {
            Runtime.getRuntime().addShutdownHook(new Thread(Shutdown::waitForCommand, "shutdown"));
        }
        Thread command = Thread.currentThread();
        AtomicBoolean stop = new AtomicBoolean();
        return () -> {
            // The flag is cleared so that the clean stop can still wait for Kafka.
            if (REQUESTED.getCount() == 0 || (command.equals(Thread.currentThread()) && Thread.interrupted())) {
                stop.set(true);
            }
            return stop.get();
        };
    }

    static boolean isOwnProcess() {
        return ownProcess;
    }

    /** Runs the command as this process's whole job, and exits with its code. */
    public static void exitAfter(IntSupplier command) {
        ownProcess = true;
        try {
            exitCode = command.getAsInt();
        } finally {
            FINISHED.countDown();
        }
        System.exit(exitCode);
    }

    private static void waitForCommand() {
        if (FINISHED.getCount() == 0) {
            // An ordinary exit. To halt would skip the deletion of temporary files.
            return;
        }
        REQUESTED.countDown();
        try {
            boolean finished = FINISHED.await(GRACE.toSeconds(), TimeUnit.SECONDS);
            // After a signal the JVM would report 143 even for a clean stop.
            Runtime.getRuntime().halt(finished ? exitCode : 1);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}

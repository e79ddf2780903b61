package io.slurmcoroner.cli.options;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Ends the process with advice and exit code 1 when any of its threads runs out of memory. */
public final class OutOfMemory {
    private final FileOutputStream err = new FileOutputStream(FileDescriptor.err);
    // Made now, since there will be no room to make it.
    private final byte[] advice = ("coroner: out of memory at "
                    + (Runtime.getRuntime().maxMemory() >> 20)
                    + " MB; give it more, as with CORONER_JAVA_OPTS=-Xmx"
                    + (1 + (Runtime.getRuntime().maxMemory() >> 29))
                    + "g, or fewer files at a time\n")
            .getBytes(StandardCharsets.UTF_8);

    // Let go of at the end, so that the JVM has room to load what halts it.
    @SuppressWarnings("UnusedVariable")
    private volatile byte @Nullable [] reserve = new byte[256 << 10];

    private OutOfMemory() {}

    public static void endsTheProcess() {
        Thread.setDefaultUncaughtExceptionHandler(new OutOfMemory()::ended);
    }

    private void ended(Thread thread, Throwable error) {
        reserve = null;
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
            if (cause instanceof OutOfMemoryError) {
                halt();
            }
        }
        System.err.print("Exception in thread \"" + thread.getName() + "\" ");
        error.printStackTrace(System.err);
    }

    private synchronized void halt() {
        try {
            err.write(advice);
        } catch (IOException closed) {
            // The exit code still tells.
        }
        Runtime.getRuntime().halt(1);
    }
}

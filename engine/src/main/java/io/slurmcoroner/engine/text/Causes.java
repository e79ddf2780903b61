package io.slurmcoroner.engine.text;

import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.Cause;
import io.slurmcoroner.schemas.Hint;
import org.jspecify.annotations.Nullable;

/** The likely causes of a hang. */
public final class Causes {
    private Causes() {}

    /** As it stands after "likely cause: ". The subject is the file system, server or device that a line names. */
    public static String name(Cause cause, @Nullable String subject) {
        String named = subject == null ? "" : " (" + Text.shorten(subject, 80) + ")";
        return switch (cause) {
            case leftover_process -> "a leftover process";
            case task_survived_sigkill -> "the task survived SIGKILL";
            case extern_step -> "a process in the extern step";
            case epilog -> "a slow epilog";
            case node_unresponsive -> "the node stopped responding";
            case memory_pressure -> "memory pressure";
            case filesystem -> (subject == null ? "blocked I/O" : "a file system") + named;
            case gpu -> "a GPU" + named;
            case other -> "something that this release has no name for" + named;
        };
    }

    public static String name(Hint hint) {
        return name(hint.getCause(), hint.getSubject());
    }

    /** Whether it says only what is stuck, and not why. */
    public static boolean isWhatIsStuck(Cause cause) {
        return switch (cause) {
            case leftover_process, task_survived_sigkill, extern_step, epilog -> true;
            case node_unresponsive, memory_pressure, filesystem, gpu, other -> false;
        };
    }
}

package io.slurmcoroner.engine.why;

import java.util.Map;
import java.util.Optional;

/** What an exit code or a signal says. */
final class Exits {
    static final String MORE_TIME = "Ask for more time with --time, or have the job save its work before the limit.";
    static final String MORE_MEMORY = "Ask for more with --mem or --mem-per-cpu, or make the job use less.";
    static final String PREEMPTED =
            "Slurm took its resources for work of higher priority. That is the cluster's policy, and no fault of the job.";
    static final String AVOID_PREEMPTION =
            "Run it in a partition or QOS that is not preempted, or submit it with --requeue"
                    + " and have it save checkpoints.";

    /** A shell's exit code for a command that a signal ended is the signal and this. */
    private static final int BY_SIGNAL = 128;

    private record Signal(String name, String meaning) {}

    private static final Map<Long, Signal> SIGNALS = Map.ofEntries(
            signal(
                    1,
                    "SIGHUP",
                    "A closed terminal sends that. Slurm also records it for a job whose launch or node was lost."),
            signal(2, "SIGINT", "Ctrl-C sends that, and so can scancel or --signal."),
            signal(4, "SIGILL", "Most often the program was built for a newer CPU than the node has."),
            signal(6, "SIGABRT", "The program aborted itself, after a failed assertion or an uncaught exception."),
            signal(
                    7,
                    "SIGBUS",
                    "Check whether /dev/shm was full, or the program or a mapped file was replaced while it ran."),
            signal(8, "SIGFPE", "Look for a division by zero."),
            signal(9, "SIGKILL", "Check the kernel's log on its node for an out-of-memory kill."),
            signal(
                    10,
                    "SIGUSR1",
                    "That is what --signal is often set to send before the time limit, and the program did not catch it."),
            signal(11, "SIGSEGV", "The program crashed: it touched memory that is not its own."),
            signal(
                    12,
                    "SIGUSR2",
                    "That is what --signal is often set to send before the time limit, and the program did not catch it."),
            signal(13, "SIGPIPE", "It wrote to a pipe or a connection whose other end had gone."),
            signal(
                    15,
                    "SIGTERM",
                    "Something asked it to end: scancel, a limit, or a launcher after another task had failed."),
            signal(24, "SIGXCPU", "It reached a limit on CPU time (ulimit -t)."),
            signal(25, "SIGXFSZ", "It reached a limit on the size of a file (ulimit -f)."),
            signal(
                    53,
                    "",
                    "That is how Slurm reports that it could not set up the job's input and output. Most often the output"
                            + " file could not be opened: check that the folder of --output and --error exists and may be written,"
                            + " and that its disk and quota are not full."),
            signal(125, "", "That is how Slurm reports that the kernel killed a process for its memory limit."));

    private Exits() {}

    private static Map.Entry<Long, Signal> signal(long number, String name, String meaning) {
        return Map.entry(number, new Signal(name, meaning));
    }

    /** Such as {@code signal 9 (SIGKILL)}. */
    static String signal(long number) {
        Signal signal = SIGNALS.get(number);
        return "signal " + number + (signal == null || signal.name().isEmpty() ? "" : " (" + signal.name() + ")");
    }

    static String meaningOfSignal(long number) {
        Signal signal = SIGNALS.get(number);
        return signal == null ? "Its own output may say more." : signal.meaning();
    }

    /** Empty for a code that is the program's own. */
    static Optional<String> meaningOfCode(long code) {
        Signal signal = SIGNALS.get(code - BY_SIGNAL);
        if (signal != null && !signal.name().isEmpty()) {
            return Optional.of(
                    "A shell exits so when its last command dies of " + signal.name() + ". " + signal.meaning());
        }
        return code == 127
                ? Optional.of("A shell exits so when it cannot find a command, or a program a shared library.")
                : code == 126 ? Optional.of("A shell exits so when a command may not be executed.") : Optional.empty();
    }
}

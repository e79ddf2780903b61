package io.slurmcoroner.engine.text;

import io.slurmcoroner.schemas.TriggerKind;
import org.jspecify.annotations.Nullable;

/** What set a kill off, in each form that a sentence needs. */
public final class Triggers {
    private record Forms(String name, String outlived, String happened) {}

    private Triggers() {}

    private static Forms forms(TriggerKind kind) {
        return switch (kind) {
            case cancel -> new Forms("cancel", "its cancel", "was cancelled");
            case time_limit -> new Forms("time limit", "its time limit", "hit a time limit");
            case preemption -> new Forms("preemption", "its preemption", "was preempted");
            case node_failure ->
                new Forms("node failure", "its kill for a node failure", "was killed for a node failure");
            case requeue -> new Forms("requeue", "its requeue", "was requeued");
            case out_of_memory -> new Forms("out of memory", "its memory kill", "ran out of memory");
            case task_failure ->
                new Forms("task failure", "its kill for a failed task", "was killed because a task failed");
            case job_end -> new Forms("the job's own end", "the job's own end", "ended by itself");
            case unknown -> new Forms("not in the logs", "its kill", "was killed, and no line says why");
        };
    }

    /** As a label: {@code time limit}. */
    public static String name(TriggerKind kind) {
        return forms(kind).name;
    }

    /**
     * As in "the step outlived its time limit".
     *
     * @param requester who asked for a cancel, from {@link Users#requester}
     */
    public static String outlived(TriggerKind kind, @Nullable String requester) {
        return kind == TriggerKind.cancel && requester != null ? "a cancel from " + requester : forms(kind).outlived;
    }

    /** As in "job 4101 hit a time limit", or "step 0 hit a time limit". */
    public static String happened(TriggerKind kind) {
        return forms(kind).happened;
    }

    /** The same of a job, with who asked for a cancel, and whether that took only some of its steps. */
    public static String happened(TriggerKind kind, boolean stepsOnly, @Nullable String requester) {
        if (kind != TriggerKind.cancel) {
            return happened(kind);
        }
        return (stepsOnly ? "had a step cancelled" : happened(kind)) + (requester == null ? "" : " by " + requester);
    }

    /** The detail of a node failure. */
    public static String nodeFailed(String node) {
        return "node " + node + " failed";
    }
}

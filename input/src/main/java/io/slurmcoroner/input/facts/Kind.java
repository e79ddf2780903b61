package io.slurmcoroner.input.facts;

import java.util.EnumSet;
import java.util.Set;

/**
 * What a recognised line says, and which fields of its {@link Message} it fills.
 *
 * <p>The order only breaks ties between lines of the same time. State holds the names, so never rename one.
 */
public enum Kind {
    // On a node, about a step: job and step. A line with no step prefix may lack both; its pid ties it to one.

    /** Also uid. */
    BATCH_LAUNCHED(Subject.STEP),
    /** Also uid. */
    STEP_LAUNCHED(Subject.STEP),
    JOB_NOTIFIED(Subject.STEP),
    /** Either daemon's polled memory limit; slurmd's line has no step. */
    MEMORY_LIMIT_KILL(Subject.STEP),
    /** A plain cancel line, with nodes and saidAt like every {@code ***} line; text is the signal's name, if any. */
    STEP_CANCELLED(Subject.STEP),
    STEP_CANCELLED_TASK_FAILURE(Subject.STEP),
    STEP_CANCELLED_TIME_LIMIT(Subject.STEP),
    STEP_CANCELLED_PREEMPTION(Subject.STEP),
    STEP_CANCELLED_NODE_FAILURE(Subject.STEP),
    STEP_CANCELLED_REQUEUE(Subject.STEP),
    STEP_CANCELLED_JOB_FAILED(Subject.STEP),
    /** The text is the reason. */
    STEP_CANCEL_DETAIL(Subject.STEP),
    STEP_MEMORY_HARDWARE_ERROR(Subject.STEP),
    /** The number is the signal. */
    SIGNAL_SENT(Subject.STEP),
    SIGNAL_FAILED(Subject.STEP),
    SIGKILL_SENT(Subject.STEP),
    SIGKILL_FAILED(Subject.STEP),
    TASK_KILLED(Subject.STEP),
    TASK_EXITED(Subject.STEP),
    TASK_OOM(Subject.STEP),
    MEMORY_LIMIT_TOUCHED(Subject.STEP),
    OOM_KILL(Subject.STEP),
    EXTERN_WAITED_FOR_STEPS(Subject.STEP),
    UNKILLABLE_PROGRAM_CALLED(Subject.STEP),
    UNKILLABLE_PROGRAM_TIMEOUT(Subject.STEP),
    /** The probe's line about one process: details is a {@link Details.Probed}. */
    PROBE_PROCESS(Subject.STEP),
    /** The verdict, with nodes and saidAt. */
    STEP_UNKILLABLE(Subject.STEP),
    /** The verdict on a step whose launch never finished. */
    STEP_NEVER_STARTED(Subject.STEP),
    STEP_UNKILLABLE_ABORTED(Subject.STEP),
    CONTAINER_WAIT_GAVE_UP(Subject.STEP),
    STEP_DONE(Subject.STEP),
    /** No step; the number is seconds. */
    EPILOG_SLOW(Subject.STEP),
    /** No step. */
    EPILOG_FAILED(Subject.STEP),

    // On a node, about the host.
    SLURMD_STOPPED(Subject.HOST),

    SLURMD_STARTED(Subject.HOST),
    /** "blocked for more than"; the text is the task's name. */
    KERNEL_HUNG_TASK(Subject.HOST),
    /** Trouble with Lustre, NFS, GPFS or FUSE; the text names it, with its server where the line has one. */
    KERNEL_FILESYSTEM(Subject.HOST),
    /** An NVIDIA Xid or a lost GPU; the text names the device. */
    KERNEL_GPU(Subject.HOST),
    /** A stack frame inside a file system's code; the text is the file system's name. */
    KERNEL_FILESYSTEM_FRAME(Subject.HOST),
    /** A stack frame inside a GPU driver; the text is the driver's name. */
    KERNEL_GPU_FRAME(Subject.HOST),
    /** A file server answers again; the text names it as {@link #KERNEL_FILESYSTEM} does. */
    KERNEL_FILESYSTEM_BACK(Subject.HOST),
    /** The first line of a boot. */
    KERNEL_BOOT(Subject.HOST),
    /** Any other line that a catalogue takes for a device's fault, its recovery or its serial number. */
    KERNEL_DEVICE(Subject.HOST),

    // On the controller, about a cancel: target is the job as the client wrote it.

    /** Also uid. */
    KILL_REQUESTED(Subject.REQUEST),
    KILL_REROUTED(Subject.REQUEST),
    /** Also uid. */
    KILL_DENIED(Subject.REQUEST),
    /** The text is the error, the number the signal; uid where the line has it. */
    KILL_REFUSED(Subject.REQUEST),

    // On the controller, about a job.

    JOB_SUBMITTED(Subject.JOB),
    JOB_QUEUED(Subject.JOB),
    /** Also nodes; the text is the partition, if any. */
    JOB_STARTED(Subject.JOB),
    /** The number is the signal, the text what the job was: running, pending and so on. */
    JOB_SIGNALLED(Subject.JOB),
    JOB_TIME_LIMIT(Subject.JOB),
    STEP_TIME_LIMIT(Subject.JOB),
    JOB_INACTIVE_LIMIT(Subject.JOB),
    JOB_RESERVATION_ENDED(Subject.JOB),
    JOB_USAGE_LIMIT(Subject.JOB),
    JOB_DEADLINE_MISSED(Subject.JOB),
    JOB_KILLED_PARTITION_GONE(Subject.JOB),
    JOB_PREEMPTED(Subject.JOB),
    JOB_PREEMPT_GRACE_ENDED(Subject.JOB),
    /** Also nodes: the failed one. */
    JOB_KILLED_NODE_FAILURE(Subject.JOB),
    STEP_KILLED_NODE_FAILURE(Subject.JOB),
    JOB_REQUEUED_NODE_FAILURE(Subject.JOB),
    JOB_LOST_NODE(Subject.JOB),
    BATCH_MISSING(Subject.JOB),
    JOB_PROLOG_ERROR(Subject.JOB),
    /** The controller ended it for a reason of its own; the text is that reason, if the line gives one. */
    JOB_ABORTED(Subject.JOB),
    /** The number is the exit code. */
    JOB_EXIT(Subject.JOB),
    /** The number is the signal. */
    JOB_EXIT_SIGNAL(Subject.JOB),
    JOB_OOM(Subject.JOB),
    JOB_CANCELLED_NODE_FAILURE(Subject.JOB),
    JOB_CANCELLED_INTERACTIVE(Subject.JOB),
    JOB_REQUEUE_DECIDED(Subject.JOB),
    JOB_DONE(Subject.JOB),
    /** Also nodes. */
    TERMINATE_RESENT(Subject.JOB),
    /** The number is seconds. */
    COMPLETING_SLOW(Subject.JOB),
    JOB_REQUEUED(Subject.JOB),
    /** Slurm's job completion record: uid, the partition as text, and details as a {@link Details.Account}. */
    JOB_RECORD(Subject.JOB),
    /**
     * No line, but accounting's row for a run, dated at its end: nodes, uid, the partition as text, and details as a
     * {@link Details.Accounted}. Outputs with different columns give several for one run, and the fullest sorts first.
     */
    JOB_ACCOUNTED(Subject.JOB),

    // On the controller, about nodes: a name or a host list. In a tie a return to service comes before a drain,
    // as it does when a node registers badly, and a reason before its state.

    NODE_RETURNED(Subject.NODE),
    NODE_POWER_DOWN_REQUESTED(Subject.NODE),
    NODES_REBOOT_QUEUED(Subject.NODE),
    NODES_NOT_RESPONDING(Subject.NODE),
    /** The text is the reason; a kill failure's suffix is taken off it and fills job and step. */
    NODE_REASON_SET(Subject.NODE),
    /** Also job; the text is the error. */
    BATCH_NODE_ERROR(Subject.NODE),
    /** The wordings of that line that drain nothing. */
    BATCH_ERROR_NO_DRAIN(Subject.NODE),
    /** Also job. */
    NODE_EPILOG_ERROR(Subject.NODE),
    NODE_PROLOG_ERROR(Subject.NODE),
    NODE_PROLOG_EPILOG_ERROR(Subject.NODE),
    NODE_DUPLICATE_JOBID(Subject.NODE),
    /** The text is the resource. */
    NODE_LOW_RESOURCE(Subject.NODE),
    /** The text is the reason, if any. */
    NODE_REGISTRATION_INVALID(Subject.NODE),
    NODES_DOWN_NOT_RESPONDING(Subject.NODE),
    NODE_UNEXPECTED_REBOOT(Subject.NODE),
    NODE_RESUME_TIMEOUT(Subject.NODE),
    NODE_DRAINED_INTERNAL(Subject.NODE),
    /** The text is the state as printed, with its suffix. */
    NODE_STATE_SET(Subject.NODE),
    NODES_DOWN_AT_START(Subject.NODE),
    /** No line, but a snapshot: the text is the reason, saidAt its time, and details a {@link Details.NodeState}. */
    @StoredAs("NODE_WORD")
    NODE_SNAPSHOT(Subject.NODE),
    /** No line, but a row of accounting's events, dated at its start: the reason, and a {@link Details.Event}. */
    NODE_EVENT(Subject.NODE),
    /** The end of such rows. */
    NODE_EVENT_ENDED(Subject.NODE),
    /** No line, but an operator's note: the target is the incident, and the text who closed it. */
    INCIDENT_CLOSED(Subject.NODE),

    // On the controller, about a reservation: the text is its name.
    /** Also nodes, and details as a {@link Details.Reserved}. */
    RESERVATION_CREATED(Subject.CONTROLLER),
    /** The same. */
    RESERVATION_UPDATED(Subject.CONTROLLER),
    /** Also its new nodes. */
    RESERVATION_MOVED(Subject.CONTROLLER),
    RESERVATION_DELETED(Subject.CONTROLLER),

    // On the controller: these only show how far its log has come.

    NODE_STATE_REFUSED(Subject.CONTROLLER),
    NODE_RESUME_SCHEDULED(Subject.CONTROLLER),
    NODE_RESPONDING(Subject.CONTROLLER),

    CONTROLLER_STARTED(Subject.CONTROLLER),
    CONTROLLER_PRIMARY(Subject.CONTROLLER),
    CONTROLLER_TAKEOVER(Subject.CONTROLLER),

    /** An error of a daemon or the kernel that has no kind of its own: the job and the nodes that it seems to name. */
    ERROR(Subject.ERROR),
    // From srun, salloc, sbatch or scancel: job, where the line or its place in a file tells it.
    CLIENT_JOB_SUBMITTED(Subject.CLIENT),
    CLIENT_JOB_GRANTED(Subject.CLIENT),
    /** Also nodes; the text says how, such as {@code Segmentation fault}. */
    CLIENT_TASK_ENDED(Subject.CLIENT),
    /** Also nodes. */
    CLIENT_NODE_FAILED(Subject.CLIENT),
    CLIENT_PROLOG_FAILED(Subject.CLIENT),
    CLIENT_MEMORY_LIMIT(Subject.CLIENT),
    CLIENT_TIME_LIMIT(Subject.CLIENT),
    /** srun ends a step's other tasks. */
    CLIENT_STEP_TERMINATED(Subject.CLIENT),
    /** The controller took the allocation back, for whatever reason. */
    CLIENT_ALLOCATION_ENDED(Subject.CLIENT),
    /** salloc's command ended. */
    CLIENT_ALLOCATION_RETURNED(Subject.CLIENT),
    /** Also target; the text is the error. */
    CLIENT_CANCEL_REFUSED(Subject.CLIENT),
    CLIENT_ERROR(Subject.CLIENT),
    CLIENT_NOTICE(Subject.CLIENT),
    // On a node: known, but they add nothing to the lines beside them.

    SIGNAL_REQUESTED(Subject.NOTHING),
    SIGKILL_REQUESTED(Subject.NOTHING),
    TASK_EXIT_UNDELIVERED(Subject.NOTHING),
    BATCH_FINISHED(Subject.NOTHING),
    BATCH_COMPLETE_SENT(Subject.NOTHING),
    TIMEOUT_SIGTERM_SENT(Subject.NOTHING),
    PROLOG_FAILED(Subject.NOTHING),
    EPILOG_COMPLETE_SENT(Subject.NOTHING);

    /** What a line is about, which decides where it is filed. */
    public enum Subject {
        STEP,
        HOST,
        REQUEST,
        JOB,
        NODE,
        CONTROLLER,
        ERROR,
        CLIENT,
        NOTHING
    }

    private static final Set<Kind> CANCEL_LINES = EnumSet.of(
            STEP_CANCELLED,
            STEP_CANCELLED_TASK_FAILURE,
            STEP_CANCELLED_TIME_LIMIT,
            STEP_CANCELLED_PREEMPTION,
            STEP_CANCELLED_NODE_FAILURE,
            STEP_CANCELLED_REQUEUE,
            STEP_CANCELLED_JOB_FAILED);

    private final Subject subject;

    Kind(Subject subject) {
        this.subject = subject;
    }

    public Subject subject() {
        return subject;
    }

    /** Whether only the controller logs this. */
    public boolean isControllers() {
        return switch (subject) {
            case REQUEST, JOB, NODE, CONTROLLER -> true;
            case STEP, HOST, ERROR, CLIENT, NOTHING -> false;
        };
    }

    public boolean isVerdict() {
        return this == STEP_UNKILLABLE || this == STEP_NEVER_STARTED;
    }

    public boolean isCancelLine() {
        return CANCEL_LINES.contains(this);
    }

    public boolean isOfReservation() {
        return this == RESERVATION_CREATED
                || this == RESERVATION_UPDATED
                || this == RESERVATION_MOVED
                || this == RESERVATION_DELETED;
    }
}

package io.slurmcoroner.input.parse;

import io.slurmcoroner.input.facts.Kind;
import java.util.List;

/** What slurmd and slurmstepd log, from Slurm 17.11 to 26.05. {@link Shape} explains the templates. */
final class NodeShapes {
    static final List<Shape> ALL = List.of(
            stepd(Kind.STEP_CANCELLED, "*** {step} <ON {node} |>CANCELLED AT {at} <***~|on {node} ***>"),
            stepd(Kind.STEP_CANCELLED, "*** {step} ON {node} CANCELLED AT {at} DUE to SIGNAL ~{starred_text} ***"),
            stepd(Kind.STEP_CANCELLED_TASK_FAILURE, "*** {step} ON {node} CANCELLED AT {at} DUE TO TA~SK FAILURE ***"),
            stepd(
                    Kind.STEP_CANCELLED_TIME_LIMIT,
                    "*** {step} <ON {node} |>CANCELLED AT {at} DUE TO TI~ME LIMIT <on {node} |>***"),
            stepd(Kind.STEP_CANCELLED_PREEMPTION, "*** {step} <ON {node} |>CANCELLED AT {at} DUE TO PRE~EMPTION ***"),
            stepd(
                    Kind.STEP_CANCELLED_NODE_FAILURE,
                    "*** {step} <ON {node} |>CANCELLED AT {at} DUE TO NODE~ FAILURE<, SEE SLURMCTLD LOG FOR DETAILS|> ***"),
            stepd(Kind.STEP_CANCELLED_REQUEUE, "*** {step} ON {node} CANCELLED AT {at} DUE TO JOB RE~QUEUE ***"),
            stepd(
                    Kind.STEP_CANCELLED_JOB_FAILED,
                    "*** {step} ON {node} FAILED (non~-zero exit code or other failure mode) ***"),
            stepd(Kind.STEP_CANCEL_DETAIL, "*** REASON: {starred_text} ***"),
            stepd(Kind.STEP_MEMORY_HARDWARE_ERROR, "*** {step} ON {node} UNCORRECTABLE MEMORY~ ERROR AT {at} ***"),
            stepd(
                    Kind.STEP_UNKILLABLE,
                    "*** {step} STEPD TERMINATED <ON {node} |>~AT {at} DUE TO JOB NOT ENDING WITH SIGNALS ***"),
            stepd(
                    Kind.STEP_UNKILLABLE,
                    "*** {step} STEPD TERMINATED <ON {node} |ON |><...|[...]> ~<AT {at} |>DUE TO JOB NOT ENDING WITH SIGNALS ***"),
            stepd(
                    Kind.STEP_NEVER_STARTED,
                    "*** {step} STEPD TERMINATED <ON {node} AT {at}|...> DUE TO JOB NOT R~UNNING ***"),
            stepdNoError(Kind.SIGNAL_SENT, "Sent signal {number} to~ {step}"),
            stepdNoError(Kind.SIGNAL_FAILED, "Error sending signal {number} to~ {step}: {rest}"),
            stepdNoError(Kind.SIGKILL_SENT, "Sent SIGKILL signal~ to {step}"),
            stepdNoError(Kind.SIGKILL_FAILED, "Error sending SIGKILL~ signal to {step}: {rest}"),
            stepdNoError(Kind.TASK_KILLED, "task {n} ({n}) exited. Killed~ by signal {number}<.| (core dumped).>"),
            stepdNoError(Kind.TASK_EXITED, "task {n} ({n}) exited with exit~ code {number}."),
            stepdNoError(Kind.TASK_OOM, "task {n} ({n}) Out Of Memory~ (OOM)"),
            stepdNoError(Kind.STEP_DONE, "done with <job|step|step (~{rest}>"),
            stepdNoError(Kind.UNKILLABLE_PROGRAM_CALLED, "unkillable after {number} sec~, calling: {rest}"),
            stepd(Kind.UNKILLABLE_PROGRAM_TIMEOUT, "{any} still running after {number} seconds~.<  | >Killing.")
                    .in("terminate_monitor"),
            stepdNoError(Kind.STEP_UNKILLABLE_ABORTED, "unkillable stepd exiting~ with aborted job"),
            stepdNoError(Kind.EXTERN_WAITED_FOR_STEPS, "steps did not complete quickly"),
            stepd(
                    Kind.CONTAINER_WAIT_GAVE_UP,
                    "Unable to destroy container {any} in~ {any} plugin, giving up after {number} sec"),
            stepd(
                    Kind.CONTAINER_WAIT_GAVE_UP,
                    "Container {any} <in {any} plugin |>has {n} processes, giving up~ after {number} sec"),
            stepd(
                    Kind.MEMORY_LIMIT_TOUCHED,
                    "{step} hit memory<|+swap> limit at least once~ during execution. This may or may not result in some failure."),
            stepd(Kind.MEMORY_LIMIT_TOUCHED, "Exceeded <step|job> memory limit at some point~."),
            stepd(
                    Kind.OOM_KILL,
                    "Detected {number} oom-kill event(s) in {step}~< cgroup|>.<| Some of your processes may have been killed by the cgroup out-of-memory handler.>"),
            stepd(
                    Kind.OOM_KILL,
                    "Detected {number} oom_kill event<|s> in {step}~. Some of the step tasks have been OOM Killed."),
            stepd(Kind.MEMORY_LIMIT_KILL, "Exceeded job <|virtual >memory limit"),
            stepd(Kind.MEMORY_LIMIT_KILL, "{step} exceeded <|virtual >memory limit ({n} {any} {n})~, being killed"),
            slurmd(Kind.MEMORY_LIMIT_KILL, "{job} exceeded <|virtual >memory limit {any} cancelling~ it"),
            slurmd(Kind.BATCH_LAUNCHED, "Launching batch {job} for~ UID {uid}"),
            slurmd(
                    Kind.STEP_LAUNCHED,
                    "launch task <{step}|{het_step}> request~ from <UID:{uid} GID:{n} HOST:{any} PORT:{n}|{uid}.{any} (port {n})>"),
            slurmd(Kind.JOB_NOTIFIED, "send notification to <{step}|{job}>"),
            slurmd(Kind.EPILOG_SLOW, "epilog for {job} ran for {number} s~econds"),
            slurmd(Kind.EPILOG_FAILED, "{job} epilog failed~ status={n}:{n}"),
            slurmd(Kind.SLURMD_STOPPED, "Slurmd shutdown completing"),
            slurmd(Kind.SLURMD_STARTED, "slurmd version {any} started"),
            stepd(Kind.SIGNAL_REQUESTED, "_handle_signal_container for {rest}"),
            stepd(Kind.SIGKILL_REQUESTED, "_handle_terminate for {rest}"),
            stepd(Kind.TASK_EXIT_UNDELIVERED, "Failed to send MESSAGE_TASK_EXIT~: {rest}"),
            stepd(Kind.BATCH_FINISHED, "{job} completed with slurm_rc {rest}"),
            stepd(Kind.BATCH_COMPLETE_SENT, "sending REQUEST_COMPLETE_BATCH_SCRIPT~, {rest}"),
            slurmd(Kind.TIMEOUT_SIGTERM_SENT, "{job}: timeout: sent SIGTERM {rest}"),
            slurmd(Kind.PROLOG_FAILED, "{job} prolog failed~ status={n}:{n}"),
            slurmd(Kind.EPILOG_COMPLETE_SENT, "{job}: sent epilog complete msg~: {rest}"));

    private NodeShapes() {}

    private static Shape stepd(Kind kind, String template) {
        return new Shape(kind, Shape.Writer.SLURMSTEPD, template, null);
    }

    private static Shape stepdNoError(Kind kind, String template) {
        return new Shape(kind, Shape.Writer.SLURMSTEPD_NO_ERROR, template, null);
    }

    private static Shape slurmd(Kind kind, String template) {
        return new Shape(kind, Shape.Writer.SLURMD, template, null);
    }
}

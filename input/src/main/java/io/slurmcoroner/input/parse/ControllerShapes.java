package io.slurmcoroner.input.parse;

import io.slurmcoroner.input.facts.Kind;
import java.util.List;

/** What slurmctld logs, from Slurm 17.11 to 26.05. {@link Shape} explains the templates. */
final class ControllerShapes {
    static final List<Shape> ALL = List.of(
            shape(Kind.KILL_REQUESTED, "REQUEST_KILL_JOB {target} uid {uid}"),
            shape(Kind.KILL_REROUTED, "REQUEST_KILL_JOB {target} uid {uid} routed~ to {word}"),
            shape(Kind.KILL_REFUSED, "job_str_signal() {target} sig {number} returned~ {text}"),
            shape(Kind.KILL_REFUSED, "job_str_signal() uid={uid} {target} sig={number} returned~: {text}"),
            shape(
                    Kind.KILL_DENIED,
                    "Security violation<,|> <REQUEST_KILL_JOB|JOB_CANCEL> RPC for {job} from uid {uid}"),
            shape(Kind.JOB_SUBMITTED, "{job} InitPrio~={n} usec={n}"),
            shape(Kind.JOB_SUBMITTED, "{job} usec={n}").in("submit_batch_"),
            shape(Kind.JOB_QUEUED, "_slurm_rpc_allocate_<resources|het_job|pack><|:> {job} NodeList=(null)~ usec={n}"),
            shape(
                    Kind.JOB_STARTED,
                    "_slurm_rpc_allocate_<resources|het_job|pack><|:> {job} NodeList={nodes}<| ~usec={n}>"),
            shape(Kind.JOB_STARTED, "Allocate {job} NodeList={nodes} ~#CPUs={n}<| Partition={word}>"),
            shape(Kind.JOB_STARTED, "Started {job} <in {word} |>on {nodes}"),
            shape(Kind.JOB_SIGNALLED, "{number} of {word} {job} successful~<| {any}>"),
            shape(Kind.JOB_TIME_LIMIT, "Time limit exhausted for {job}"),
            shape(Kind.STEP_TIME_LIMIT, "{job} <StepId=|step >{step_name} has timed out~ ({number})"),
            shape(Kind.JOB_INACTIVE_LIMIT, "inactivity time limit reached for {job}"),
            shape(Kind.JOB_RESERVATION_ENDED, "Reservation ended for {job}"),
            shape(Kind.JOB_USAGE_LIMIT, "{job} timed out, the job is at or exceeds~ {rest}"),
            shape(Kind.JOB_DEADLINE_MISSED, "{job} with time_<limit|min> {n} exceeded deadline~ {any} and cancelled"),
            shape(Kind.JOB_KILLED_PARTITION_GONE, "Killing {job} on defunct partition~ {word}"),
            shape(
                    Kind.JOB_PREEMPTED,
                    "preempted {job} has been ~<killed|requeued|checkpointed><| to reclaim resources for {rest}>"),
            shape(Kind.JOB_PREEMPTED, "preempted {job} had to be killed~"),
            shape(Kind.JOB_PREEMPT_GRACE_ENDED, "Preemption GraceTime reached {job}"),
            shape(Kind.JOB_KILLED_NODE_FAILURE, "Killing {job} on <failed|DOWN> node {node}"),
            shape(Kind.STEP_KILLED_NODE_FAILURE, "Killing {job} StepId={step_name} <due to|on> failed node {node}"),
            shape(Kind.STEP_KILLED_NODE_FAILURE, "killing step {step} on node {node}"),
            shape(Kind.JOB_REQUEUED_NODE_FAILURE, "requeue job {job} due to failure of node {node}"),
            shape(Kind.JOB_LOST_NODE, "Removing failed node {node} from {job}"),
            shape(
                    Kind.BATCH_MISSING,
                    "Batch {job} missing from <node {n}|batch node {node}> ~(not found BatchStartTime after startup)<|, Requeuing job>"),
            shape(Kind.JOB_PROLOG_ERROR, "Prolog launch failure, {job}"),
            shape(
                    Kind.JOB_PROLOG_ERROR,
                    "prolog_slurmctld {job} <prolog exit status~ {any}|failed due to timing~ out>"),
            shape(Kind.JOB_ABORTED, "Killing <interactive|non-startable batch> {job}: {text}"),
            shape(Kind.JOB_ABORTED, "Aborting {job} due to {text}"),
            shape(Kind.JOB_ABORTED, "Job dependency can't be satisfied, cancelling {job}"),
            shape(Kind.JOB_ABORTED, "Job allocate response msg send failure, killing {job}"),
            shape(Kind.JOB_CANCELLED_NODE_FAILURE, "Revoking job {job} due to nodes not responding"),
            shape(Kind.STEP_KILLED_NODE_FAILURE, "Node {node} rebooted, killing missing step {step}"),
            shape(Kind.JOB_EXIT, "{job} <WIFEXITED {n} |>WEXITSTATUS {number}"),
            shape(Kind.JOB_EXIT_SIGNAL, "{job} WTERMSIG {number}"),
            shape(Kind.JOB_OOM, "{job} OOM failure"),
            shape(Kind.JOB_CANCELLED_NODE_FAILURE, "{job} cancelled by node~ failure"),
            shape(Kind.JOB_CANCELLED_INTERACTIVE, "{job} cancelled by interactive~ user"),
            shape(Kind.JOB_REQUEUE_DECIDED, "requeue {job} <per user~/system request|due to node~ failure>"),
            shape(Kind.JOB_DONE, "{job} done").in("job_complete"),
            shape(Kind.JOB_REQUEUED, "Requeuing {job}"),
            shape(Kind.TERMINATE_RESENT, "Resending TERMINATE_JOB request {job} Nodelist={nodes}"),
            shape(Kind.COMPLETING_SLOW, "{job} completion process took {number}<| ~seconds>"),
            shape(Kind.BATCH_NODE_ERROR, "slurmd error running {job} on <n|N>ode(s)={nodes}: {kill_failure}"),
            shape(Kind.BATCH_NODE_ERROR, "slurmd error running {job} on <n|N>ode(s)={nodes}:~ {text}"),
            shape(
                    Kind.BATCH_ERROR_NO_DRAIN,
                    "<slurmd error running {job} from|Slurmd error running {job} on> <n|N>ode(s)={nodes}:~ <{kill_failure}|{text}>"),
            shape(Kind.NODE_EPILOG_ERROR, "{job} epilog error on {node},~ draining the node"),
            shape(Kind.NODE_EPILOG_ERROR, "epilog error {job} Node={node} ~Err={rest}"),
            shape(Kind.NODE_PROLOG_ERROR, "Prolog <or job env setup |>failure on node {node},~ draining the node"),
            shape(Kind.NODE_PROLOG_EPILOG_ERROR, "Prolog/Epilog failure on nodes {nodes},~ set to state DRAIN"),
            shape(Kind.NODE_DUPLICATE_JOBID, "Duplicate jobid on nodes {nodes},~ set to state DRAIN"),
            shape(Kind.NODE_REASON_SET, "node {node} reason set to: {kill_failure}<| ({job} ~StepId={step_name})>"),
            shape(Kind.NODE_REASON_SET, "node {node} reason set to:<| {text}>"),
            shape(Kind.NODE_DRAINED_INTERNAL, "node {node} state set to {state}")
                    .in("drain_nodes"),
            shape(Kind.NODE_STATE_SET, "node {node} state set to {state}"),
            shape(
                    Kind.NODE_STATE_REFUSED,
                    "Invalid node state transition requested for node {node} ~from={any} to={any}"),
            shape(Kind.NODE_RESUME_SCHEDULED, "node {node} will be resumed~ on {n}"),
            shape(Kind.NODE_REGISTRATION_INVALID, "Setting node {node} state to <DRAIN|INVAL>~<| with reason:{text}>"),
            shape(Kind.NODE_LOW_RESOURCE, "Node {node} has low {word} ~<size|count> {rest}"),
            shape(Kind.NODES_NOT_RESPONDING, "Nodes {nodes} not responding"),
            shape(Kind.NODES_DOWN_NOT_RESPONDING, "Nodes {nodes} not responding,~ setting DOWN"),
            shape(Kind.NODE_RESPONDING, "Node {node} now responding"),
            shape(Kind.NODE_RETURNED, "node {node} returned to s~ervice"),
            shape(Kind.NODE_UNEXPECTED_REBOOT, "Node {node} unexpectedly reboot~ed<| boot_time={n} last response={n}>"),
            shape(Kind.NODES_REBOOT_QUEUED, "reboot request queued for nodes {nodes}"),
            shape(
                    Kind.NODE_RESUME_TIMEOUT,
                    "node {node} not resumed by~ ResumeTimeout({number})< - marking down and power_save|, setting DOWN and POWERED_DOWN>"),
            shape(Kind.NODE_POWER_DOWN_REQUESTED, "powering down node {node}"),
            shape(Kind.NODES_DOWN_AT_START, "Down nodes: {nodes}"),
            shape(Kind.RESERVATION_CREATED, "Created reservation={word} ~{rest}"),
            shape(Kind.RESERVATION_UPDATED, "Updated reservation={word} ~{rest}"),
            shape(Kind.RESERVATION_MOVED, "modified reservation {word} due to unusable nodes,~ new nodes: {nodes}"),
            shape(
                    Kind.RESERVATION_DELETED,
                    "_slurm_rpc_<delete_reservation|resv_delete> complete for {word}~<| {rest}>"),
            shape(Kind.CONTROLLER_STARTED, "slurmctld version {any} started~ on cluster {any}"),
            shape(Kind.CONTROLLER_PRIMARY, "Running as primary controller"),
            shape(
                    Kind.CONTROLLER_TAKEOVER,
                    "ControlMachine {any} not responding, BackupController~<{n}|> {any} taking over"));

    private ControllerShapes() {}

    private static Shape shape(Kind kind, String template) {
        return new Shape(kind, Shape.Writer.SLURMCTLD, template, null);
    }
}

package io.slurmcoroner.engine.text;

import io.slurmcoroner.schemas.Confidence;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Job;
import io.slurmcoroner.schemas.OutageState;
import io.slurmcoroner.schemas.Part;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.schemas.Scope;
import io.slurmcoroner.schemas.StuckProcess;

/** The records' terms in an operator's words, the same in a summary, in the terminal and on the page. */
public final class Terms {
    /** Follows a reason of which only the beginning may be known. */
    public static final String CUT_REASON = " (perhaps cut short)";

    private Terms() {}

    public static String of(IncidentKind kind) {
        return switch (kind) {
            case unkillable_step -> "unkillable step";
            case stuck_completing -> "stuck completing";
            case node_outage -> "node outage";
            case storm -> "storm";
            case repeated_kills -> "repeated kills";

            case node_fault -> "node fault";
            case other -> "incident";
        };
    }

    public static String of(Confidence confidence) {
        return switch (confidence) {
            case confirmed -> "confirmed by node and controller";
            case reported -> "reported";
            case suspected -> "only suspected: a line is missing";
        };
    }

    public static String of(ReasonClass reason) {
        return switch (reason) {
            case kill_failed -> "kill failed";
            case prolog -> "prolog";
            case epilog -> "epilog";
            case launch_failure -> "launch failure";
            case not_responding -> "not responding";
            case unexpected_reboot -> "unexpected reboot";
            case registration -> "registration";
            case resume_timeout -> "failed to start";
            case health_check -> "health check";
            case other -> "other reason";
        };
    }

    public static String of(Part part) {
        return switch (part) {
            case gpu -> "GPU";
            case cpu -> "CPU";
            case filesystem -> "file system";
            case other -> "other part";
            case memory, network, disk, power, cooling, board, software -> part.name();
        };
    }

    public static String of(Scope scope) {
        return switch (scope) {
            case one_job -> "all from one job";
            case one_user -> "all from one user";
            case shared -> "not tied to one job or user";
        };
    }

    /** As in "cn01 went down". */
    public static String wentOut(OutageState state) {
        return switch (state) {
            case drain -> "drained";
            case down -> "went down";
            case fail -> "was set to fail";
        };
    }

    /** The id as squeue shows it, with the plain id that nodes log if that is another. */
    public static String of(Job job) {
        boolean plain = job.getDisplayId().equals(Long.toString(job.getId()));
        return plain ? job.getDisplayId() : job.getDisplayId() + " (job id " + job.getId() + ")";
    }

    public static String of(StuckProcess process) {
        return process.getPid() + " \"" + process.getCommand() + "\" in state " + process.getState()
                + (process.getWchan() == null ? "" : ", waiting in " + process.getWchan());
    }
}

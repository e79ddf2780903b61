package io.slurmcoroner.engine.publish;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.rules.kill.JobRun;
import io.slurmcoroner.engine.rules.kill.KillCause;
import io.slurmcoroner.engine.rules.outage.NodeOutage;
import io.slurmcoroner.engine.rules.outage.NodeStates;
import io.slurmcoroner.engine.rules.outage.Reason;
import io.slurmcoroner.engine.rules.outage.Starts;
import io.slurmcoroner.engine.rules.part.Blame;
import io.slurmcoroner.engine.rules.planned.Window;
import io.slurmcoroner.engine.text.Causes;
import io.slurmcoroner.engine.text.PartNames;
import io.slurmcoroner.engine.text.Terms;
import io.slurmcoroner.engine.text.Triggers;
import io.slurmcoroner.engine.text.Users;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.Cause;
import org.jspecify.annotations.Nullable;

/** The pieces of a summary. A guess is always worded as one. */
final class Phrases {
    static final String BACK_BY_SNAPSHOT = "; in service again, says Slurm";

    private Phrases() {}

    static String job(JobRun run) {
        String owner = owner(run);
        return "job " + run.id().display() + (owner.isEmpty() ? "" : " (" + owner + ")");
    }

    static String owner(JobRun run) {
        return Users.inShort(run.ownerName(), run.uid());
    }

    static String requester(long uid, JobRun run) {
        return Users.requester(run.requesterName(), uid, run.uid());
    }

    /** What the steps outlived, as in "outlived its cancel". */
    static String kill(KillCause cause, JobRun run) {
        Long uid = cause.requestedBy();
        return Triggers.outlived(cause.kind(), uid == null ? null : requester(uid, run));
    }

    static String quoted(Reason reason) {
        return "\"" + Text.shorten(reason.text(), 160) + "\"" + (reason.isCut() ? Terms.CUT_REASON : "");
    }

    static String planned(@Nullable Window window) {
        if (window == null) {
            return "";
        }
        String name = Text.shorten(String.valueOf(window.name()), 60);
        return switch (window.why()) {
            case MAINTENANCE -> "; planned, under the reservation " + name;
            case REBOOT -> "; planned, for a reboot";
            case SILENCED -> "; silenced by " + name;
        };
    }

    static String part(@Nullable Blame blame) {
        return blame == null
                ? ""
                : (blame.isBorneOut() ? "; broken part: " : "; likely part: ")
                        + PartNames.of(blame.part(), blame.device());
    }

    static String closedBy(String operator) {
        return "; closed by " + Text.shorten(operator, 60);
    }

    /** What has become of an outage since it opened, as a last clause; empty if nothing has. */
    static String since(NodeOutage outage) {
        Fact line = outage.endedBy();
        Starts.Start start = outage.provenBack();
        if (line != null && line.is(Kind.INCIDENT_CLOSED)) {
            return closedBy(String.valueOf(line.message().text()));
        }
        if (outage.returnLine() != null && NodeStates.isRemoval(outage.returnLine())) {
            return "; it is no longer part of the cluster";
        }
        if (line != null) {
            return "; back in service"
                    + (line.timed() && outage.opener().timed()
                            ? " after "
                                    + Text.duration(line.at() - outage.opener().at())
                            : "");
        }
        if (!outage.isOpen()) {
            return start == null ? BACK_BY_SNAPSHOT : backBy(start);
        }
        Reason first = outage.reason();
        Reason now = outage.course().latest().reason();
        boolean other = now != null
                && !now.text().isEmpty()
                && (first == null || !now.text().equals(first.text()));
        return (other ? "; its reason is now " + quoted(requireNonNull(now)) : "")
                + (outage.course().doubtedReturn() == null
                        ? ""
                        : "; it has rebooted since, and the logs cannot tell whether it is still drained");
    }

    static String backBy(Starts.Start start) {
        return "; in service again, as job " + start.job() + " later started on it";
    }

    static String likely(Cause cause, @Nullable String subject) {
        String name = Causes.name(cause, subject);
        return Causes.isWhatIsStuck(cause) && cause != Cause.epilog
                ? "probably " + name + ", cause unknown"
                : "likely cause: " + name;
    }
}

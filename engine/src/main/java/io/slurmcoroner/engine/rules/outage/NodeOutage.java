package io.slurmcoroner.engine.rules.outage;

import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.ReasonText;
import io.slurmcoroner.schemas.OutageState;
import io.slurmcoroner.schemas.ReasonClass;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The time from a node's first drain, down or fail line to its return.
 *
 * @param lines the first and the last lines about the node from its opening to its return, without the reminders that a lost node is still lost
 * @param returnLine the line, the snapshot or the close that ended it
 * @param provenBack where the return line was lost, the start that proves a return
 * @param holder why it may not be resumed
 */
public record NodeOutage(
        String id,
        OutageState state,
        Fact opener,
        @Nullable Reason reason,
        List<Fact> lines,
        @Nullable Fact returnLine,
        Starts.@Nullable Start provenBack,
        @Nullable Holder holder,
        Course course) {
    /**
     * What has happened since it opened.
     *
     * @param lastOut the last line or snapshot that took the node out
     * @param drainedAt since when it has had a drain that a reboot need not lift
     * @param newsAt null while it is old news
     * @param faultSince when its reason first had a fault's class
     * @param doubtedReturn a return from a reboot, which may or may not have lifted an older drain
     * @param lastContact the last line that tells whether the controller can reach the node
     */
    public record Course(
            Latest latest,
            Fact lastOut,
            @Nullable Long drainedAt,
            @Nullable Long newsAt,
            @Nullable Long faultSince,
            @Nullable Fact rebootRequest,
            @Nullable Fact doubtedReturn,
            List<RebootWait> reboots,
            @Nullable Fact lastContact) {}

    NodeOutage heldBy(Holder other) {
        return new NodeOutage(id, state, opener, reason, lines, returnLine, provenBack, other, course);
    }

    /** With the class of a health check in place of none. The same reason, set again, is then no person's. */
    public NodeOutage asHealthCheck() {
        Latest was = course.latest();
        Reason now = was.reason();
        boolean same =
                now != null && reason != null && ReasonText.base(now.text()).equals(ReasonText.base(reason.text()));
        Latest latest = !same
                ? was
                : new Latest(
                        was.down(),
                        was.drain(),
                        was.fail(),
                        ofHealthCheck(now),
                        was.by(),
                        was.since(),
                        was.seenAt(),
                        null);
        return new NodeOutage(
                id,
                state,
                opener,
                ofHealthCheck(reason == null ? now : reason),
                lines,
                returnLine,
                provenBack,
                holder,
                new Course(
                        latest,
                        course.lastOut(),
                        course.drainedAt(),
                        course.newsAt(),
                        course.faultSince(),
                        course.rebootRequest(),
                        course.doubtedReturn(),
                        course.reboots(),
                        course.lastContact()));
    }

    private static @Nullable Reason ofHealthCheck(@Nullable Reason reason) {
        return reason == null || reason.reasonClass() != ReasonClass.other
                ? reason
                : new Reason(reason.text(), ReasonClass.health_check, reason.line());
    }

    /** The line at which it ended, if one is known. A snapshot or a start shows only by when the node was back. */
    public @Nullable Fact endedBy() {
        return returnLine != null && !returnLine.is(Kind.NODE_SNAPSHOT)
                ? returnLine
                : isOpen() ? null : course.doubtedReturn();
    }

    /** The class of the fault that opened it, else that of its latest reason. A later kill failure is a hang's. */
    public ReasonClass faultClass() {
        ReasonClass latest = course.latest().reasonClass();
        return reasonClass() != ReasonClass.other || latest == ReasonClass.kill_failed ? reasonClass() : latest;
    }

    /** Whether a line of the controller about this node lies within it. */
    public boolean holds(Fact line) {
        boolean within = line.kind().subject() == Kind.Subject.NODE
                && line.compareTo(opener) >= 0
                && (returnLine != null ? line.compareTo(returnLine) <= 0 : line.at() <= until());
        return within || (reason != null && reason.line().compareTo(line) == 0);
    }

    public ReasonClass reasonClass() {
        return reason == null ? ReasonClass.other : reason.reasonClass();
    }

    public boolean isOpen() {
        return returnLine == null && provenBack == null;
    }

    /** The time by which the node was back, or the greatest time there is. */
    public long until() {
        return returnLine != null ? returnLine.at() : provenBack != null ? provenBack.at() : Long.MAX_VALUE;
    }
}

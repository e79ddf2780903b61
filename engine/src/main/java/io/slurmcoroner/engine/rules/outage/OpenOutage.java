package io.slurmcoroner.engine.rules.outage;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.input.facts.Details;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.ReasonText;
import io.slurmcoroner.schemas.OutageState;
import io.slurmcoroner.schemas.ReasonClass;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** An outage while its lines and snapshots are being read. */
final class OpenOutage {
    /** More than a timeline shows. */
    private static final int LINES_AT_EACH_END = 50;

    private static final int MOST_REBOOTS = 20;

    final Fact opener;
    private final Rules rules;
    private final OutageState state;
    private final @Nullable Reason reason;
    private final List<Fact> lines = new ArrayList<>();
    private final List<RebootWait> reboots = new ArrayList<>();
    private Latest latest = Latest.IN_SERVICE;
    private Fact lastOut;
    private @Nullable Holder holder;
    private @Nullable Long drainedAt;
    private @Nullable Long newsAt;
    private @Nullable Long faultSince;
    private @Nullable Fact doubtedReturn;
    private @Nullable Fact lastContact;

    /** A reboot that was asked for before makes the whole outage wait for it. */
    OpenOutage(OutageState state, Fact opener, @Nullable Reason reason, boolean rebootPending, Rules rules) {
        this.state = state;
        this.opener = opener;
        this.reason = reason;
        this.rules = rules;
        lastOut = opener;
        add(opener);
        if (rebootPending) {
            reboots.add(new RebootWait(opener.at(), null, false, null));
        }
        if (reason == null) {
            hold(Holder.UNKNOWN);
        } else if (!opener.is(Kind.NODE_SNAPSHOT)) {
            add(reason.line());
            reasonGiven(reason);
        }
    }

    OpenOutage(NodeOutage soFar, Rules rules) {
        this.rules = rules;
        state = soFar.state();
        opener = soFar.opener();
        reason = soFar.reason();
        lines.addAll(soFar.lines());
        NodeOutage.Course course = soFar.course();
        reboots.addAll(course.reboots());
        latest = course.latest();
        lastOut = course.lastOut();
        holder = soFar.holder();
        drainedAt = course.drainedAt();
        newsAt = course.newsAt();
        faultSince = course.faultSince();
        doubtedReturn = course.doubtedReturn();
        lastContact = course.lastContact();
    }

    Fact lastOut() {
        return lastOut;
    }

    ReasonClass reasonClass() {
        return reason == null ? ReasonClass.other : reason.reasonClass();
    }

    boolean isResumeTimeout() {
        return reasonClass() == ReasonClass.resume_timeout || latest.reasonClass() == ReasonClass.resume_timeout;
    }

    void add(Fact line) {
        int place = -Collections.binarySearch(lines, line) - 1;
        if (place >= 0) {
            lines.add(place, line);
            if (lines.size() > 2 * LINES_AT_EACH_END) {
                lines.remove(LINES_AT_EACH_END);
            }
        }
    }

    void noteContact(Fact line) {
        if (line.is(Kind.NODES_NOT_RESPONDING)
                || line.is(Kind.NODE_RESPONDING)
                || line.is(Kind.NODE_RETURNED)
                || line.is(Kind.NODE_REGISTRATION_INVALID)) {
            lastContact = line;
        }
    }

    void hold(Holder by) {
        holder = Holder.stronger(holder, by);
    }

    void takenOut(OutageState to, Fact line) {
        latest = latest.takenOut(to, line);
        lastOut = line;
        if (to != OutageState.down) {
            drainedAt = requireNonNullElse(drainedAt, line.at());
        }
        changedBy(line);
    }

    void reasonGiven(Reason given) {
        Fact line = given.line();
        if (line.is(Kind.NODE_REASON_SET) && given.reasonClass() != ReasonClass.kill_failed) {
            hold(Holder.ADMINISTRATOR);
        } else if (reasonClass() == ReasonClass.kill_failed && given.reasonClass() != ReasonClass.kill_failed) {
            hold(Holder.UNKNOWN);
        }
        latest = latest.given(given);
        changedBy(line);
    }

    /** Returns whether its reason is a new one. A snapshot that repeats what is known is no evidence. */
    boolean said(Fact fact, Details.NodeState snapshot) {
        String text = requireNonNullElse(fact.message().text(), "");
        boolean newReason = latest.isOutdatedBy(fact, rules);
        boolean waits =
                (snapshot.rebooting() || ReasonText.saysRebootIssued(text)) && !ReasonText.saysRebootTimedOut(text);
        Latest before = latest;
        latest = latest.said(fact, snapshot, rules);
        doubtedReturn = null;
        boolean ownDrain = latest.isDrained() && !ReasonText.isOfRebootAsap(text);
        drainedAt = ownDrain ? requireNonNullElse(drainedAt, fact.at()) : null;
        if (fact.equals(opener)
                || newReason
                || latest.state() != before.state()
                || latest.reasonClass() != before.reasonClass()) {
            add(fact);
            lastOut = fact;
            changedBy(fact);
        }
        if (newReason) {
            holdFor(text);
        }
        if (waits) {
            rebootRequested(fact.at());
            changeWait(RebootWait::asStated);
        } else if (!snapshot.stateGuessed() || newReason || ReasonText.saysRebootTimedOut(text)) {
            changeWait(wait -> fact.at() > wait.from() + rules.neighbour() || ReasonText.saysRebootTimedOut(text)
                    ? wait.ended(fact.at())
                    : wait);
        }
        return newReason;
    }

    /** The same for a row of accounting, which adds nothing to a line or a snapshot that has its reason. */
    boolean accounted(Fact row, Details.NodeState state) {
        if (!EventRows.isBeginning(lastOut) && !latest.isOutdatedBy(row, rules)) {
            newsAt = newsAt == null && isNews(row) ? Long.valueOf(opener.at()) : newsAt;
            return false;
        }
        // A row shows one state, and DRAIN in place of DOWN.
        boolean down = state.down() || (latest.down() && !EventRows.isBeginning(lastOut));
        String reason = requireNonNullElse(row.message().text(), "");
        return said(
                asSeen(row),
                new Details.NodeState(
                        down,
                        state.drain(),
                        state.fail(),
                        state.rebooting() || ReasonText.isOfRebootAsap(reason),
                        state.reasonBy(),
                        state.reasonCut(),
                        state.stateGuessed(),
                        state.seenAt(),
                        false));
    }

    /**
     * The past events are loaded at each start of a poller. That must not turn an outage that was seen live into
     * history, nor let the first poll make news of one that they have opened.
     */
    Fact asSeen(Fact fact) {
        if (EventRows.isBeginning(fact) && fact.line().historical()) {
            return lines.get(lines.size() - 1).line().historical() ? fact : SnapshotFacts.historical(fact, false);
        }
        boolean loaded = EventRows.isBeginning(opener) && opener.line().historical();
        return loaded && SnapshotFacts.isOldNews(fact) ? SnapshotFacts.historical(fact, true) : fact;
    }

    /** What a poller's first poll has found stays old news whatever accounting adds, or each such node would page. */
    private boolean isNews(Fact fact) {
        return !SnapshotFacts.isOldNews(fact)
                && (!EventRows.isBeginning(fact) || opener.line().historical() || !SnapshotFacts.isOldNews(opener));
    }

    /** A snapshot does not show whether Slurm or a script set a reason, so only a class that Slurm never sets is a hold. */
    private void holdFor(String text) {
        ReasonClass now = latest.reasonClass();
        if (ReasonText.isOfReboot(text)) {
            hold(Holder.REBOOT);
        } else if (now == ReasonClass.other || now == ReasonClass.health_check || ReasonText.saysRebootTimedOut(text)) {
            hold(Holder.ADMINISTRATOR);
        } else if (now != reasonClass() || ReasonText.isAppendedTo(text)) {
            hold(Holder.UNKNOWN);
        }
    }

    private void changedBy(Fact fact) {
        if (newsAt == null && isNews(fact)) {
            newsAt = Math.max(fact.at(), opener.at());
        }
        boolean fault = latest.reasonClass() != ReasonClass.other;
        if (faultSince == null && fault) {
            faultSince = Math.max(fact.at(), opener.at());
        }
        if (fault || latest.down()) {
            changeWait(wait -> wait.down(fact.at()));
        }
    }

    /** A request never quiets a fault that is older than it. */
    void rebootRequested(long at) {
        hold(Holder.REBOOT);
        if (faultSince == null && !isWaiting()) {
            reboots.add(new RebootWait(at, latest.down() ? at : null, false, null));
            if (reboots.size() > MOST_REBOOTS) {
                reboots.remove(1);
            }
        }
    }

    private boolean isWaiting() {
        return !reboots.isEmpty() && reboots.get(reboots.size() - 1).endedAt() == null;
    }

    private void changeWait(UnaryOperator<RebootWait> change) {
        if (isWaiting()) {
            reboots.set(reboots.size() - 1, change.apply(reboots.get(reboots.size() - 1)));
        }
    }

    /**
     * Returns whether "returned to service" ends it. The line lifts DOWN and leaves a drain. After a reboot an older
     * drain goes only if the request had a nextstate, which no line shows.
     */
    boolean returned(Fact line, @Nullable Fact request) {
        boolean requested = request != null && request.at() >= opener.at() - Outages.REBOOT_PENDING;
        if (!latest.isDrained()
                || drainedAt == null
                || (requested && drainedAt > requireNonNull(request).at())) {
            return true;
        }
        if (requested || isWaiting()) {
            doubtedReturn = line;
        }
        latest = latest.returned(line);
        changeWait(wait -> wait.ended(line.at()));
        return false;
    }

    /** After a line that takes the node out again, an earlier return no longer explains its end. */
    void forgetReturn() {
        doubtedReturn = null;
    }

    NodeOutage toOutage(String id, @Nullable Fact returnLine, Starts.@Nullable Start start, @Nullable Fact request) {
        return new NodeOutage(
                id,
                state,
                opener,
                reason,
                List.copyOf(lines),
                returnLine,
                start,
                holder,
                new NodeOutage.Course(
                        latest,
                        lastOut,
                        drainedAt,
                        newsAt,
                        faultSince,
                        request,
                        doubtedReturn,
                        List.copyOf(reboots),
                        lastContact));
    }
}

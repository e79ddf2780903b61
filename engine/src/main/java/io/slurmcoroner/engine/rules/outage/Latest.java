package io.slurmcoroner.engine.rules.outage;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.input.facts.Details;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Line;
import io.slurmcoroner.input.facts.ReasonText;
import io.slurmcoroner.schemas.OutageState;
import io.slurmcoroner.schemas.ReasonClass;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The state and reason of a node that is out, as Slurm now has them.
 *
 * @param since the reason's time
 * @param seenAt when this state and reason were first seen
 * @param adminAt when a person last gave it a reason of their own
 */
public record Latest(
        boolean down,
        boolean drain,
        boolean fail,
        @Nullable Reason reason,
        @Nullable String by,
        @Nullable Long since,
        @Nullable Long seenAt,
        @Nullable Long adminAt) {
    static final Latest IN_SERVICE = new Latest(false, false, false, null, null, null, null, null);

    public OutageState state() {
        return down ? OutageState.down : fail ? OutageState.fail : OutageState.drain;
    }

    public ReasonClass reasonClass() {
        return reason == null ? ReasonClass.other : reason.reasonClass();
    }

    /** Whether something is left once DOWN is lifted. */
    boolean isDrained() {
        return drain || fail;
    }

    Latest takenOut(OutageState state, Fact line) {
        return switch (state) {
            case down -> in(true, drain, fail, line);
            case drain -> in(down, true, fail && !line.is(Kind.NODE_STATE_SET), line);
            case fail -> in(down, false, true, line);
        };
    }

    Latest returned(Fact line) {
        return in(false, drain, fail, line);
    }

    private Latest in(boolean newDown, boolean newDrain, boolean newFail, Fact line) {
        Latest next = new Latest(newDown, newDrain, newFail, reason, by, since, seenAt, adminAt);
        return seenAt != null && next.state() == state()
                ? next
                : new Latest(newDown, newDrain, newFail, reason, by, since, timeOf(line), adminAt);
    }

    /** An update overwrites the reason; what Slurm finds by itself leaves one that is there. */
    Latest given(Reason next) {
        Fact line = next.line();
        boolean overwrites = line.is(Kind.NODE_REASON_SET) || next.reasonClass() == ReasonClass.kill_failed;
        if (reason != null
                && (!overwrites || reason.equals(next))
                && !reason.text().isEmpty()) {
            return this;
        }
        boolean same = reason != null && reason.text().equals(next.text());
        boolean own = line.is(Kind.NODE_REASON_SET) && next.reasonClass() == ReasonClass.other;
        return new Latest(
                down,
                drain,
                fail,
                next,
                null,
                timeOf(line),
                same ? seenAt : timeOf(line),
                own ? timeOf(line) : adminAt);
    }

    /** Whether a snapshot has another reason than this, or the same one set anew. */
    boolean isOutdatedBy(Fact snapshot, Rules rules) {
        String text = snapshot.message().text();
        Long reasonAt = snapshot.message().saidAt();
        if (text == null || reason == null) {
            return text != null;
        }
        if (!hasBaseOf(snapshot)) {
            // A line often words a fault otherwise than its reason does.
            boolean sameEvent = reasonAt != null && since != null && Math.abs(reasonAt - since) <= rules.neighbour();
            return !sameEvent || reasonClass() == ReasonClass.kill_failed || ReasonText.isKillFailure(text);
        }
        // A drain's row begins when its node has emptied, however long after the reason was set.
        return !EventRows.isBeginning(snapshot)
                && !ReasonText.isAppendedTo(text)
                && reasonAt != null
                && since != null
                && reasonAt > since + rules.join();
    }

    private boolean hasBaseOf(Fact snapshot) {
        String text = requireNonNull(snapshot.message().text());
        String own = requireNonNull(reason).text();
        return ReasonText.base(text).equals(ReasonText.base(own))
                || (isCut(snapshot) && own.startsWith(text))
                // A log line is cut short too.
                || ((isCut(reason.line()) || own.length() > Line.MAX_TEXT / 2) && text.startsWith(own));
    }

    static boolean isCut(Fact fact) {
        Details.NodeState snapshot = SnapshotFacts.stateOf(fact);
        return snapshot != null && snapshot.reasonCut();
    }

    Latest said(Fact fact, Details.NodeState snapshot, Rules rules) {
        boolean news = isOutdatedBy(fact, rules);
        Reason next = Reason.of(fact, rules);
        if (next == null
                || (reason != null
                        && snapshot.reasonCut()
                        && !news
                        && reason.text().startsWith(next.text()))) {
            next = reason;
        } else if (!news && next.reasonClass() == ReasonClass.other) {
            next = new Reason(next.text(), reasonClass(), fact);
        }
        Long reasonAt = fact.message().saidAt();
        boolean sameTime = since != null
                && ((reasonAt == null || EventRows.isBeginning(fact))
                        ? !news
                        : Math.abs(reasonAt - since) <= rules.neighbour());
        boolean own = news
                && next != null
                && next.reasonClass() == ReasonClass.other
                && !ReasonText.isAppendedTo(next.text())
                && !ReasonText.isOfReboot(next.text());
        // sinfo -R shows no state, so one that is known outranks the guess.
        Latest states = snapshot.stateGuessed() && !news && (down || isDrained())
                ? this
                : new Latest(snapshot.down(), snapshot.drain(), snapshot.fail(), null, null, null, null, null);
        boolean same = seenAt != null
                && states.state() == state()
                && Objects.equals(next == null ? null : next.text(), reason == null ? null : reason.text());
        return new Latest(
                states.down,
                states.drain,
                states.fail,
                next,
                snapshot.reasonBy() != null || news ? snapshot.reasonBy() : by,
                sameTime ? since : reasonAt,
                same ? seenAt : fact.timed() ? Long.valueOf(snapshot.seenAt()) : null,
                own ? timeOf(fact) : adminAt);
    }

    private static @Nullable Long timeOf(Fact line) {
        return line.timed() ? line.at() : null;
    }
}

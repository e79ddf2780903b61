package io.slurmcoroner.engine.rules.outage;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.rules.snapshot.Said;
import io.slurmcoroner.input.facts.Details;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.JobId;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Line;
import io.slurmcoroner.input.facts.Message;
import io.slurmcoroner.input.facts.ReasonText;
import io.slurmcoroner.input.facts.Source;
import io.slurmcoroner.input.facts.Timing;
import io.slurmcoroner.input.snapshot.NodeSnapshot;
import io.slurmcoroner.input.text.Text;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A snapshot of a node as a fact, which the rules read among the controller's lines. */
public final class SnapshotFacts {
    private SnapshotFacts() {}

    /** Dated at a time of the caller's choice, since a snapshot can show what happened before it. */
    static Fact of(Said said, long at, boolean firstPoll) {
        NodeSnapshot snapshot = requireNonNull(said.node());
        String reason = snapshot.isOut() ? snapshot.reason() : null;
        KillSuffix suffix = KillSuffix.in(reason);
        // With no date on the output and none on the reason, nothing says when the node went out.
        boolean timeless = said.undated() && snapshot.isOut() && snapshot.reasonAt() == null;
        return new Fact(
                new Line(
                        at,
                        timeless ? Timing.ORDER_ONLY : Timing.EXACT,
                        Source.SCONTROL,
                        "",
                        0,
                        0,
                        text(snapshot),
                        said.historical(),
                        0),
                new Message(
                        Kind.NODE_SNAPSHOT,
                        suffix.job(),
                        suffix.step(),
                        snapshot.nodes(),
                        null,
                        null,
                        null,
                        reason,
                        snapshot.reasonAt(),
                        new Details.NodeState(
                                snapshot.down(),
                                snapshot.drain(),
                                snapshot.fail(),
                                snapshot.rebooting(),
                                snapshot.reasonBy(),
                                snapshot.reasonCut(),
                                snapshot.stateGuessed(),
                                said.at(),
                                firstPoll)));
    }

    /** The beginning of a row of accounting's events, in the place of this line. */
    static Fact ofRow(Line line, Fact row, Details.NodeState state) {
        Message shown = row.message();
        KillSuffix suffix = KillSuffix.in(shown.text());
        return new Fact(
                line,
                new Message(
                        Kind.NODE_SNAPSHOT,
                        suffix.job(),
                        suffix.step(),
                        shown.nodes(),
                        null,
                        null,
                        null,
                        shown.text(),
                        row.at(),
                        state));
    }

    /** The same fact as history, or as news. */
    static Fact historical(Fact fact, boolean historical) {
        Line line = fact.line();
        return new Fact(
                new Line(line.at(), line.timing(), line.source(), "", 0, line.offset(), line.text(), historical, 0),
                fact.message());
    }

    /** A whole poll that does not list the node. It is not out, since it is no longer there. */
    static Fact unlisted(String node, long at) {
        return new Fact(
                new Line(at, Timing.EXACT, Source.SCONTROL, "", 0, 0, "Slurm does not list " + node, false, 0),
                new Message(Kind.NODE_SNAPSHOT, null, null, node, null, null, null, null, null, null));
    }

    public static boolean isUnlisted(Fact fact) {
        return fact.is(Kind.NODE_SNAPSHOT) && stateOf(fact) == null;
    }

    /** Null for a line, and for a poll that does not list the node. */
    public static Details.@Nullable NodeState stateOf(Fact fact) {
        return fact.message().details() instanceof Details.NodeState snapshot ? snapshot : null;
    }

    /** Whether it shows only that the node was out before anything watched it. */
    public static boolean isOldNews(Fact fact) {
        Details.NodeState snapshot = stateOf(fact);
        return snapshot != null ? snapshot.firstPoll() : fact.is(Kind.NODES_DOWN_AT_START);
    }

    private static String text(NodeSnapshot snapshot) {
        String states = Stream.of(
                        snapshot.down() ? "DOWN" : "", snapshot.drain() ? "DRAIN" : "", snapshot.fail() ? "FAIL" : "")
                .filter(state -> !state.isEmpty())
                .collect(Collectors.joining("+"));
        String reason = snapshot.isOut() && snapshot.reason() != null ? ", reason: " + snapshot.reason() : "";
        String text = "Slurm says " + snapshot.nodes() + " is "
                + (!snapshot.isOut() ? "in service" : snapshot.stateGuessed() ? "out" : states)
                + (snapshot.rebooting() ? " and waits for a reboot" : "") + reason;
        return Text.shorten(text, Line.MAX_TEXT - "...".length());
    }

    /** From 25.05 a kill failure's reason names its job and step. */
    private record KillSuffix(@Nullable JobId job, @Nullable String step) {
        private static final Pattern FORM = Pattern.compile(
                " \\(JobId=(\\d{1,10})(?:[_+]\\d{1,10}\\((\\d{1,10})\\))? StepId=(batch|extern|interactive|\\d{1,9})?[^)]{0,20}\\)");

        static KillSuffix in(@Nullable String reason) {
            Matcher found = FORM.matcher(reason != null && ReasonText.isKillFailure(reason) ? reason : "");
            return found.find()
                    ? new KillSuffix(
                            JobId.plain(Long.parseLong(found.group(found.group(2) == null ? 1 : 2))), found.group(3))
                    : new KillSuffix(null, null);
        }
    }
}

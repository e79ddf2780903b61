package io.slurmcoroner.engine.publish;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.explain.ExplainedLine;
import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.kill.Kill;
import io.slurmcoroner.engine.rules.kill.KillCause;
import io.slurmcoroner.engine.rules.kill.Requests;
import io.slurmcoroner.engine.rules.sequence.Sequence;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Line;
import io.slurmcoroner.input.facts.Message;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.Blamed;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.KillRecord;
import io.slurmcoroner.schemas.RefusedCancel;
import io.slurmcoroner.schemas.Status;
import io.slurmcoroner.schemas.TriggerKind;
import java.util.ArrayList;
import java.util.List;

/** Writes kills and refused cancels as public records. */
public final class KillRecords {
    private static final int MAX_SEQUENCES = 50;
    private static final int SEQUENCES_IN_TIMELINE = 4;

    private KillRecords() {}

    public static KillRecord of(String cluster, Kill kill, long firstHeard, Rules rules) {
        List<String> truncated = new ArrayList<>();
        List<Fact> lines = new ArrayList<>(kill.lines());
        kill.sequences().stream().limit(SEQUENCES_IN_TIMELINE).forEach(sequence -> lines.addAll(sequence.lines()));
        List<Fact> sorted = Evidence.sorted(
                lines, kill.remarks().lines(), Evidence.of(kill.cause().line()));
        Fact cleanup = Evidence.first(kill.lines(), Kind.COMPLETING_SLOW);
        Fact start = kill.job().start();
        String blamed = kill.cause().failedNode();
        return new KillRecord(
                Fields.formatOf(Codec.KILLS),
                kill.id(),
                0L,
                kill.isOpen() ? Status.open : Status.resolved,
                null,
                Fields.newest(sorted).line().isHistorical(firstHeard),
                cluster,
                Fields.job(kill.job()),
                Fields.trigger(kill.cause()),
                kill.isPending(),
                Phrases.job(kill.job()) + " " + what(kill) + age(kill) + outcome(kill),
                Fields.capped(kill.sequences(), MAX_SEQUENCES, "sequences", truncated).stream()
                        .map(Fields::sequence)
                        .toList(),
                kill.sequences().size(),
                cleanup == null ? null : cleanup.message().number(),
                Fields.timeline(sorted, truncated),
                truncated,
                kill.explained().stream().map(ExplainedLine::toRecord).toList(),
                Fields.timeouts(rules),
                kill.job().requesterName(),
                kill.isOfStepsOnly(),
                kill.wasRequeued(),
                start == null ? null : start.message().nodes(),
                blamed == null ? null : new Blamed(blamed, true));
    }

    public static RefusedCancel of(String cluster, String id, Requests.Refusal refusal) {
        return new RefusedCancel(
                Fields.formatOf(Codec.REFUSALS),
                id,
                0L,
                Status.resolved,
                cluster,
                Text.shorten(requireNonNull(refusal.line().message().target()), Line.MAX_TEXT),
                refusal.uid(),
                Fields.time(refusal.line()),
                refusal.error(),
                Fields.timeline(refusal.lines(), new ArrayList<>()));
    }

    private static String what(Kill kill) {
        KillCause cause = kill.cause();
        Long uid = cause.requestedBy();
        String by = uid == null ? "" : " by " + Phrases.requester(uid, kill.job());
        if (kill.isPending()) {
            return "got a cancel request" + by.replace(" by ", " from ") + " and is not known to have been running";
        }
        boolean oneStep = !kill.sequences().isEmpty()
                && Evidence.first(kill.lines(), Kind.JOB_EXIT) != null
                && kill.sequences().stream()
                        .noneMatch(sequence -> sequence.step().equals(Message.BATCH));
        String what = switch (cause.kind()) {
            case cancel -> (oneStep ? "had a step cancelled" : "was cancelled") + by;
            case time_limit -> "hit a time limit";
            case preemption -> "was preempted";
            case node_failure -> "was killed for a node failure";
            case requeue -> "was requeued";
            case out_of_memory -> "ran out of memory";
            case task_failure -> "was killed because a task failed";
            case job_end -> "ended by itself";
            case unknown -> cause.line() == null ? "was killed, and no line says why" : "was killed";
        };
        return what + (cause.detail() == null ? "" : " (" + Text.shorten(cause.detail(), 160) + ")");
    }

    private static String age(Kill kill) {
        Fact start = kill.job().start();
        Fact end = kill.cause().line();
        boolean known = start != null && end != null && start.timed() && end.timed() && end.at() >= start.at();
        return known && kill.cause().kind() != TriggerKind.unknown
                ? " after "
                        + Text.duration(
                                requireNonNull(end).at() - requireNonNull(start).at())
                : "";
    }

    private static String outcome(Kill kill) {
        Sequence failed = kill.sequences().stream()
                .filter(each -> each.verdict() != null)
                .findFirst()
                .orElse(null);
        if (failed != null) {
            return "; Slurm gave up on " + where(failed);
        }
        Fact failure = Evidence.first(kill.lines(), Fact::isKillFailure);
        if (failure != null) {
            return "; the kill failed on " + failure.message().nodes();
        }
        if (kill.sequences().isEmpty() || !kill.sequences().get(0).isFromDaemon()) {
            return "";
        }
        Sequence slowest = kill.sequences().get(0);
        Long took = slowest.millisToEnd();
        return took == null
                ? "; " + where(slowest) + " has not logged its end"
                : "; its slowest step ended in " + (took < 1000 ? "under a second" : Text.duration(took));
    }

    private static String where(Sequence sequence) {
        return Text.step(sequence.step()) + (sequence.node().isEmpty() ? "" : " on " + sequence.node());
    }
}

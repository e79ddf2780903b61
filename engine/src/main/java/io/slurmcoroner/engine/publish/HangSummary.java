package io.slurmcoroner.engine.publish;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.diagnosis.Clue;
import io.slurmcoroner.engine.rules.hang.Ending;
import io.slurmcoroner.engine.rules.hang.Hang;
import io.slurmcoroner.engine.rules.hang.NodeHang;
import io.slurmcoroner.engine.rules.outage.NodeOutage;
import io.slurmcoroner.engine.rules.outage.NodeStates;
import io.slurmcoroner.engine.rules.part.Blame;
import io.slurmcoroner.engine.rules.part.Blames;
import io.slurmcoroner.engine.text.Causes;
import io.slurmcoroner.engine.text.PartNames;
import io.slurmcoroner.engine.text.Terms;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.Confidence;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.schemas.TriggerKind;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A hang in one sentence: what it cost, what would not die, the likely cause, and how it ended. */
final class HangSummary {
    private static final int NAMED_STEPS = 3;

    private HangSummary() {}

    static String of(NodeHang joined, String nodeName, List<Clue> clues, @Nullable Blame blame, Rules rules) {
        String node = nodeName.isEmpty() ? "An unnamed node" : nodeName;
        String cause = cause(clues, blame);
        String story =
                joined.isUnkillable() ? cost(joined, node, rules) + ": " + failure(joined) : stuck(joined, node, rules);
        return story + "; " + cause + ending(joined, rules);
    }

    /** A hint about the very part says it best, since it may add an Xid or the file system's kind. */
    private static String cause(List<Clue> clues, @Nullable Blame blame) {
        return clues.stream()
                .filter(clue -> blame == null || isAbout(clue, blame))
                .min(Comparator.comparing(clue -> Causes.isWhatIsStuck(clue.cause())))
                .map(clue -> Phrases.likely(clue.cause(), clue.subject()))
                .orElse(
                        blame == null
                                ? "cause unknown"
                                : "likely cause: " + PartNames.inSentence(blame.part(), blame.device()));
    }

    private static boolean isAbout(Clue clue, Blame blame) {
        Blame hinted = Blames.of(clue);
        return hinted != null
                && hinted.part() == blame.part()
                && (blame.fault() == null
                        || blame.device() == null
                        || String.valueOf(clue.subject()).contains(blame.device())
                        || hinted.device() == null);
    }

    private static String cost(NodeHang joined, String node, Rules rules) {
        NodeOutage outage = joined.outage();
        if (outage == null) {
            return node + " has an unkillable step, with no drain logged";
        }
        List<Fact> gaveUp = Evidence.sorted(joined.verdicts(), joined.failures());
        boolean itsDoing = (outage.reasonClass() == ReasonClass.kill_failed || outage.reason() == null)
                && Evidence.nearest(gaveUp, outage.opener(), rules.join()) != null;
        return itsDoing
                ? node + " " + Terms.wentOut(outage.state())
                : node + ", already out of service, has an unkillable step";
    }

    private static String failure(NodeHang joined) {
        Hang hang = joined.hang();
        if (hang == null) {
            Fact failure = joined.failures().get(0);
            return (failure.is(Kind.NODE_SNAPSHOT) ? "Slurm gives the reason \"" : "the controller logged \"")
                    + failure.message().text() + "\", and no line names the job";
        }
        String subject = subject(joined, hang);
        Fact gaveUp = (joined.verdicts().isEmpty() ? joined.failures() : joined.verdicts()).get(0);
        // Both times must be from one clock: the step's own kill line, else the controller's.
        Fact killed = joined.stuck().isEmpty() || joined.first().kind().isVerdict()
                ? hang.cause().line()
                : Hang.realKill(joined.first(), hang.cause());
        Fact end = killed != null
                        && killed.kind().isControllers()
                        && !joined.failures().isEmpty()
                ? joined.failures().get(0)
                : gaveUp;
        boolean measured = killed != null && killed.timed() && end.timed() && end.at() - killed.at() >= 1000;
        if (gaveUp.is(Kind.STEP_NEVER_STARTED)) {
            return subject + " never finished starting and would not die";
        }
        if (hang.cause().kind() == TriggerKind.unknown && !measured) {
            return subject + " would not die";
        }
        return subject + " outlived " + Phrases.kill(hang.cause(), hang.job())
                + (measured
                        ? " by "
                                + Text.duration(
                                        end.at() - requireNonNull(killed).at())
                        : "");
    }

    private static String stuck(NodeHang joined, String node, Rules rules) {
        Hang hang = requireNonNull(joined.hang());
        String after = " after " + Phrases.kill(hang.cause(), hang.job());
        if (joined.confidence() == Confidence.suspected) {
            return node + " may have a stuck step: " + subject(joined, hang) + " had not logged done "
                    + Text.duration(rules.patience()) + after;
        }
        return node + (joined.ending() == null ? " is" : " was") + " stuck in COMPLETING: " + subject(joined, hang)
                + " did not end" + (hang.cause().kind() == TriggerKind.unknown ? "" : after);
    }

    private static String subject(NodeHang joined, Hang hang) {
        List<String> steps = HangRecord.stepNames(joined);
        String job = Phrases.job(hang.job());
        if (steps.isEmpty()) {
            return job;
        }
        if (steps.size() > NAMED_STEPS) {
            return steps.size() + " steps of " + job;
        }
        return steps.stream().map(Text::step).collect(Collectors.joining(" and ")) + " of " + job;
    }

    private static String ending(NodeHang joined, Rules rules) {
        Ending ending = joined.ending();
        NodeOutage outage = joined.outage();
        if (ending instanceof Ending.ByLine by && by.line().is(Kind.INCIDENT_CLOSED)) {
            return Phrases.closedBy(String.valueOf(by.line().message().text()));
        }
        if (joined.isUnkillable() && outage != null) {
            return Phrases.since(outage);
        }
        if (ending instanceof Ending.ByLine by) {
            if (joined.isUnkillable()) {
                return by.line().is(Kind.NODE_SNAPSHOT)
                        ? Phrases.BACK_BY_SNAPSHOT
                        : "; the node was later put back in service";
            }
            return NodeStates.goesDown(by.line()) ? "; released when the node went down" : "; it has since ended";
        }
        if (ending instanceof Ending.ByStart by) {
            return Phrases.backBy(by.start());
        }
        if (ending instanceof Ending.BySilence) {
            return "; taken as over after " + Text.duration(rules.silence()) + " with no further sign of it";
        }
        return ending == null ? "" : "; the job has since started again";
    }
}

package io.slurmcoroner.engine.rules.diagnosis;

import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.hang.Hang;
import io.slurmcoroner.engine.rules.hang.NodeHang;
import io.slurmcoroner.engine.rules.outage.NodeStates;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.Cause;
import java.util.ArrayList;
import java.util.List;

/** The likely causes of a hang. With no evidence there is none. */
public final class Diagnosis {
    private Diagnosis() {}

    /** The clues, the most telling first. */
    public static List<Clue> of(NodeHang joined, List<Fact> nodeLines, HostLines hostLines, Rules rules) {
        Hang hang = joined.hang();
        Fact trigger = hang == null ? null : hang.cause().line();
        boolean killKnown = !joined.stuck().isEmpty() && !joined.first().kind().isVerdict();
        long killedAt = killKnown || trigger == null
                ? joined.first().at()
                : Math.min(trigger.at(), joined.first().at());
        long noticedAt = noticedAt(joined, rules);
        long over = joined.ending() == null ? Long.MAX_VALUE : joined.ending().at();
        List<Fact> onHost = joined.first().timed()
                ? hostLines.between(killedAt - rules.kernelBefore(), noticedAt + rules.kernelAfter())
                : List.of();

        List<Clue> clues = new ArrayList<>(HostClues.of(probed(joined), onHost, rules.catalogue()));
        Fact lost = Evidence.first(
                nodeLines, fact -> NodeStates.isLost(fact) && fact.at() >= killedAt && fact.at() <= noticedAt);
        if (lost != null) {
            String because = "the controller lost the node during the kill: " + Text.quote(lost);
            clues.add(new Clue(Cause.node_unresponsive, because, null, List.of(lost)));
        }
        if (hang != null) {
            // A restart that ends the hang is logged just after the line that ends it.
            long until = Math.min(over, noticedAt + rules.silence()) + rules.kernelAfter();
            List<Fact> disturbances = joined.isUnkillable()
                    ? List.of()
                    : Evidence.sorted(
                            Evidence.all(nodeLines, fact -> NodeStates.isLost(fact) && fact.at() <= over),
                            Evidence.all(hostLines.between(killedAt, until), fact -> fact.is(Kind.SLURMD_STARTED)));
            StepClues steps = new StepClues(joined, hang, disturbances, rules);
            steps.whatIsStuck().ifPresent(clues::add);
            steps.epilog().ifPresent(clues::add);
            steps.memory().ifPresent(clues::add);
        }
        return clues;
    }

    /** The probe's lines about the stuck steps. */
    public static List<Fact> probed(NodeHang joined) {
        return Evidence.sorted(joined.stuck().stream()
                .flatMap(step -> step.lines().stream())
                .filter(fact -> fact.is(Kind.PROBE_PROCESS))
                .toList());
    }

    /** The time of the verdict or the first resend; for a suspicion, the time by which the step was due. */
    public static long noticedAt(NodeHang joined, Rules rules) {
        for (List<Fact> lines : List.of(joined.verdicts(), joined.failures(), joined.resends())) {
            if (!lines.isEmpty()) {
                return lines.get(0).at();
            }
        }
        return joined.first().at() + rules.patience();
    }
}

package io.slurmcoroner.input.parse;

import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.facts.Kind;
import org.jspecify.annotations.Nullable;

/**
 * What a Slurm line says whoever wrote it, for a reader that has to put lines together before they can be parsed.
 *
 * @param whole false if the line is cut off or ends in an unknown way
 * @param known how many of its characters are Slurm's fixed wording
 * @param job the plain id from its prefix or text, or -1
 * @param loggedOn the node that a {@code ***} line names, unless it contradicts its prefix
 * @param saidAt the time after {@code AT}
 */
public record ShapeMatch(
        Kind kind,
        boolean whole,
        int known,
        long job,
        @Nullable String loggedOn,
        @Nullable Stamp saidAt) {

    /** Null if the line has no known shape. */
    public static @Nullable ShapeMatch of(LineHead head) {
        Match match = head.daemon() == Daemon.CLIENT ? null : ShapeTree.match(head.line(), head.messageStart());
        if (match == null) {
            return null;
        }
        ShapeValues values = match.values();
        Kind kind = match.shape().kind();
        StepId prefix = head.step();
        long named = values.job == null ? -1 : values.job.id();
        boolean onNode = !kind.isControllers() && (prefix == null || prefix.job() == named);
        String node = onNode && values.nodes != null && HostList.isName(values.nodes) ? values.nodes : null;
        boolean whole = match.whole() && (values.nodes == null || HostList.isValid(values.nodes));
        return new ShapeMatch(kind, whole, match.known(), prefix == null ? named : prefix.job(), node, values.at);
    }
}

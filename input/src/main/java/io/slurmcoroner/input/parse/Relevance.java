package io.slurmcoroner.input.parse;

import io.slurmcoroner.input.envelope.RawLine;
import io.slurmcoroner.input.facts.ClusterFact;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Source;
import java.time.Instant;

/** Says which lines of a folder or a support bundle may leave the machine. */
public final class Relevance {
    private Relevance() {}

    /**
     * Whether a line is one of Slurm's daemons', or could be evidence. The rest, such as sshd's lines or a job's own
     * output, is somebody's private matter.
     */
    public static boolean isWorthShipping(RawLine line, ParseOptions options) {
        LineHead head = LineHead.of(line.message());
        Daemon ofFile = LogName.of(line.file()).daemon();
        Daemon tagged = line.tag() == null ? Daemon.UNKNOWN : Daemon.ofTag(line.tag());
        if (LineParser.hasForeignTag(head, tagged, ofFile)) {
            return false;
        }
        boolean inSlurmsForm = head.ownTime() != null && head.line().startsWith("T", "[2026-03-05".length());
        boolean daemons = ofFile == Daemon.UNKNOWN
                ? inSlurmsForm || head.daemon().isKnown() || tagged.isKnown()
                : ofFile != Daemon.JOB;
        return daemons || isEvidence(line, options);
    }

    /** Any program can print "error: ", so that alone is no shape of Slurm's. The time that is given changes no shape. */
    private static boolean isEvidence(RawLine line, ParseOptions options) {
        Parsed parsed = new LineParser(options).parse(line, Instant.EPOCH);
        ClusterFact found =
                parsed instanceof Parsed.Recognised whole ? whole.fact() : ((Parsed.Dropped) parsed).partial();
        return found != null
                && (!found.fact().is(Kind.ERROR) || found.fact().line().source() == Source.KERNEL);
    }
}

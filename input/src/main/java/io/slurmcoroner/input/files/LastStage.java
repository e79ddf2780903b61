package io.slurmcoroner.input.files;

import io.slurmcoroner.input.envelope.LineSieve;
import io.slurmcoroner.input.envelope.RawLine;
import io.slurmcoroner.input.files.ReadCounter.Warning;
import io.slurmcoroner.input.files.ReadCounts.Skip;
import io.slurmcoroner.input.parse.Daemon;
import io.slurmcoroner.input.parse.Level;
import io.slurmcoroner.input.parse.LineHead;
import org.jspecify.annotations.Nullable;

/** Hands on each line with all that the stages have found out about it. */
final class LastStage implements LineStage {
    private final @Nullable LineSieve sieve;
    private final ReadCounter counter;
    private final LineSink lines;

    LastStage(@Nullable LineSieve sieve, ReadCounter counter, LineSink lines) {
        this.sieve = sieve;
        this.counter = counter;
        this.lines = lines;
    }

    @Override
    public void accept(SavedLine line) {
        if (!counter.understood) {
            counter.understood = hasFormOfLog(line);
        }
        if (looksCutOff(line)) {
            counter.warn(Warning.CUT_OFF, line.number);
        }
        if (isProgramsOwn(line)
                || (sieve != null && line.form != LineSplitter.Form.SIFTED && !sieve.mayMatter(line.text()))) {
            counter.skip(Skip.NOISE);
            return;
        }
        RawLine raw = new RawLine(
                line.text(),
                line.host,
                line.cluster,
                line.file,
                line.tag,
                line.exported ? line.head.pid() : 0,
                line.time == null ? line.offset : -1,
                line.time,
                line.nearTime,
                line.timezone,
                false);
        if (line.form == LineSplitter.Form.CHANGED) {
            lines.line(raw);
        } else {
            lines.verbatimLine(raw, line.head);
        }
    }

    @Override
    public boolean passAll() {
        return true;
    }

    @Override
    public void finish() {}

    /** What a job's program prints is its owner's, and so goes no further: not to the rules, and not to a topic. */
    private static boolean isProgramsOwn(SavedLine line) {
        LineHead head = line.head;
        return line.name.daemon() == Daemon.JOB
                && head.daemon() != Daemon.CLIENT
                && head.daemon() != Daemon.SLURMSTEPD
                && head.step() == null
                && !(head.ownTime() != null && (head.level() == Level.ERROR || head.level() == Level.FATAL))
                && !head.line().contains("/slurm_script: ")
                && line.shape() == null;
    }

    /** A date alone is not enough: what follows it may be in any form. */
    private static boolean hasFormOfLog(SavedLine line) {
        LineHead head = line.head;
        return head.beginsLogLine()
                || (line.rowTime != null && line.host != null)
                || (!head.isBare() && head.syslogTime() == null)
                || line.shape() != null;
    }

    private static boolean looksCutOff(SavedLine saved) {
        LineHead head = saved.head;
        String line = head.line();
        if (line.startsWith("*** JOB ", head.messageStart()) || line.startsWith("*** STEP ", head.messageStart())) {
            return saved.shape() == null;
        }
        // How systemctl and journalctl's pager mark a line that is wider than the screen.
        return head.host() != null && (line.endsWith(">") || line.endsWith("…")) && line.contains(" slurm");
    }
}

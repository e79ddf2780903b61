package io.slurmcoroner.input.files;

import io.slurmcoroner.input.files.ReadCounter.Warning;
import io.slurmcoroner.input.files.ReadCounts.Skip;
import io.slurmcoroner.input.parse.Daemon;
import io.slurmcoroner.input.parse.LineHead;
import io.slurmcoroner.input.parse.Sieve;

/**
 * Slurm escapes nothing, so a newline in a job's name or a notification begins a line of the user's own. Where a
 * daemon's log has Slurm's time on its lines, one with no head or with a syslog header is such a line.
 */
final class HeadlessLines implements LineStage {
    private final boolean daemonsLog;
    private final ReadCounter counter;
    private final LineStage next;
    private boolean decided;
    private boolean writtenBySlurm;

    HeadlessLines(Daemon daemonOfFile, ReadCounter counter, LineStage next) {
        this.daemonsLog = daemonOfFile == Daemon.SLURMD || daemonOfFile == Daemon.SLURMCTLD;
        this.counter = counter;
        this.next = next;
    }

    @Override
    public void accept(SavedLine entry) {
        LineHead head = entry.head;
        if (daemonsLog && !decided && head.beginsLogLine()) {
            decided = true;
            writtenBySlurm = head.ownTime() != null && head.syslogTime() == null;
        }
        if (writtenBySlurm && (head.textStart() == 0 || head.syslogTime() != null)) {
            counter.skip(Skip.USER_TEXT);
            if (Sieve.mayMatter(entry.text()) && entry.shape() != null) {
                counter.warn(Warning.USER_TEXT, entry.number);
            }
        } else {
            next.accept(entry);
        }
    }

    @Override
    public boolean passAll() {
        return next.passAll();
    }

    @Override
    public void finish() {
        next.finish();
    }
}

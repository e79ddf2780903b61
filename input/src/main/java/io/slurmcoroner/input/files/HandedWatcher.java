package io.slurmcoroner.input.files;

import io.slurmcoroner.input.files.FileWorkers.Handover;
import io.slurmcoroner.input.snapshot.JobRow;

/** Tells a watcher on the calling thread what a worker finds. */
final class HandedWatcher implements JobWatcher {
    private final JobWatcher watcher;
    private final Handover handover;
    private boolean hadProgramLine;

    HandedWatcher(JobWatcher watcher, Handover handover) {
        this.watcher = watcher;
        this.handover = handover;
    }

    @Override
    public void holdsSought(String line) {
        handover.pass(() -> watcher.holdsSought(line));
    }

    @Override
    public void row(JobRow row) {
        handover.pass(() -> watcher.row(row));
    }

    @Override
    public void beginOutput(String file) {
        hadProgramLine = false;
        handover.pass(() -> watcher.beginOutput(file));
    }

    @Override
    public void programLine(String line) {
        hadProgramLine = true;
        handover.pass(() -> watcher.programLine(line));
    }

    @Override
    public void jobNamed(long job, boolean begins) {
        handover.pass(() -> watcher.jobNamed(job, begins));
    }

    /** Returns whether anything was found in the file. It waits for the watcher only if that depends on it. */
    boolean endOutput(boolean foundOtherwise) {
        if (hadProgramLine && !foundOtherwise) {
            return handover.ask(watcher::endOutput);
        }
        handover.pass(watcher::endOutput);
        return foundOtherwise;
    }
}

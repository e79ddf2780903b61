package io.slurmcoroner.input.files;

import io.slurmcoroner.input.envelope.RawLine;
import io.slurmcoroner.input.facts.ClusterFact;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.JobId;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Source;
import io.slurmcoroner.input.parse.Daemon;
import io.slurmcoroner.input.parse.LineHead;
import io.slurmcoroner.input.parse.LineParser;
import io.slurmcoroner.input.parse.LogName;
import io.slurmcoroner.input.parse.Parsed;
import io.slurmcoroner.input.parse.Sieve;
import io.slurmcoroner.input.parse.StepId;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Tells the lines that a job's program printed from Slurm's, which say whose they are. */
final class ProgramLines {
    private final LineParser parser;
    private final Instant now;
    private final JobWatcher watcher;
    private Daemon daemon = Daemon.UNKNOWN;
    private String lastOfDaemon = "";

    ProgramLines(LineParser parser, Instant now, JobWatcher watcher) {
        this.parser = parser;
        this.now = now;
        this.watcher = watcher;
    }

    void beginFile(String name) {
        daemon = LogName.of(name).daemon();
        lastOfDaemon = "";
        watcher.beginOutput(name);
    }

    void line(String text) {
        if (text.isBlank() || daemon == Daemon.SLURMCTLD) {
            return;
        }
        if (daemon == Daemon.SLURMD) {
            inNodesLog(text);
        } else if (daemon == Daemon.JOB || mayBeOfOutput(text)) {
            inOutput(text);
        }
    }

    /** A log's lines are none, as text or as a shipper's JSON, but slurmstepd may put its time on a cancel line. */
    private static boolean mayBeOfOutput(String text) {
        return !text.startsWith("{\"") && (!OutputFinder.beginsAsMostLogLines(text) || text.contains("*** "));
    }

    /** slurmstepd logs what a prolog printed, with all its line breaks. */
    private void inNodesLog(String text) {
        if (text.charAt(0) == '[' || OutputFinder.beginsAsMostLogLines(text)) {
            lastOfDaemon = text;
            return;
        }
        StepId step = LineHead.of(lastOfDaemon).step();
        if (step != null && !LineHead.of(text).beginsLogLine()) {
            watcher.programLine(text);
            watcher.jobNamed(step.job(), false);
        }
    }

    private void inOutput(String text) {
        Fact fact = Sieve.mayMatter(text) ? factIn(text) : null;
        JobId job = fact == null ? null : fact.message().job();
        if (job != null) {
            watcher.jobNamed(job.id(), fact != null && fact.is(Kind.CLIENT_JOB_SUBMITTED));
        }
        // What a job's shell says of a command, such as that it could not write, is both.
        boolean ofShell = text.contains("/slurm_script: line ");
        boolean ofSlurm = fact != null && (daemon != Daemon.JOB || fact.line().source() == Source.JOB_OUTPUT);
        if (ofShell || (!ofSlurm && (daemon == Daemon.JOB || !LineHead.of(text).beginsLogLine()))) {
            watcher.programLine(text);
        }
    }

    private @Nullable Fact factIn(String text) {
        Parsed parsed = parser.parse(RawLine.of(LineCleaner.clean(text).head().line()), now);
        ClusterFact line =
                parsed instanceof Parsed.Recognised whole ? whole.fact() : ((Parsed.Dropped) parsed).partial();
        return line == null ? null : line.fact();
    }
}

package io.slurmcoroner.input.files;

import io.slurmcoroner.input.parse.Daemon;
import io.slurmcoroner.input.parse.LogName;
import io.slurmcoroner.input.parse.ParseOptions;
import io.slurmcoroner.input.snapshot.JobRow;
import io.slurmcoroner.input.snapshot.Snapshot;
import io.slurmcoroner.input.snapshot.read.EventListener;
import io.slurmcoroner.input.snapshot.read.SavedOutput;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Looks for saved output of Slurm's commands in each file that is neither a daemon's log nor a job's output. */
public final class OutputFinder {
    private final ParseOptions parsing;
    private final Consumer<Snapshot> snapshots;
    private final Consumer<JobRow> jobs;
    private final EventListener events;
    private final Consumer<String> warnings;
    private @Nullable SavedOutput output;
    private boolean config;
    private boolean ofEvents;

    /** For a reader that has no use for accounting. */
    public OutputFinder(ParseOptions parsing, Consumer<Snapshot> snapshots, Consumer<String> warnings) {
        this(parsing, snapshots, row -> {}, EventListener.NONE, warnings);
    }

    public OutputFinder(
            ParseOptions parsing,
            Consumer<Snapshot> snapshots,
            Consumer<JobRow> jobs,
            EventListener events,
            Consumer<String> warnings) {
        this.events = events;
        this.jobs = jobs;
        this.parsing = parsing;
        this.snapshots = snapshots;
        this.warnings = warnings;
    }

    public void beginFile(String name) {
        config = name.endsWith(".conf");
        // A user can write to both, and must not be able to say that a node is out or back.
        output = LogName.of(name).daemon() != Daemon.UNKNOWN
                ? null
                : new SavedOutput(
                        parsing.defaultCluster(),
                        parsing.zoneOfHost(""),
                        snapshots,
                        jobs,
                        events,
                        warning -> warnings.accept(name + ": " + warning));
    }

    /** Returns whether the line is part of a job's row or record. */
    public boolean line(String text, long number) {
        ofEvents = false;
        if (output == null) {
            return false;
        }
        if (config) {
            output.configLine(text);
        } else if (!beginsAsMostLogLines(text) || output.awaitsRestOfRow()) {
            output.line(text, number);
            ofEvents = output.wasOfEvents();
            return output.wasOfJob();
        }
        return false;
    }

    /** Whether the last line was part of a table of events. */
    public boolean wasOfEvents() {
        return ofEvents;
    }

    /** Whether this file is searched at all. */
    public boolean isLooking() {
        return output != null;
    }

    /** A whole file of Slurm's JSON, in place of its lines. */
    public void json(InputStream text) throws IOException {
        if (output != null) {
            output.json(text);
        }
    }

    /** Returns whether the file held such output. */
    public boolean endFile() {
        return output != null && output.finish();
    }

    /** Spares the lines of a large syslog file a closer look. */
    static boolean beginsAsMostLogLines(String text) {
        if (text.length() < "2026-03-05T10:15:02,123456789+01:00 x".length()) {
            return false;
        }
        int at = text.charAt(0) == '[' ? 1 : 0;
        boolean iso = text.charAt(at + 4) == '-' && text.charAt(at + 10) == 'T' && text.charAt(at + 16) == ':';
        boolean syslog = text.charAt(at + 3) == ' ' && text.charAt(at + 9) == ':' && text.charAt(at + 12) == ':';
        // A row of sacct may begin with a time too, but with no fraction or zone, and then padding or a bar.
        return (iso && (at > 0 || " |".indexOf(text.charAt("2026-03-05T10:15:02".length())) < 0)) || syslog;
    }
}

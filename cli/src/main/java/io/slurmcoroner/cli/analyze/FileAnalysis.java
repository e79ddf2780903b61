package io.slurmcoroner.cli.analyze;

import io.slurmcoroner.cli.options.SettingsOptions;
import io.slurmcoroner.cli.settings.InputSettings;
import io.slurmcoroner.cli.settings.RuleSettings;
import io.slurmcoroner.cli.settings.Settings;
import io.slurmcoroner.engine.analysis.Analysis;
import io.slurmcoroner.engine.analysis.Findings;
import io.slurmcoroner.engine.explain.ErrorDigest;
import io.slurmcoroner.input.facts.ClusterFact;
import io.slurmcoroner.input.facts.Source;
import io.slurmcoroner.input.files.FactReader;
import io.slurmcoroner.input.files.JobWatcher;
import io.slurmcoroner.input.snapshot.JobOwner;
import io.slurmcoroner.input.snapshot.Snapshot;
import io.slurmcoroner.input.summary.InputSummary;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.views.text.SafeText;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads files and runs the rules on them, telling the operator what was read and what was left out. */
public final class FileAnalysis {
    /** What the rules found, and in what. */
    public record Result(Findings findings, InputSummary input, ErrorDigest errors, List<Snapshot> snapshots) {
        public List<JobOwner> queue() {
            return snapshots.stream()
                    .flatMap(snapshot -> snapshot.owners().stream())
                    .toList();
        }
    }

    private FileAnalysis() {}

    public static Result of(List<Path> paths, SettingsOptions options, PrintWriter err) {
        return of(paths, options.settings(), options.node(), err);
    }

    public static Result of(List<Path> paths, Settings settings, @Nullable String node, PrintWriter err) {
        return read(paths, settings, node, new Findings(), line -> {}, JobWatcher.NONE, err);
    }

    /** The same without kill records, which are most of the work. */
    public static Result ofIncidents(List<Path> paths, SettingsOptions options, PrintWriter err) {
        return read(paths, options.settings(), options.node(), new Findings(false), line -> {}, JobWatcher.NONE, err);
    }

    /** The same, showing every line that says something to a watcher, also those that the rules cannot use. */
    public static Result watching(
            List<Path> paths,
            SettingsOptions options,
            Findings findings,
            Consumer<ClusterFact> watcher,
            JobWatcher jobs,
            PrintWriter err) {
        return read(paths, options.settings(), options.node(), findings, watcher, jobs, err);
    }

    private static Result read(
            List<Path> paths,
            Settings settings,
            @Nullable String node,
            Findings findings,
            Consumer<ClusterFact> watcher,
            JobWatcher jobs,
            PrintWriter err) {
        Instant now = Instant.now();
        Consumer<String> warn = text -> err.println("warning: " + SafeText.of(text));
        Analysis analysis = new Analysis(RuleSettings.rules(settings), now, findings);
        ErrorDigest errors = new ErrorDigest(RuleSettings.rules(settings)
                .apply(settings.get(RuleSettings.CLUSTER))
                .catalogue());
        Consumer<ClusterFact> seen = line -> {
            if (line.fact().line().source() != Source.ACCOUNTING) {
                watcher.accept(line);
                errors.add(line.fact());
            }
        };
        InputSettings.FileOptions files = InputSettings.fileOptions(settings, node, paths, now);
        files.zone().text().filter(text -> files.zone().isContradicted()).ifPresent(warn);
        InputSummary input;
        List<Snapshot> snapshots = new ArrayList<>();
        try (BackgroundConsumer<ClusterFact> toRules = new BackgroundConsumer<>(analysis::accept)) {
            FactReader reader = new FactReader(
                            files.reading(), files.parsing(), seen.andThen(toRules::add), snapshots::add, warn)
                    .tellingOfLeftOut(seen)
                    .tellingOfJobs(jobs);
            input = reader.read(paths).readIn(files.zone());
            InputSettings.clusterWarning(settings, reader.namedClusters()).ifPresent(warn);
        }
        snapshots.forEach(analysis::accept);
        err.println("Read " + Text.count(input.lines(), "line") + " in " + Text.count(input.files(), "file") + ": "
                + input.controller().lines() + " known from the controller, "
                + input.nodes().lines() + " from nodes"
                + (snapshots.isEmpty() && input.events().lines() == 0 ? "." : ", and Slurm's own output.")
                + files.zone().shortText());
        analysis.finish().failures().forEach(warn);
        return new Result(findings, input, errors, snapshots);
    }
}

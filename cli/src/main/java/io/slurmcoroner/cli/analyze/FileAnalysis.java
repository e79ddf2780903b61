package io.slurmcoroner.cli.analyze;

import io.slurmcoroner.cli.options.ProgressBar;
import io.slurmcoroner.cli.options.SettingsOptions;
import io.slurmcoroner.cli.settings.InputSettings;
import io.slurmcoroner.cli.settings.RuleSettings;
import io.slurmcoroner.cli.settings.Settings;
import io.slurmcoroner.engine.analysis.Analysis;
import io.slurmcoroner.engine.analysis.Findings;
import io.slurmcoroner.engine.analysis.JobSurvey;
import io.slurmcoroner.engine.explain.ErrorDigest;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.input.facts.ClusterFact;
import io.slurmcoroner.input.facts.Source;
import io.slurmcoroner.input.files.FactReader;
import io.slurmcoroner.input.files.FirstPass;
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
import java.util.function.Function;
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
        return read(paths, settings, node, Question.ALL, true, err);
    }

    /** The same without kill records, which are most of the work. */
    public static Result ofIncidents(List<Path> paths, SettingsOptions options, PrintWriter err) {
        return of(paths, options, Question.INCIDENTS, err);
    }

    public static Result of(List<Path> paths, SettingsOptions options, Question question, PrintWriter err) {
        return read(paths, options.settings(), options.node(), question, true, err);
    }

    /** One pass gives the same answer, and takes longer. */
    static Result read(
            List<Path> paths,
            Settings settings,
            @Nullable String node,
            Question question,
            boolean twoPasses,
            PrintWriter err) {
        try (ProgressBar progress = ProgressBar.on(err)) {
            return read(paths, settings, node, question, twoPasses, progress);
        }
    }

    private static Result read(
            List<Path> paths,
            Settings settings,
            @Nullable String node,
            Question question,
            boolean twoPasses,
            ProgressBar progress) {
        Instant now = Instant.now();
        Consumer<String> warn = text -> progress.println("warning: " + SafeText.of(text));
        long bytes = progress.bytesIn(paths);
        progress.begin("Reading", bytes);
        Function<String, Rules> rules = RuleSettings.rules(settings);
        String cluster = settings.get(RuleSettings.CLUSTER);
        Findings findings = new Findings(question.someKills());
        Analysis analysis = new Analysis(rules, now, findings);
        JobSurvey survey = new JobSurvey(cluster, rules.apply(cluster), question.extent(), question.job());
        ErrorDigest errors = new ErrorDigest(rules.apply(cluster).catalogue());
        Consumer<ClusterFact> seen = line -> {
            if (line.fact().line().source() != Source.ACCOUNTING) {
                question.lines().accept(line);
                errors.add(line.fact());
            }
        };
        InputSettings.FileOptions files = InputSettings.fileOptions(settings, node, paths, now);
        files.zone().text().filter(text -> files.zone().isContradicted()).ifPresent(warn);
        List<Snapshot> snapshots = new ArrayList<>();
        FactReader reader = new FactReader(
                        files.reading().withProgress(progress),
                        files.parsing(),
                        seen.andThen(line -> analysis.accept(line, survey)),
                        snapshots::add,
                        warn)
                .tellingOfLeftOut(seen)
                .tellingOfJobs(question.watcher())
                .inTwoPasses(twoPasses ? survey : FirstPass.ONLY);
        InputSummary input = reader.read(paths).readIn(files.zone());
        InputSettings.clusterWarning(settings, reader.namedClusters()).ifPresent(warn);
        snapshots.forEach(snapshot -> analysis.accept(snapshot, survey));
        progress.println("Read " + Text.count(input.lines(), "line") + " in " + Text.count(input.files(), "file") + ": "
                + input.controller().lines() + " known from the controller, "
                + input.nodes().lines() + " from nodes"
                + (snapshots.isEmpty() && input.events().lines() == 0 ? "." : ", and Slurm's own output.")
                + files.zone().shortText());
        progress.begin("Reading the jobs that matter", bytes);
        reader.readWaiting(analysis.groupsNeeded(survey, question.furtherJobs().get()), seen.andThen(analysis::accept));
        progress.begin("Working out the incidents", 0);
        analysis.finish().failures().forEach(warn);
        return new Result(findings, input, errors, snapshots);
    }
}

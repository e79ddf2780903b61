package io.slurmcoroner.cli.analyze;

import io.slurmcoroner.cli.options.ColourOption;
import io.slurmcoroner.cli.options.DisplayZoneOption;
import io.slurmcoroner.cli.options.FilterOptions;
import io.slurmcoroner.cli.options.LogOptions;
import io.slurmcoroner.cli.options.SettingsOptions;
import io.slurmcoroner.cli.options.TimeoutOptions;
import io.slurmcoroner.cli.settings.RuleSettings;
import io.slurmcoroner.cli.settings.Settings;
import io.slurmcoroner.cli.settings.ViewSettings;
import io.slurmcoroner.engine.why.CompletingJobs;
import io.slurmcoroner.engine.why.FewJobs;
import io.slurmcoroner.engine.why.JobAnswer;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.views.model.Coverage;
import io.slurmcoroner.views.model.FileSource;
import io.slurmcoroner.views.model.JobLookup;
import io.slurmcoroner.views.model.ReadModel;
import io.slurmcoroner.views.model.RecordFilter;
import io.slurmcoroner.views.model.RecordSource;
import io.slurmcoroner.views.model.TimeRange;
import io.slurmcoroner.views.model.UnlistedVictims;
import io.slurmcoroner.views.terminal.ErrorText;
import io.slurmcoroner.views.terminal.IncidentText;
import io.slurmcoroner.views.terminal.TerminalLayout;
import io.slurmcoroner.views.text.Times;
import io.slurmcoroner.views.web.SavedView;
import io.slurmcoroner.views.why.WhyText;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code coroner analyze}. */
@Command(name = "analyze", description = "Prints the incidents in log files, with no Kafka.")
public final class AnalyzeCommand implements Callable<Integer> {
    enum AnalyzeFormat {
        TEXT,
        JSON,
        HTML
    }

    @Spec
    CommandSpec spec;

    @Mixin
    SettingsOptions options;

    @Mixin
    LogOptions logOptions;

    @Mixin
    TimeoutOptions timeoutOptions;

    @Mixin
    FilterOptions filters;

    @Mixin
    DisplayZoneOption zoneOption;

    @Mixin
    ColourOption colour;

    @Parameters(arity = "1..*", paramLabel = "PATH", description = "Log files, folders, or - for standard input.")
    List<Path> paths;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "text, json with one record a line, or html: the report (default: text).")
    AnalyzeFormat format = AnalyzeFormat.TEXT;

    @Option(names = "--kills", description = "Print kill records, clean kills too, in place of incidents.")
    boolean kills;

    @Override
    public Integer call() {
        PrintWriter out = spec.commandLine().getOut();
        Settings settings = options.settings();
        RecordFilter filter = filters.filter(settings, null, kills);
        PrintWriter err = spec.commandLine().getErr();
        FewJobs jobs = new FewJobs(settings.get(RuleSettings.CLUSTER), RuleSettings.rules(settings));
        FileAnalysis.Result files = kills || format == AnalyzeFormat.HTML
                ? FileAnalysis.of(paths, options, err)
                : format == AnalyzeFormat.TEXT
                        ? FileAnalysis.of(paths, options, Question.incidentsOr(jobs), err)
                        : FileAnalysis.ofIncidents(paths, options, err);
        switch (format) {
            case JSON -> {
                Stream<String> records = kills
                        ? files.findings().kills().stream()
                                .filter(filter::matches)
                                .map(Codec.KILLS::toJson)
                        : files.findings().incidents().stream()
                                .filter(filter::matches)
                                .map(Codec.INCIDENTS::toJson);
                records.forEach(record -> out.append(record).append('\n'));
                if (!filter.period().equals(TimeRange.ALWAYS)
                        || unlisted(files, filter).isPresent()) {
                    new TerminalLayout(err, false).gaps(coverage(files, filter, ViewSettings.times(settings)));
                }
            }
            case HTML -> printPage(files, filter, settings, out);
            case TEXT -> printText(files, jobs, filter, settings, new TerminalLayout(out, colour.enabled()));
        }
        return 0;
    }

    private Coverage coverage(FileAnalysis.Result files, RecordFilter filter, Times times) {
        Coverage coverage =
                new FileSource(files.input()).coverage(Map.of(), times).of(filter.period(), times);
        return unlisted(files, filter).map(coverage::andFirst).orElse(coverage);
    }

    private Optional<Coverage.Gap> unlisted(FileAnalysis.Result files, RecordFilter filter) {
        return kills
                ? Optional.empty()
                : UnlistedVictims.gap(filter, files.findings().incidents());
    }

    private static void printPage(FileAnalysis.Result files, RecordFilter filter, Settings settings, PrintWriter out) {
        RecordSource source = new FileSource(files.input(), files.errors()).withFleetsIn(files.snapshots());
        ReadModel model = new ReadModel(
                        filter.equals(RecordFilter.NONE) ? source : source.filtered(), ViewSettings.times(settings))
                .with(
                        files.findings().incidents().stream()
                                .filter(filter::matches)
                                .toList(),
                        files.findings().kills().stream()
                                .filter(filter::matches)
                                .toList());
        SavedView.write(
                model.withJobs(
                        JobLookup.of(files.findings().kills(), files.findings().refusals())),
                filter.period(),
                Instant.now(),
                out);
    }

    private void printText(
            FileAnalysis.Result files, FewJobs jobs, RecordFilter filter, Settings settings, TerminalLayout layout) {
        Times times = ViewSettings.times(settings);
        IncidentText text = new IncidentText(layout, times);
        Coverage coverage = coverage(files, filter, times);
        if (kills) {
            files.findings().kills().stream().filter(filter::matches).forEach(text::print);
        } else {
            List<Incident> all = files.findings().incidents();
            List<Incident> shown = all.stream().filter(filter::matches).toList();
            text.printAll(shown);
            if (filter.equals(RecordFilter.NONE)) {
                List<JobAnswer> answers = all.isEmpty() ? jobs.answers(Instant.now(), times::full) : List.of();
                answers.forEach(answer -> WhyText.printAmongOthers(answer, layout, times));
                ErrorText.print(files.errors(), all, answers, layout, times);
                CompletingJobs.byNode(files.queue()).ifPresent(layout::line);
            }
            text.printTally(
                    shown,
                    all.size() - shown.size(),
                    coverage.hasSeriousGap() || unlisted(files, filter).isPresent());
        }
        layout.coverage(coverage);
    }
}

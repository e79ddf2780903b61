package io.slurmcoroner.cli.records;

import io.slurmcoroner.cli.analyze.FileAnalysis;
import io.slurmcoroner.cli.analyze.Question;
import io.slurmcoroner.cli.options.DisplayZoneOption;
import io.slurmcoroner.cli.options.KafkaOptions;
import io.slurmcoroner.cli.options.LogOptions;
import io.slurmcoroner.cli.options.SettingsOptions;
import io.slurmcoroner.cli.options.TimeoutOptions;
import io.slurmcoroner.cli.settings.Settings;
import io.slurmcoroner.cli.settings.ViewSettings;
import io.slurmcoroner.connectors.lookup.LookupTerms;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.views.model.FileSource;
import io.slurmcoroner.views.model.JobLookup;
import io.slurmcoroner.views.model.ReadModel;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command that reads files when it is given paths, and otherwise the topics. */
public abstract class RecordsCommand implements Callable<Integer> {
    /** For the help of the paths. */
    protected static final String PATHS = "Log files or folders; - is standard input. With none, it reads Kafka.";

    /** For a command that prints either. */
    public enum TextOrJson {
        TEXT,
        JSON
    }

    @Spec
    protected CommandSpec spec;

    @Mixin
    protected SettingsOptions options;

    @Mixin
    LogOptions logOptions;

    @Mixin
    TimeoutOptions timeoutOptions;

    @Mixin
    KafkaOptions kafkaOptions;

    @Mixin
    DisplayZoneOption zoneOption;

    protected PrintWriter out() {
        return spec.commandLine().getOut();
    }

    protected PrintWriter err() {
        return spec.commandLine().getErr();
    }

    /**
     * Reads the files, or with no path the topics.
     *
     * @param withKills whether kill records are needed, which far outnumber incidents
     */
    protected ReadModel read(List<Path> paths, boolean withKills) {
        Settings settings = options.settings();
        if (!paths.isEmpty()) {
            FileAnalysis.Result result = FileAnalysis.of(paths, options, withKills ? Question.ALL : question(), err());
            return modelOf(result, settings)
                    .with(result.findings().incidents(), result.findings().kills());
        }
        return TopicRecords.of(settings, err()).reached().readAll(withKills);
    }

    /** Reads the files' incidents, or with no path only those that the topics list under one of the {@link LookupTerms}. */
    protected ReadModel read(List<Path> paths, String term) {
        return paths.isEmpty()
                ? TopicRecords.of(options.settings(), err()).reached().readOnly(term)
                : read(paths, false);
    }

    /** What it needs of files, where that is not every kill record. */
    protected Question question() {
        return Question.INCIDENTS;
    }

    /** For a command that has no filter on nodes, whose answer would otherwise pass for that of one node. */
    protected void refuseNodeWithout(List<Path> paths) {
        if (paths.isEmpty() && options.node() != null) {
            throw Failure.usage(
                    "--node says which node the given files are from, and there are none; for one node, use `coroner node NAME`");
        }
    }

    /** An empty model for these files. */
    protected static ReadModel modelOf(FileAnalysis.Result files, Settings settings) {
        return new ReadModel(
                        new FileSource(files.input(), files.errors()).withFleetsIn(files.snapshots()),
                        ViewSettings.times(settings))
                .withJobs(
                        JobLookup.of(files.findings().kills(), files.findings().refusals()));
    }
}

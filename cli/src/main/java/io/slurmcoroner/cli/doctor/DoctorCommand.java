package io.slurmcoroner.cli.doctor;

import io.slurmcoroner.cli.options.KafkaOptions;
import io.slurmcoroner.cli.options.ProgressBar;
import io.slurmcoroner.cli.options.SettingsOptions;
import io.slurmcoroner.cli.settings.Credentials;
import io.slurmcoroner.cli.settings.InputSettings;
import io.slurmcoroner.cli.settings.KafkaSettings;
import io.slurmcoroner.cli.settings.RuleSettings;
import io.slurmcoroner.cli.settings.Settings;
import io.slurmcoroner.connectors.doctor.Checkup;
import io.slurmcoroner.connectors.doctor.Doctor;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.views.text.Notices;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code coroner doctor}: whether the input would show an incident. */
@Command(
        name = "doctor",
        description =
                "Checks the log topic, or files, for whatever would hide an incident. Exits 1 if something would.")
public final class DoctorCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Mixin
    SettingsOptions shared;

    @Option(names = "--node", paramLabel = "NAME", description = "The node that the given files are from.")
    @Nullable
    String node;

    @Option(names = "--cluster", paramLabel = "NAME", description = "The cluster of lines that name none.")
    @Nullable
    String cluster;

    @Option(
            names = "--timezone",
            paramLabel = "ZONE",
            description = "The zone of the logs (default: what the files state, else this machine's).")
    @Nullable
    String timezone;

    @Mixin
    KafkaOptions kafkaOptions;

    @Parameters(
            arity = "0..*",
            paramLabel = "PATH",
            description = "Log files, exports, archives or folders to check in place of the topic.")
    List<Path> paths = new ArrayList<>();

    @Option(
            names = "--sample",
            paramLabel = "N",
            description = "The newest records to read of each partition (default: 50000).")
    int records = 50_000;

    @Option(names = "--hosts", description = "Also list each host's lines, log level and time offsets.")
    boolean hosts;

    @Override
    public Integer call() {
        if (records < 1) {
            throw Failure.usage("--sample takes a number of records above zero");
        }
        if (paths.isEmpty() && !shared.settings().isGiven(RuleSettings.CLUSTER, "")) {
            // The service gives this name to the lines that name none.
            shared.override(
                    RuleSettings.CLUSTER.key(),
                    Credentials.localCluster(shared.settings()).orElse(null));
        }
        Settings settings = shared.settings();
        InputSettings.FileOptions files = InputSettings.fileOptions(settings, node, paths, Instant.now());
        Checkup checkup = paths.isEmpty()
                ? new Doctor(files.reading(), files.parsing(), RuleSettings.rules(settings))
                        .checkTopics(KafkaSettings.kafka(settings), records)
                : checkFiles(files, settings);
        DoctorText.print(checkup, hosts, spec.commandLine().getOut());
        return checkup.problems() == 0 ? 0 : 1;
    }

    private Checkup checkFiles(InputSettings.FileOptions files, Settings settings) {
        PrintWriter err = spec.commandLine().getErr();
        try (ProgressBar progress = ProgressBar.on(err)) {
            progress.begin("Reading", progress.bytesIn(paths));
            return new Doctor(files.reading().withProgress(progress), files.parsing(), RuleSettings.rules(settings))
                    .checkFiles(paths, files.zone(), warning -> progress.above(() -> Notices.print(err, warning)));
        }
    }
}

package io.slurmcoroner.cli.run;

import static java.util.Objects.requireNonNullElse;

import io.slurmcoroner.cli.settings.Credentials;
import io.slurmcoroner.cli.settings.PollSettings;
import io.slurmcoroner.cli.settings.RuleSettings;
import io.slurmcoroner.cli.settings.ServiceSettings;
import io.slurmcoroner.cli.settings.Settings;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.kafka.TopicReader;
import io.slurmcoroner.connectors.poll.ControllerConfig;
import io.slurmcoroner.connectors.ship.Follower;
import io.slurmcoroner.connectors.ship.ThisMachine;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.Codec;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The cluster that this machine controls, as {@code run --local} finds it.
 *
 * @param logs what is followed
 */
record LocalCluster(@Nullable String nameInSlurm, List<Path> logs, boolean hasAccounting) {
    static LocalCluster find(Settings settings) {
        ControllerConfig controller = ControllerConfig.ask(PollSettings.options(settings));
        if (!controller.runsOn(ThisMachine.name())) {
            throw Failure.usage(
                    "--local runs on Slurm's controller, which is " + String.join(" or ", controller.hosts())
                            + "; elsewhere, use `coroner run` and ship the logs to it");
        }
        List<Path> logs = Stream.concat(
                        Stream.ofNullable(controller.log()), settings.get(ServiceSettings.FOLLOW).stream())
                .distinct()
                .toList();
        if (logs.isEmpty()) {
            throw Failure.usage(
                    "slurmctld logs to no file; set SlurmctldLogFile in slurm.conf, or name the file that syslog writes in the setting follow");
        }
        for (Path log : logs) {
            // A folder that may not be entered hides whether the file is there.
            if (!Files.isReadable(log) && !Files.notExists(log)) {
                throw Failure.usage(
                        "cannot read " + log + "; run as SlurmUser or root, or with `systemctl start coroner`");
            }
        }
        Follower.check(logs);
        return new LocalCluster(controller.cluster(), logs, controller.hasAccounting());
    }

    /**
     * A new name would open every outage a second time, so what the service has used before goes before Slurm's.
     *
     * @param hasRun whether this data folder holds the state of an earlier start
     */
    String name(Settings settings, Kafka kafka, boolean hasRun) {
        String name = settings.isGiven(RuleSettings.CLUSTER, "")
                ? settings.get(RuleSettings.CLUSTER)
                : Credentials.localCluster(settings)
                        .or(() -> hasRun ? onlyPublishedName(kafka) : Optional.empty())
                        .orElse(requireNonNullElse(nameInSlurm, settings.get(RuleSettings.CLUSTER)));
        Credentials.keepLocalCluster(settings, name);
        return name;
    }

    private Optional<String> onlyPublishedName(Kafka kafka) {
        Set<String> names = new TreeSet<>();
        kafka.reach();
        if (kafka.has(kafka.topics().incidents())) {
            try (TopicReader reader = new TopicReader(kafka, kafka.topics().incidents())) {
                reader.readToEnd(TopicReader.decoding(
                        Codec.INCIDENTS, incident -> names.add(incident.getCluster()), skipped -> {}));
            }
        }
        if (names.size() > 1 && (nameInSlurm == null || !names.contains(nameInSlurm))) {
            throw Failure.usage(
                    "the stored incidents are of several clusters (" + Text.shorten(String.join(", ", names), 200)
                            + "); say which one this machine controls, with the setting cluster");
        }
        return names.size() == 1 ? names.stream().findFirst() : Optional.empty();
    }
}

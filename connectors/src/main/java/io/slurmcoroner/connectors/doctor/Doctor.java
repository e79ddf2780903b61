package io.slurmcoroner.connectors.doctor;

import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.input.files.LogFiles;
import io.slurmcoroner.input.files.LogReader;
import io.slurmcoroner.input.files.ReadCounts;
import io.slurmcoroner.input.files.ReadOptions;
import io.slurmcoroner.input.parse.ParseOptions;
import io.slurmcoroner.input.summary.LogZone;
import io.slurmcoroner.input.text.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Checks the log topic, or files, for whatever would hide an incident. */
public final class Doctor {
    private final ReadOptions reading;
    private final ParseOptions parsing;
    private final Function<String, Rules> rules;

    public Doctor(ReadOptions reading, ParseOptions parsing, Function<String, Rules> rules) {
        this.reading = reading;
        this.parsing = parsing;
        this.rules = rules;
    }

    public Checkup checkTopics(Kafka kafka, int recordsPerPartition) {
        LogSample sample = new LogSample(reading.fields(), parsing, reading.now());
        List<String> topics = TopicSampler.read(kafka, recordsPerPartition, sample);
        return check(sample, "the newest records of " + String.join(", ", topics), true);
    }

    public Checkup checkFiles(List<Path> paths, LogZone zone, Consumer<String> warnings) {
        LogSample sample = new LogSample(reading.fields(), parsing, reading.now());
        sample.zone = zone;
        LogReader reader = new LogReader(reading);
        int files = 0;
        for (Path file : LogFiles.expand(paths, sample.unreadFiles::add)) {
            ReadCounts counts = reader.read(file, sample);
            counts.warnings().forEach(warnings);
            sample.unreadFiles.addAll(counts.unread());
            files += counts.files();
        }
        return check(sample, Text.count(files, "file"), false);
    }

    private Checkup check(LogSample sample, String source, boolean ofTopic) {
        List<CheckResult> results = new ArrayList<>(InputChecks.of(sample, reading.now()));
        List<Checkup.HostFigures> hosts = new ArrayList<>();
        for (ClusterSample cluster : sample.clusters.values()) {
            if (cluster.controllerLines + cluster.nodeLines > 0) {
                List<CheckResult> clocks = ClockChecks.of(cluster, rules.apply(cluster.name), sample.zone);
                boolean agree = clocks.stream().noneMatch(result -> result.grade() == CheckResult.Grade.PROBLEM);
                Stream.concat(CoverageChecks.of(cluster, rules.apply(cluster.name), agree).stream(), clocks.stream())
                        .forEach(result -> results.add(result.inCluster(cluster.name)));
            }
            cluster.controller
                    .results(cluster, rules.apply(cluster.name).catalogue())
                    .forEach(result -> results.add(result.inCluster(cluster.name)));
            cluster.reasons
                    .unclassified(rules.apply(cluster.name))
                    .ifPresent(result -> results.add(result.inCluster(cluster.name)));
            if (ofTopic && (cluster.polls.polled() || cluster.controllerLines + cluster.nodeLines > 0)) {
                results.add(cluster.polls.freshness(reading.now()).inCluster(cluster.name));
            }
            cluster.polls
                    .contradictions(rules.apply(cluster.name).timeouts())
                    .forEach(result -> results.add(result.inCluster(cluster.name)));
            Map<String, Long> againstController = ClockChecks.againstController(cluster);
            for (HostSample host : cluster.hosts.values()) {
                hosts.add(new Checkup.HostFigures(
                        cluster.name,
                        host.name,
                        host.lines,
                        host.stepLines,
                        host.detail.name().toLowerCase(Locale.ROOT),
                        host.againstShipper.known() ? host.againstShipper.millis() : null,
                        host.againstKafka.known() ? host.againstKafka.millis() : null,
                        againstController.get(host.name)));
            }
        }
        results.sort(Comparator.comparing(CheckResult::grade));
        return new Checkup(sample.lines, source, List.copyOf(results), List.copyOf(hosts));
    }
}

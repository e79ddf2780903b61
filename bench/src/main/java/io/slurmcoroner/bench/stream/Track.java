package io.slurmcoroner.bench.stream;

import io.slurmcoroner.bench.baseline.Textbook;
import io.slurmcoroner.bench.process.Brokers;
import io.slurmcoroner.bench.process.ChildProcess;
import io.slurmcoroner.bench.process.Launch;
import io.slurmcoroner.bench.process.Observer;
import io.slurmcoroner.bench.process.ProductSettings;
import io.slurmcoroner.bench.process.Scratch;
import io.slurmcoroner.bench.process.Wait;
import io.slurmcoroner.bench.workload.Filebeat;
import io.slurmcoroner.bench.workload.Planted;
import io.slurmcoroner.bench.workload.Workload;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.kafka.TopicReader;
import io.slurmcoroner.connectors.kafka.TopicSetup;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.schemas.Codec;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One broker in a process of its own, on which contenders run one at a time, each in a fresh JVM with fresh topics. */
public final class Track implements AutoCloseable {
    private final Scratch scratch;
    private final Map<String, String> moreSettings;
    private final Kafka kafka;
    private final ChildProcess broker;
    private final Observer observer;
    private List<Planted> planted = List.of();
    private long lines;
    private int runs;

    /** One contender's way through the loaded lines, and how many of the planted incidents it found. */
    public record Lap(long lines, double seconds, double cpuSeconds, int found) {
        public double linesPerSecond() {
            return lines / seconds;
        }
    }

    public Track(Scratch scratch, Map<String, String> moreSettings) {
        this.scratch = scratch;
        this.moreSettings = moreSettings;
        Brokers brokers = new Brokers(1, scratch);
        kafka = brokers.kafka();
        // The optimising compiler would take the second core from the first contenders.
        broker = new ChildProcess(brokers.command(0, "-XX:TieredStopAtLevel=1 -Xmx512m"), scratch.fresh("broker.log"));
        observer = new Observer(kafka);
        Wait.until("the broker", () -> {
            broker.requireAlive();
            return observer.seesBrokers(1);
        });
    }

    public Kafka kafka() {
        return kafka;
    }

    /** Leaves an empty log topic. It has one partition, in time order, which the textbook's windows need. */
    public void empty() {
        observer.deleteTopics(topic -> true);
        TopicSetup.ensure(kafka, List.of(TopicSetup.logs(kafka.topics(), 1)));
    }

    public void load(Workload workload) {
        empty();
        planted = workload.planted();
        lines = Filebeat.load(workload, kafka);
    }

    /** Fails if the product misses an incident. */
    public Lap time(Contender contender, String javaOptions) throws IOException {
        Path result = scratch.fresh(contender.label() + ".out");
        ProcessBuilder command = Launch.likeRun(javaOptions, ContenderMain.class, contender, prepare(), lines)
                .redirectOutput(Redirect.to(result.toFile()));
        try (ChildProcess child = new ChildProcess(command, scratch.fresh(contender.label() + ".log"))) {
            child.finish();
        }
        // The JVM may have printed before it.
        List<String> printed = Files.readAllLines(result);
        String[] figures = printed.get(printed.size() - 1).split(" ", -1);
        return new Lap(lines, Double.parseDouble(figures[0]), Double.parseDouble(figures[1]), found(contender));
    }

    /** Starts a contender that runs until it is stopped. The product is then {@code coroner run} itself. */
    public ChildProcess serve(Contender contender, String javaOptions) {
        ChildProcess child = new ChildProcess(
                contender == Contender.PRODUCT
                        ? Launch.coroner(javaOptions, "run", "--config", prepare())
                        : Launch.likeRun(javaOptions, ContenderMain.class, contender, prepare()),
                scratch.fresh(contender.label() + ".log"));
        child.awaitSaying(ContenderMain.RUNNING);
        return child;
    }

    /** Whether the last contender has committed all its input. */
    public boolean isConsumed() {
        return observer.hasCommittedAll(application());
    }

    public boolean hasReadEverything(String application) {
        return observer.hasReadEverything(application);
    }

    private Path prepare() {
        runs++;
        observer.deleteTopics(topic -> !topic.equals(kafka.topics().logs()));
        TopicSetup.ensure(kafka, TopicSetup.service(kafka.topics(), 1));
        Map<String, String> settings = ProductSettings.of(kafka, application(), scratch.fresh("data"));
        settings.putAll(moreSettings);
        return scratch.write("coroner", settings);
    }

    private String application() {
        return "contender-" + runs;
    }

    private int found(Contender contender) {
        if (contender == Contender.PRODUCT) {
            Planted.requireAll(planted, TopicReader.latest(kafka, kafka.topics().incidents(), Codec.INCIDENTS, why -> {
                throw Failure.of(why);
            }));
            return planted.size();
        }
        Set<Planted> found = new HashSet<>();
        try (TopicReader reader = new TopicReader(kafka, kafka.topics().incidentsJson())) {
            reader.readToEnd(record -> found.add(Textbook.planted(record.value())));
        }
        return (int) planted.stream().filter(found::contains).count();
    }

    @Override
    public void close() {
        observer.close();
        broker.close();
    }
}

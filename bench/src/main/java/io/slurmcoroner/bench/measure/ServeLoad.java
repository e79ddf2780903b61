package io.slurmcoroner.bench.measure;

import io.slurmcoroner.bench.process.ChildProcess;
import io.slurmcoroner.bench.process.Launch;
import io.slurmcoroner.bench.process.Scratch;
import io.slurmcoroner.bench.process.ViewClient;
import io.slurmcoroner.bench.process.Wait;
import io.slurmcoroner.bench.stream.Track;
import io.slurmcoroner.bench.workload.PastIncidents;
import io.slurmcoroner.connectors.broker.EmbeddedBroker;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.kafka.TopicSetup;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.Incident;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The real {@code coroner serve} on a short past and on a long one, and beside clients that stop reading. */
final class ServeLoad {
    private static final int NODES = 10_000;
    private static final int FEW = 1_000;
    private static final int MANY = 100_000;
    private static final int STALLED = 16;

    /** More bytes of events than the sockets of a stalled client can hold. */
    private static final int BURST = 20_000;

    private static final String FIRST_SCREEN = "first screen, ms";
    private static final String BESIDE_STALLED = "first screen beside stalled, ms";
    private static final String EVENT = "event beside stalled, ms";
    private static final String PEAK = "peak resident MB";

    private final Figures figures = new Figures(
            "serve: %,d and %,d incidents on %,d nodes, %d of them open; %d clients stall",
            FEW, MANY, NODES, PastIncidents.OPEN, STALLED);
    private final PastIncidents past = new PastIncidents(NODES);
    private final Kafka kafka;
    private final Scratch scratch;

    private ServeLoad(Kafka kafka, Scratch scratch) {
        this.kafka = kafka;
        this.scratch = scratch;
    }

    static Figures take(Options options, Scratch scratch) throws IOException {
        try (Track track = new Track(scratch, Map.of())) {
            ServeLoad load = new ServeLoad(track.kafka(), scratch);
            for (int repeat = 0; repeat < options.repeats(1); repeat++) {
                for (int count : List.of(FEW, MANY)) {
                    track.empty();
                    load.measure(count, options.recording("serve"));
                }
            }
            return load.concluded();
        }
    }

    private Figures concluded() {
        figures.atMost(row(MANY, PEAK), figures.median(row(MANY, PEAK)), 1024);
        figures.atMost(
                "first screen, many to few", figures.ratio(row(MANY, FIRST_SCREEN), row(FEW, FIRST_SCREEN)), 1.5);
        figures.atMost(row(MANY, EVENT), figures.median(row(MANY, EVENT)), 1000);
        return figures;
    }

    private static String row(int count, String what) {
        return String.format(Locale.ROOT, "%,7d: %s", count, what);
    }

    private void measure(int count, String javaOptions) throws IOException {
        TopicSetup.ensure(kafka, TopicSetup.service(kafka.topics(), 1));
        int port = EmbeddedBroker.freePort(0);
        ProcessBuilder command = Launch.coroner(
                javaOptions, "serve", "--bootstrap-server", kafka.bootstrapServers(), "--listen", "127.0.0.1:" + port);
        try (KafkaProducer<byte[], byte[]> producer = kafka.producer(Map.of("batch.size", 256 << 10))) {
            IntStream.range(0, count).forEach(i -> publish(producer, past.get(count - 1 - i)));
            producer.flush();
            Path log = scratch.fresh("serve.log");
            long began = System.nanoTime();
            try (ChildProcess serve = new ChildProcess(command, log);
                    ViewClient client = new ViewClient(port, tokenOf(serve, log))) {
                Wait.until("serve to read the topic", Duration.ofMillis(500), () -> {
                    serve.requireAlive();
                    return client.get("page/out").contains(past.get(0).getId());
                });
                figures.add(row(count, "start, s"), Wait.secondsSince(began));
                timeViews(count, client);
                timeBesideStalledClients(count, client, producer);
                if (!client.get("api/v1/incidents?limit=1").contains("\"total\":" + count + ",")) {
                    throw Failure.of("serve does not hold " + count + " incidents");
                }
                figures.add(row(count, PEAK), serve.peakMegabytes());
            }
        }
    }

    private static String tokenOf(ChildProcess serve, Path log) throws IOException {
        serve.awaitSaying("?token=");
        return Files.readString(log).replaceFirst("(?s).*\\?token=(\\S+).*", "$1");
    }

    private void timeViews(int count, ViewClient client) {
        figures.add(row(count, FIRST_SCREEN), median(100, () -> client.millisFor("", "page/out")));
        figures.add(row(count, "list, ms"), median(5, () -> client.millisFor("page/list?rows=25")));
        figures.add(row(count, "search, ms"), median(5, () -> client.millisFor("page/list?rows=25&q=n7919")));
        figures.add(row(count, "review of all, ms"), median(5, () -> client.millisFor("page/review")));
    }

    private void timeBesideStalledClients(int count, ViewClient client, KafkaProducer<byte[], byte[]> producer)
            throws IOException {
        for (int i = 0; i < STALLED; i++) {
            client.stall(i % 2 == 0 ? "api/v1/events" : "api/v1/incidents?limit=1000");
        }
        IntStream.range(0, BURST).forEach(i -> publish(producer, past.get(i % count)));
        // The first change waits behind the burst, and is not counted.
        millisToHear(client, producer, 0);
        figures.add(row(count, EVENT), millisToHear(client, producer, 1));
        figures.add(row(count, BESIDE_STALLED), median(20, () -> client.millisFor("", "page/out")));
    }

    private double millisToHear(ViewClient client, KafkaProducer<byte[], byte[]> producer, int age) {
        Incident change = past.get(age);
        change.setSummary("change " + age);
        try (Stream<String> events = client.events()) {
            long began = System.nanoTime();
            publish(producer, change);
            producer.flush();
            if (events.noneMatch(line -> line.contains(change.getSummary()))) {
                throw Failure.of("the event stream of a client that reads was closed");
            }
            return Wait.secondsSince(began) * 1000;
        }
    }

    private void publish(KafkaProducer<byte[], byte[]> producer, Incident incident) {
        var unused = producer.send(new ProducerRecord<>(
                kafka.topics().incidents(),
                incident.getId().getBytes(StandardCharsets.UTF_8),
                Codec.INCIDENTS.encode(incident)));
    }

    private static double median(int times, DoubleSupplier millis) {
        return Figures.percentile(
                DoubleStream.generate(millis).limit(times).boxed().toList(), 0.5);
    }
}

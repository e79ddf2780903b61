package io.slurmcoroner.cli.subscribe;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.slurmcoroner.cli.run.Service;
import io.slurmcoroner.cli.settings.Settings;
import io.slurmcoroner.cli.support.Child;
import io.slurmcoroner.cli.support.Coroner;
import io.slurmcoroner.cli.support.LiveDrain;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.kafka.TopicSetup;
import io.slurmcoroner.connectors.support.Programs;
import io.slurmcoroner.connectors.support.TestBroker;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is promised to other people's programs. */
@Tag("server")
class SubscribersTest {
    private static final Pattern NEEDED = Pattern.compile(
            ".*/(schemas/target/classes|(coroner-schemas|kafka-clients|avro|jackson|slf4j-api|lz4-java)-[^/]*\\.jar)");

    @TempDir
    Path folder;

    @Test
    void theExampleRunsOnTheSchemasAndKafkaClientsAlone() throws Exception {
        Kafka kafka = TestBroker.fresh();
        Path settings = TestBroker.settingsFile(kafka, folder, "partitions = 1");
        String classPath = Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getProperty("java.class.path"))
                .filter(NEEDED.asMatchPredicate())
                .collect(Collectors.joining(File.pathSeparator));
        ProcessBuilder example = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                classPath,
                Coroner.ROOT.resolve("connectors/subscriber/Subscriber.java").toString(),
                kafka.bootstrapServers(),
                kafka.topics().incidents());
        try (Service unused =
                        Service.start(kafka, Settings.load(settings, Map.of(), Map.of()), new SimpleMeterRegistry());
                Child subscriber = new Child(folder, example)) {
            LiveDrain.ship(folder, settings, "cn01");
            subscriber.eventually(
                    () -> assertThat(subscriber.output()).containsPattern("open unkillable_step: .*cn01.* \\[1 open]"));
        }
    }

    @Test
    void thePythonExampleFollowsBothJsonTopics() throws Exception {
        Path python = Programs.pythonWith("confluent_kafka");
        Kafka kafka = TestBroker.fresh();
        Path settings = TestBroker.settingsFile(kafka, folder, "partitions = 1", "timezone = UTC");
        Function<String, ProcessBuilder> example = topic -> new ProcessBuilder(
                python.toString(),
                Coroner.ROOT.resolve("connectors/subscriber/subscriber.py").toString(),
                kafka.bootstrapServers(),
                topic);

        try (Service unused =
                        Service.start(kafka, Settings.load(settings, Map.of(), Map.of()), new SimpleMeterRegistry());
                Child incidents = new Child(folder, example.apply(kafka.topics().incidentsJson()));
                Child kills = new Child(folder, example.apply(kafka.topics().killsJson()))) {
            Coroner.run("ship", "--config", settings, Coroner.ROOT.resolve("samples/extern-step"));
            Coroner.run("ship", "--config", settings, "--cluster=b", Coroner.ROOT.resolve("samples/stuck-batch"));

            incidents.eventually(() -> assertThat(incidents.output())
                    .containsPattern("open: cn01 drained: the extern step of job 617200")
                    .containsPattern("resolved: cn01 drained: the batch step of job 875000"));
            kills.eventually(() -> assertThat(kills.output()).containsPattern("resolved: .*875000"));
        }
    }

    @Test
    void thePythonExampleActsOnlyOnceItHasCaughtUpAndOnlyOnWhatIsActionable() throws Exception {
        Path python = Programs.pythonWith("confluent_kafka");
        Kafka kafka = TestBroker.fresh();
        String topic = kafka.topics().incidentsJson();
        TopicSetup.ensure(kafka, TopicSetup.service(kafka.topics(), 2));
        try (var producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", kafka.bootstrapServers()),
                new StringSerializer(),
                new StringSerializer())) {
            BiConsumer<String, String> publish = (id, state) -> {
                String json = "{\"summary\":\"%s\",\"status\":\"%s\",\"actionable\":%s}"
                        .formatted(id, state.equals("resolved") ? state : "open", state.equals("actionable"));
                var unused = producer.send(new ProducerRecord<>(topic, id, json));
                producer.flush();
            };
            publish.accept("over", "actionable");
            publish.accept("waiting", "actionable");
            publish.accept("unconfirmed", "open");
            publish.accept("over", "resolved");
            ProcessBuilder example = new ProcessBuilder(
                    python.toString(),
                    Coroner.ROOT.resolve("connectors/subscriber/subscriber.py").toString(),
                    kafka.bootstrapServers(),
                    topic);
            try (Child subscriber = new Child(folder, example)) {
                subscriber.eventually(() -> assertThat(subscriber.output()).contains("caught up"));
                publish.accept("waiting", "actionable");
                publish.accept("new", "actionable");

                subscriber.eventually(
                        () -> assertThat(subscriber.output().lines().filter(line -> line.startsWith("open")))
                                .hasSize(5));
                subscriber.eventually(
                        () -> assertThat(subscriber.output().lines().filter(line -> line.matches("(caught up|act:).*")))
                                .containsExactly("caught up [2 open]", "act: waiting", "act: new"));
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"incident, --cluster=lab", "kill, --kills"})
    void theSamplesRecordsValidateAndWrongOnesDoNot(String name, String option) throws IOException {
        Schema schema = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                .getSchema(
                        Files.readString(Coroner.ROOT.resolve("schemas/published/" + name + ".schema.json")),
                        InputFormat.JSON);
        List<String> records = Coroner.run("analyze", "--format=json", option, Coroner.ROOT.resolve("samples"))
                .out()
                .lines()
                .toList();

        assertThat(records).hasSizeGreaterThan(10).allSatisfy(record -> {
            assertThat(schema.validate(record, InputFormat.JSON)).isEmpty();
            String wrong = record.replace("\"status\":\"", "\"status\":\"un");
            assertThat(schema.validate(wrong, InputFormat.JSON)).isNotEmpty();
        });
    }
}

package io.slurmcoroner.bench.crash;

import com.fasterxml.jackson.databind.JsonNode;
import io.slurmcoroner.bench.baseline.Json;
import io.slurmcoroner.bench.process.ChildProcess;
import io.slurmcoroner.bench.process.Launch;
import io.slurmcoroner.bench.process.Scratch;
import io.slurmcoroner.bench.workload.Planted;
import io.slurmcoroner.connectors.kafka.TopicReader;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.Topics;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Holds the topics and the index against {@code analyze} of the same lines. */
final class Audit implements AutoCloseable {
    private final Deployment system;
    private final List<ByteBuffer> garbage;
    private final List<JsonNode> incidents;
    private final List<JsonNode> kills;
    private final Ledger incidentTopic = new Ledger("incident topic");
    private final Ledger killTopic = new Ledger("kill topic");
    private final List<ByteBuffer> deadLetters = new ArrayList<>();
    private final Map<TopicReader, Consumer<byte[]>> readers = new LinkedHashMap<>();

    Audit(Deployment system, Load load, Path logs, Scratch scratch) throws IOException {
        this.system = system;
        garbage = load.garbage();
        incidents = analyze(logs, "--kills=false", scratch);
        kills = analyze(logs, "--kills=true", scratch);
        Planted.requireAllInJson(load.planted(), incidents);
        load.broken().requireVictimsIn(incidents);
        Topics topics = system.kafka.topics();
        follow(
                topics.incidents(),
                value -> incidentTopic.add(Json.tree(Codec.INCIDENTS.toJson(Codec.INCIDENTS.decode(value)))));
        follow(topics.kills(), value -> killTopic.add(Json.tree(Codec.KILLS.toJson(Codec.KILLS.decode(value)))));
        follow(topics.deadLetters(), value -> deadLetters.add(ByteBuffer.wrap(value)));
    }

    private void follow(String topic, Consumer<byte[]> values) {
        readers.put(new TopicReader(system.kafka, topic), values);
    }

    private static List<JsonNode> analyze(Path logs, String what, Scratch scratch) throws IOException {
        Path output = scratch.fresh("analyze.json");
        ProcessBuilder command =
                Launch.coroner("-XX:TieredStopAtLevel=1", "analyze", "--timezone=UTC", "--format=json", what, logs);
        try (ChildProcess analyze =
                new ChildProcess(command.redirectOutput(output.toFile()), scratch.fresh("analyze.log"))) {
            analyze.finish();
        }
        return Files.readAllLines(output).stream().map(Json::tree).toList();
    }

    /** What is lost, doubled or wrong at this moment. */
    List<String> faults() {
        readers.forEach((reader, values) -> reader.readToEnd(record -> values.accept(record.value())));
        List<String> faults = new ArrayList<>(incidentTopic.faultsAgainst(incidents));
        faults.addAll(killTopic.faultsAgainst(kills));
        faults.addAll(ofIndex("slurm-incidents", incidents));
        faults.addAll(ofIndex("slurm-kills", kills));
        for (int at = 0; at < garbage.size(); at++) {
            int times = Collections.frequency(deadLetters, garbage.get(at));
            if (times != 1) {
                faults.add("dead letters: garbage record " + at + " is there " + times + " times");
            }
        }
        if (!garbage.containsAll(deadLetters)) {
            faults.add("dead letters: there are records that were not garbage");
        }
        return faults;
    }

    private List<String> ofIndex(String alias, List<JsonNode> expected) {
        Ledger ledger = new Ledger("index " + alias);
        system.index.records(alias).forEach(ledger::add);
        return ledger.faultsAgainst(expected);
    }

    String summary() {
        return "%d incidents in %d revisions with %d victims, %d kill records in %d revisions, %d dead letters"
                .formatted(
                        incidents.size(),
                        incidentTopic.revisions(),
                        incidents.stream()
                                .filter(each -> !each.path("kind").asText().equals("storm"))
                                .mapToInt(each -> each.path("victim_count").asInt())
                                .sum(),
                        kills.size(),
                        killTopic.revisions(),
                        garbage.size());
    }

    @Override
    public void close() {
        readers.keySet().forEach(TopicReader::close);
    }
}

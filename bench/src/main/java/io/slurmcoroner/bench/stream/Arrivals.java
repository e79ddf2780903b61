package io.slurmcoroner.bench.stream;

import com.fasterxml.jackson.databind.JsonNode;
import io.slurmcoroner.bench.baseline.Json;
import io.slurmcoroner.bench.process.Wait;
import io.slurmcoroner.bench.workload.Planted;
import io.slurmcoroner.connectors.kafka.TopicReader;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Status;
import io.slurmcoroner.schemas.Topics;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;

/** Reads a contender's committed output as it comes, and notes when each incident's last word was read. */
public final class Arrivals implements AutoCloseable {
    private final TopicReader reader;
    private final boolean ofProduct;
    private final Map<String, Planted> byResolvingLine = new ConcurrentHashMap<>();
    private final Map<Planted, Long> readAt = new HashMap<>();

    public Arrivals(Track track, Contender contender) {
        ofProduct = contender == Contender.PRODUCT;
        Topics topics = track.kafka().topics();
        reader = new TopicReader(track.kafka(), ofProduct ? topics.incidents() : topics.incidentsJson());
    }

    /** Tells it what a line stands for, since the pass-through writes lines and not incidents. Any thread may. */
    public void expect(String line, Planted incident) {
        byResolvingLine.put(line, incident);
    }

    /** Reads until every one is resolved. The test is asked between polls, and may throw. */
    public Map<Planted, Long> untilResolved(List<Planted> planted, BooleanSupplier allSent) {
        long[] lastNews = {System.nanoTime()};
        Wait.until("the planted incidents", Duration.ZERO, () -> {
            if (reader.poll(record -> note(record.value())) > 0 || !allSent.getAsBoolean()) {
                lastNews[0] = System.nanoTime();
                return false;
            }
            return readAt.keySet().containsAll(planted) || Wait.secondsSince(lastNews[0]) > 120;
        });
        long missed = planted.stream().filter(each -> !readAt.containsKey(each)).count();
        if (missed > 0) {
            throw Failure.of(missed + " of " + planted.size() + " planted incidents never came out resolved");
        }
        return readAt;
    }

    private void note(byte[] value) {
        long now = System.nanoTime();
        if (ofProduct) {
            Incident incident = Codec.INCIDENTS.decode(value);
            if (incident.getStatus() == Status.resolved) {
                readAt.put(Planted.of(incident), now);
            } else if (incident.getStatus() == Status.open) {
                readAt.remove(Planted.of(incident));
            }
        } else {
            JsonNode event = Json.tree(value);
            Planted incident = byResolvingLine.get(event.path("message").asText());
            if (incident != null) {
                readAt.put(incident, now);
            }
        }
    }

    @Override
    public void close() {
        reader.close();
    }
}

package io.slurmcoroner.bench.stream;

import io.slurmcoroner.bench.process.Wait;
import io.slurmcoroner.bench.workload.CancelledYear;
import io.slurmcoroner.bench.workload.Filebeat;
import io.slurmcoroner.bench.workload.LogLine;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.kafka.TopicReader;
import io.slurmcoroner.input.envelope.EnvelopeWriter;
import io.slurmcoroner.input.envelope.RawLine;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Status;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Sends hangs that happen now, each in a cluster of its own so that they form no storm, and reads what is published. */
public final class LiveHangs implements AutoCloseable {
    public static final String NODE = "live01";
    public static final long JOB = 77;

    private final Filebeat filebeat;
    private final TopicReader incidents;
    private final Map<String, Long> awaitedSince = new HashMap<>();
    private final Set<String> resolvedHangs = new HashSet<>();
    private final Map<Long, String> idsByJob = new HashMap<>();
    private int sent;
    private double worstSeconds;

    public LiveHangs(Kafka kafka) {
        filebeat = new Filebeat(kafka, Duration.ZERO);
        incidents = new TopicReader(kafka, kafka.topics().incidents());
    }

    /** The first is on {@link #NODE}, and of {@link #JOB}. */
    public void send() {
        String cluster = "live" + ++sent;
        String node = sent == 1 ? NODE : "other" + sent;
        for (LogLine line : CancelledYear.hang(System.currentTimeMillis() - 91_000, node, JOB - 1 + sent, 1001)) {
            RawLine raw = new RawLine(
                    line.text(), line.host(), cluster, null, null, 0, -1, null, null, ZoneOffset.UTC, false);
            filebeat.send(line.host(), EnvelopeWriter.write(raw), () -> {});
        }
        awaitedSince.put(cluster, System.nanoTime());
    }

    /** Waits briefly for more. A hang has arrived once its incident has both its job and its drain. */
    public void read() {
        incidents.poll(record -> {
            Incident incident = Codec.INCIDENTS.decode(record.value());
            boolean whole = incident.getKind() == IncidentKind.unkillable_step
                    && incident.getJob() != null
                    && incident.getOutage() != null;
            Long since = whole ? awaitedSince.remove(incident.getCluster()) : null;
            if (since != null) {
                worstSeconds = Math.max(worstSeconds, Wait.secondsSince(since));
            }
            if (whole) {
                idsByJob.put(incident.getJob().getId(), incident.getId());
            }
            if (whole && incident.getStatus() == Status.resolved) {
                resolvedHangs.add(incident.getId());
            } else {
                resolvedHangs.remove(incident.getId());
            }
        });
    }

    public String incidentOf(long job) {
        return Objects.requireNonNull(idsByJob.get(job));
    }

    public boolean allArrived() {
        return awaitedSince.isEmpty();
    }

    /** The longest that one took, since this was last asked. */
    public double takeWorstSeconds() {
        double worst = worstSeconds;
        worstSeconds = 0;
        return worst;
    }

    /** Of the history, since the live ones stay open. */
    public int resolvedHangs() {
        return resolvedHangs.size();
    }

    @Override
    public void close() {
        incidents.close();
        filebeat.close();
    }
}

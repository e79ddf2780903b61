package io.slurmcoroner.upgrade;

import static java.util.Objects.requireNonNullElse;

import io.slurmcoroner.engine.analysis.LocalStages;
import io.slurmcoroner.engine.correlate.Inheritance;
import io.slurmcoroner.engine.hop.HopBatches;
import io.slurmcoroner.engine.publish.Outbox;
import io.slurmcoroner.engine.rules.Ids;
import io.slurmcoroner.engine.state.ByteStore;
import io.slurmcoroner.engine.state.EncodedState;
import io.slurmcoroner.engine.state.State;
import io.slurmcoroner.input.notes.OperatorNote;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.KillRecord;
import io.slurmcoroner.schemas.RefusedCancel;
import io.slurmcoroner.schemas.Status;
import io.slurmcoroner.topology.metrics.ClusterCounts;
import io.slurmcoroner.topology.stream.CoronerTopology;
import io.slurmcoroner.topology.stream.TopicOutbox;
import io.slurmcoroner.topology.stream.TopologyOptions;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.avro.specific.SpecificRecordBase;
import org.jspecify.annotations.Nullable;

/**
 * Turns the stores of format 1 into today's, apart from Kafka. Both stages run on the old evidence until they have
 * nothing left to do, and only then is anything published: so no subscriber sees a story half told.
 */
final class Conversion implements Outbox {
    /** So many keys are evaluated between two saves, which bounds what is on the heap. */
    private static final int KEYS_AT_HAND = 200;

    private static final byte INCIDENT = 'i';
    private static final byte KILL = 'k';
    private static final byte REFUSAL = 'r';

    private final TopologyOptions options;
    private final Function<String, ByteStore> scratch;
    private final TopicOutbox outbox;
    private final ByteStore records;
    private final List<State> correlateStates;
    private final LocalStages stages;
    private final Format1Evidence evidence;
    private final ByteStore oldFacts;
    private final long revision;
    private final HopBatches partitions;
    private final Set<String> newFindings = new HashSet<>();

    /** The scratch stores go by name, and those of format 1 are filled. */
    Conversion(TopologyOptions options, Function<String, ByteStore> scratch, TopicOutbox outbox, long now) {
        this.options = options;
        this.scratch = scratch;
        this.outbox = outbox;
        partitions = new HopBatches(options.partitions());
        records = scratch.apply("records");
        oldFacts = scratch.apply("facts");
        correlateStates = states(CoronerTopology.CORRELATE_STORE);
        stages = new LocalStages(
                states(CoronerTopology.SESSIONIZE_STORE),
                correlateStates,
                cluster -> options.rules().apply(cluster).withoutPacing(),
                this,
                KEYS_AT_HAND);
        evidence = new Format1Evidence(stages, outbox, now);
        // Revisions follow the clock, and must rise even if that was ahead before.
        long[] highest = {now};
        forEachOldRecord((row, last) -> highest[0] = Math.max(highest[0], last.revision() + 1));
        revision = highest[0];
        stages.advanceTo(revision);
    }

    static String scratchName(String store, int partition) {
        return store + "-" + partition;
    }

    private List<State> states(String store) {
        return IntStream.range(0, options.partitions())
                .<State>mapToObj(partition -> new EncodedState(scratch.apply(scratchName(store, partition))))
                .toList();
    }

    Format1Evidence evidence() {
        return evidence;
    }

    /** Fills today's stores, and works out every record. */
    void evaluate() {
        evidence.noteDirtyKeys(scratch.apply("dirty-keys"));
        keepStorms();
        evidence.fileSessions(scratch.apply("sessions"));
        evidence.fileFacts(oldFacts);
        Set<String> closed = new HashSet<>();
        do {
            stages.finish();
        } while (closeReopened(closed));
        keepNewFindingsHistorical();
    }

    private void keepStorms() {
        forEachOldRecord((row, last) -> {
            if (last.status() != Status.withdrawn && new Ids(row.cluster()).stormIn(row.name(1)) != null) {
                inheritance(row.cluster()).keepStorm(row.name(1), last.status() == Status.open);
            }
        });
    }

    /** What operators were told is over stays so, as if one of them had closed it. Returns whether there was any. */
    private boolean closeReopened(Set<String> closed) {
        List<OperatorNote> closes = new ArrayList<>();
        // A storm ends with its members.
        forEachRecord(
                INCIDENT,
                Codec.INCIDENTS,
                now -> now.getStatus() == Status.open && now.getKind() != IncidentKind.storm,
                now -> {
                    Incident was = oldForm(now);
                    if (was != null
                            && was.getStatus() == Status.resolved
                            && !(now.getLastEvidenceAt().isAfter(was.getLastEvidenceAt())
                                    && evidence.unfinished().mayTouch(now))
                            && closed.add(now.getId())) {
                        closes.add(closeOf(was));
                    }
                });
        closes.forEach(stages::add);
        return !closes.isEmpty();
    }

    private static OperatorNote closeOf(Incident resolved) {
        return new OperatorNote(
                resolved.getCluster(),
                requireNonNullElse(resolved.getEndedAt(), resolved.getLastEvidenceAt())
                        .toEpochMilli(),
                "upgrade",
                OperatorNote.Verb.CLOSE,
                "release 0.1.0 had resolved it; today's rules find no proof of that in the logs",
                resolved.getId(),
                requireNonNullElse(resolved.getStartedAt(), resolved.getLastEvidenceAt())
                        .toEpochMilli(),
                resolved.getNodeCount() == 1 ? resolved.getHostlist() : null,
                null);
    }

    /** The later part of a hang that is split is no new finding while it is open: its node's page must go on. */
    private void keepNewFindingsHistorical() {
        Set<String> hung = new HashSet<>();
        forEachRecord(INCIDENT, Codec.INCIDENTS, now -> now.getStatus() == Status.resolved, now -> {
            Incident was = oldForm(now);
            if (was != null && was.getStatus() == Status.open && !was.getHistorical() && was.getJob() != null) {
                hung.add(placeOf(was));
            }
        });
        Predicate<Incident> isNew = found -> oldForm(found) == null
                && !evidence.unfinished().mayTouch(found)
                && !(found.getStatus() == Status.open && hung.contains(placeOf(found)));
        forEachRecord(INCIDENT, Codec.INCIDENTS, isNew, found -> {
            inheritance(found.getCluster()).keepHistorical(found);
            newFindings.add(found.getId());
        });
    }

    /** As 0.1.0 last published it, unless it never did or withdrew it. */
    private @Nullable Incident oldForm(Incident incident) {
        byte[] key = Format1.keyOfRevision(incident.getCluster(), incident.getId());
        byte[] value = oldFacts.get(key);
        List<Incident> form = new ArrayList<>();
        if (value != null) {
            evidence.ifLiving(
                    key,
                    value,
                    row -> form.add(Codec.INCIDENTS.decode(row.read("published", Format1.LastRevision.class)
                            .form()
                            .array())));
        }
        return form.stream()
                .filter(was -> was.getStatus() != Status.withdrawn)
                .findFirst()
                .orElse(null);
    }

    private Inheritance inheritance(String cluster) {
        State state = correlateStates.get(partitions.partitionOf(cluster));
        state.advanceTo(revision);
        return new Inheritance(state, cluster, stages.rulesOf(cluster));
    }

    /** Publishes the last form of each record. The sink is called after every one, and drains the outbox. */
    void publish(Runnable sink) {
        Map<Integer, ClusterCounts> counts = new HashMap<>();

        Map<String, String> openOnNode = new HashMap<>();
        Consumer<Incident> send = incident -> {
            if (newFindings.contains(incident.getId())) {
                incident.setHistorical(true);
            }
            outbox.send(incident);
            counts.computeIfAbsent(
                            partitions.partitionOf(incident.getCluster()),
                            partition -> new ClusterCounts(correlateStates.get(partition), () -> {}))
                    .published(incident);
            if (incident.getStatus() == Status.open && incident.getKind() != IncidentKind.storm) {
                openOnNode.put(placeOf(incident), incident.getId());
            }
            sink.run();
        };
        // As in the stream, storms come before their members and withdrawals after their successors.
        forEachRecord(INCIDENT, Codec.INCIDENTS, incident -> incident.getKind() == IncidentKind.storm, send);
        forEachRecord(INCIDENT, Codec.INCIDENTS, incident -> incident.getKind() != IncidentKind.storm, send);
        forEachRecord(KILL, Codec.KILLS, kill -> true, kill -> {
            outbox.send(kill);
            sink.run();
        });
        forEachRecord(REFUSAL, Codec.REFUSALS, refusal -> true, refusal -> {
            outbox.send(refusal);
            sink.run();
        });
        forEachOldRecord((row, last) -> {
            withdrawIfGone(row.cluster(), row.name(1), last, openOnNode);
            sink.run();
        });
        correlateStates.forEach(state -> state.save(outbox::failed));
    }

    /** A record that is over and whose lines have expired stays as it is. */
    private void withdrawIfGone(String cluster, String id, Format1.LastRevision last, Map<String, String> openOnNode) {
        if (last.status() == Status.withdrawn || id.startsWith(cluster + ":refusal:")) {
            return;
        }
        if (id.startsWith(cluster + ":kill:")) {
            KillRecord kill = records.get(keyOf(KILL, id)) == null
                    ? Codec.KILLS.decode(last.form().array())
                    : null;
            String successor = kill == null
                    ? null
                    : firstId(KILL, cluster + ":kill:" + kill.getJob().getId() + ":");
            if (kill != null && successor != null) {
                outbox.send(KillRecord.newBuilder(kill)
                        .setStatus(Status.withdrawn)
                        .setSupersededBy(successor)
                        .setRevision(revision)
                        .build());
            }
        } else if (records.get(keyOf(INCIDENT, id)) == null) {
            Incident incident = Codec.INCIDENTS.decode(last.form().array());

            if (incident.getStatus() == Status.open || incident.getKind() == IncidentKind.storm) {
                outbox.send(Incident.newBuilder(incident)
                        .setStatus(Status.withdrawn)
                        .setSupersededBy(openOnNode.get(placeOf(incident)))
                        .setRevision(revision)
                        .build());
            }
        }
    }

    private static String placeOf(Incident incident) {
        return incident.getCluster() + " " + incident.getHostlist();
    }

    private void forEachOldRecord(BiConsumer<Format1.Row, Format1.LastRevision> work) {
        evidence.forEachRow(
                oldFacts, 'P', 'P', row -> work.accept(row, row.read("published", Format1.LastRevision.class)));
    }

    private <T extends SpecificRecordBase> void forEachRecord(
            byte type, Codec<T> codec, Predicate<T> test, Consumer<T> work) {
        records.scan(new byte[] {type}, new byte[] {(byte) (type + 1)}, false, (key, value) -> {
            Optional.of(codec.decode(value)).filter(test).ifPresent(work);
            return true;
        });
    }

    private @Nullable String firstId(byte type, String start) {
        List<String> ids = new ArrayList<>();
        records.scan(
                keyOf(type, start),
                keyOf(type, start + "~"),
                false,
                (key, value) -> !ids.add(new String(key, 1, key.length - 1, StandardCharsets.UTF_8)));
        return ids.isEmpty() ? null : ids.get(0);
    }

    private static byte[] keyOf(byte type, String id) {
        return ((char) type + id).getBytes(StandardCharsets.UTF_8);
    }

    @Override
    public void send(Incident incident) {
        records.put(
                keyOf(INCIDENT, incident.getId()),
                incident.getStatus() == Status.withdrawn ? null : Codec.INCIDENTS.encode(incident));
    }

    @Override
    public void send(KillRecord kill) {
        records.put(keyOf(KILL, kill.getId()), kill.getStatus() == Status.withdrawn ? null : Codec.KILLS.encode(kill));
    }

    @Override
    public void send(RefusedCancel refusal) {
        records.put(
                keyOf(REFUSAL, refusal.getId()),
                refusal.getStatus() == Status.withdrawn ? null : Codec.REFUSALS.encode(refusal));
    }

    @Override
    public void failed(String key, RuntimeException error) {
        outbox.failed(key, error);
    }
}

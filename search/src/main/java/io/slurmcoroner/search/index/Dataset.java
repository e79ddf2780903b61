package io.slurmcoroner.search.index;

import static io.slurmcoroner.search.index.MappedField.Type.DATE;
import static io.slurmcoroner.search.index.MappedField.Type.DOUBLE;
import static io.slurmcoroner.search.index.MappedField.Type.KEYWORD;
import static io.slurmcoroner.search.index.MappedField.Type.LONG;
import static io.slurmcoroner.search.index.MappedField.Type.TEXT;

import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.Topics;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.avro.Schema;

/** A topic and the index that mirrors it. */
public enum Dataset {
    INCIDENTS,
    KILLS;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    public String topic(Topics topics) {
        return this == INCIDENTS ? topics.incidents() : topics.kills();
    }

    /** The name to search: it hides withdrawn records. */
    public String alias(String prefix) {
        return prefix + "-" + label();
    }

    /** The same for open records alone. */
    public String openAlias(String prefix) {
        return prefix + "-open-" + label();
    }

    /**
     * The index behind the aliases. One that rolled over would hold an id twice. The version stands in the middle so
     * that a pattern such as {@code slurm-incidents*} cannot get around the alias.
     */
    public String index(String prefix) {
        return prefix + "-v1-" + label();
    }

    /** What can be searched: every field of the record, and what {@link Documents} puts around it. */
    public List<MappedField> fields() {
        Schema record = (this == INCIDENTS ? Codec.INCIDENTS : Codec.KILLS).schema();
        return Stream.of(
                        MappedField.of("slurm", record),
                        sharedFields(),
                        this == INCIDENTS ? incidentFields() : killFields())
                .flatMap(fields -> fields)
                .sorted(Comparator.comparing(MappedField::name))
                .toList();
    }

    private static Stream<MappedField> sharedFields() {
        return Stream.of(
                        MappedField.of(DATE, "@timestamp", "event.start", "event.end"),
                        MappedField.of(TEXT, "message"),
                        MappedField.of(KEYWORD, "event.id", "event.kind", "event.category", "event.type"),
                        MappedField.of(KEYWORD, "event.action", "event.dataset", "ecs.version", "derived.jobs"),
                        MappedField.of(KEYWORD, "orchestrator.type", "orchestrator.cluster.name"),
                        MappedField.of(KEYWORD, "host.name", "related.hosts", "user.id", "user.name", "related.user"),
                        MappedField.of(LONG, "event.sequence", "event.duration"))
                .flatMap(fields -> fields);
    }

    private static Stream<MappedField> incidentFields() {
        return Stream.of(
                        MappedField.of(KEYWORD, "event.reason", "derived.timeline"),
                        MappedField.of(LONG, "event.severity"),
                        MappedField.of(DOUBLE, "derived.outage_hours", "derived.unplanned_hours", "derived.gpu_hours"))
                .flatMap(fields -> fields);
    }

    private static Stream<MappedField> killFields() {
        return Stream.concat(MappedField.of(KEYWORD, "derived.fate"), MappedField.of(DOUBLE, "derived.seconds_to_die"));
    }
}

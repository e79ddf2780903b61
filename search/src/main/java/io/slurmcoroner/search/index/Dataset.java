package io.slurmcoroner.search.index;

import static io.slurmcoroner.search.index.MappedField.Type.BOOLEAN;
import static io.slurmcoroner.search.index.MappedField.Type.DATE;
import static io.slurmcoroner.search.index.MappedField.Type.DOUBLE;
import static io.slurmcoroner.search.index.MappedField.Type.KEYWORD;
import static io.slurmcoroner.search.index.MappedField.Type.LONG;
import static io.slurmcoroner.search.index.MappedField.Type.TEXT;

import io.slurmcoroner.schemas.Topics;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A topic and the index that mirrors it. */
public enum Dataset {
    INCIDENTS,
    KILLS;

    /** Raise it when documents gain a field: the indexer then writes those of an older index again. */
    static final int FIELDS_VERSION = 2;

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

    /** What can be searched. The rest of a record is stored only. */
    public List<MappedField> fields() {
        return Stream.concat(sharedFields(), this == INCIDENTS ? incidentFields() : killFields())
                .flatMap(fields -> fields)
                .sorted(Comparator.comparing(MappedField::name))
                .toList();
    }

    private static Stream<Stream<MappedField>> sharedFields() {
        return Stream.of(
                MappedField.of(
                        DATE, "@timestamp", "event.start", "event.end", "slurm.job.started_at", "slurm.trigger.at"),
                MappedField.of(TEXT, "message", "slurm.timeline.line", "slurm.job.name"),
                MappedField.of(KEYWORD, "ecs.version", "event.id", "event.kind", "event.category", "event.type"),
                MappedField.of(
                        KEYWORD, "event.action", "event.dataset", "orchestrator.type", "orchestrator.cluster.name"),
                MappedField.of(KEYWORD, "host.name", "related.hosts", "user.id", "user.name", "related.user"),
                MappedField.of(KEYWORD, "slurm.status", "slurm.cluster", "slurm.superseded_by", "derived.jobs"),
                MappedField.of(
                        KEYWORD, "slurm.job.id", "slurm.job.display_id", "slurm.job.partition", "slurm.job.account"),
                MappedField.of(KEYWORD, "slurm.trigger.kind", "slurm.trigger.requested_by_uid"),
                MappedField.of(LONG, "event.sequence", "event.duration"),
                MappedField.of(KEYWORD, "slurm.hostlist", "slurm.requested_by", "slurm.explanations.code"),
                MappedField.of(TEXT, "slurm.explanations.text", "slurm.explanations.line.line"),
                MappedField.of(BOOLEAN, "slurm.historical"));
    }

    private static Stream<Stream<MappedField>> incidentFields() {
        return Stream.of(
                MappedField.of(KEYWORD, "slurm.kind", "slurm.severity", "slurm.confidence"),
                MappedField.of(KEYWORD, "slurm.storm_id", "slurm.scope", "slurm.steps.step", "slurm.actions.kind"),
                MappedField.of(KEYWORD, "slurm.outage.id", "slurm.outage.state", "slurm.outage.reason_class"),
                MappedField.of(KEYWORD, "event.reason", "slurm.hints.cause", "slurm.hints.subject", "derived.timeline"),
                MappedField.of(TEXT, "slurm.outage.reason", "slurm.hints.because"),
                MappedField.of(DATE, "slurm.outage.started_at", "slurm.outage.ended_at", "slurm.last_evidence_at"),
                MappedField.of(LONG, "event.severity", "slurm.node_count", "slurm.members.count", "slurm.members.open"),
                MappedField.of(DOUBLE, "derived.outage_hours", "derived.unplanned_hours", "derived.gpu_hours"),
                MappedField.of(KEYWORD, "slurm.current.state", "slurm.current.reason_by", "slurm.current.reason_class"),
                MappedField.of(KEYWORD, "slurm.planned", "slurm.planned_times.why", "slurm.planned_times.name"),
                MappedField.of(KEYWORD, "slurm.notes.by", "slurm.notes.kind", "slurm.held_by", "slurm.nearby.host"),
                MappedField.of(TEXT, "slurm.current.reason", "slurm.notes.text", "slurm.nearby.line"),
                MappedField.of(
                        DATE, "slurm.current.since", "slurm.current.seen_at", "slurm.notes.at", "slurm.fault_at"),
                MappedField.of(LONG, "slurm.gpus"),
                MappedField.of(BOOLEAN, "slurm.old_news"),
                MappedField.of(
                        BOOLEAN, "slurm.outage.open", "slurm.controller_evidence", "slurm.history.repeat_offender"));
    }

    private static Stream<Stream<MappedField>> killFields() {
        return Stream.of(
                MappedField.of(KEYWORD, "slurm.sequences.step", "derived.fate"),
                MappedField.of(LONG, "slurm.sequence_count", "slurm.completing_seconds"),
                MappedField.of(DOUBLE, "derived.seconds_to_die"),
                MappedField.of(BOOLEAN, "slurm.pending", "slurm.steps_only", "slurm.requeued"));
    }
}

package io.slurmcoroner.search.index;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Incidents;
import io.slurmcoroner.schemas.KillRecord;
import io.slurmcoroner.schemas.KillSequence;
import io.slurmcoroner.schemas.LostCause;
import io.slurmcoroner.schemas.Outage;
import io.slurmcoroner.schemas.Severity;
import io.slurmcoroner.schemas.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns records into documents: ECS fields at the top, the record unchanged under {@code slurm}, and under {@code
 * derived} what a dashboard could not work out without scripts.
 */
public final class Documents {
    private static final ObjectMapper JSON = new ObjectMapper();
    /** Longer keywords are stored but not indexed. */
    static final int MAX_KEYWORD = 1024;

    private static final String ECS_VERSION = "8.11.0";

    private Documents() {}

    static Document decode(Dataset dataset, byte[] value) {
        return dataset == Dataset.INCIDENTS ? of(Codec.INCIDENTS.decode(value)) : of(Codec.KILLS.decode(value));
    }

    public static Document of(Incident incident) {
        JsonNode record = tree(Codec.INCIDENTS.toJson(incident));
        if (incident.getStatus() == Status.withdrawn) {
            return stub(Dataset.INCIDENTS, record);
        }
        ObjectNode source = shared(Dataset.INCIDENTS, record, incident.getStartedAt(), incident.getOverAt());
        boolean aboutNodes = !Incidents.isHang(incident) && incident.getKind() != IncidentKind.repeated_kills;
        ObjectNode event = source.withObjectProperty("event")
                .put("kind", "alert")
                .put("action", incident.getKind().name())
                .put("severity", severity(incident.getSeverity()));
        event.putArray("category").add(aboutNodes ? "host" : "process");
        event.putArray("type").add(aboutNodes ? "change" : "end");
        // The list of a large storm's nodes is capped, but its folded form is not.
        boolean capped =
                incident.getNodeCount() > incident.getNodes().size() && HostList.isValid(incident.getHostlist());
        hosts(source, capped ? HostList.expand(incident.getHostlist()) : incident.getNodes());
        ObjectNode derived = source.withObjectProperty("derived");
        Outage outage = incident.getOutage();
        if (outage != null) {
            event.put("reason", outage.getReason());
        }
        if (incident.getOverAt() != null && !incident.getLost().isEmpty()) {
            double unplanned = hours(incident, Set.of(LostCause.completing, LostCause.outage));
            derived.put("unplanned_hours", unplanned);
            derived.put("gpu_hours", incident.getGpus() == null ? null : unplanned * incident.getGpus());
            derived.put("outage_hours", hours(incident, EnumSet.complementOf(EnumSet.of(LostCause.completing))));
        }
        timeline(derived.putArray("timeline"), record.path("timeline"));
        return new Document(Dataset.INCIDENTS, incident.getId(), incident.getRevision(), source.toString());
    }

    public static Document of(KillRecord kill) {
        JsonNode record = tree(Codec.KILLS.toJson(kill));
        if (kill.getStatus() == Status.withdrawn) {
            return stub(Dataset.KILLS, record);
        }
        List<KillSequence> sequences = kill.getSequences();
        Instant start = Optional.ofNullable(kill.getTrigger().getAt())
                .or(() -> times(sequences, KillSequence::getFirstKillAt).min(Comparator.naturalOrder()))
                .orElse(null);
        Instant end = kill.getStatus() == Status.open
                ? null
                : times(sequences, KillSequence::getDoneAt)
                        .max(Comparator.naturalOrder())
                        .orElse(null);
        ObjectNode source = shared(Dataset.KILLS, record, start, end);
        ObjectNode event = source.withObjectProperty("event")
                .put("kind", "event")
                .put("action", kill.getTrigger().getKind().name());
        event.putArray("category").add("process");
        event.putArray("type").add("end");
        hosts(
                source,
                Stream.concat(sequences.stream().map(KillSequence::getNode), nodesOf(kill.getHostlist()))
                        .filter(Objects::nonNull)
                        .distinct()
                        .toList());
        fate(source.withObjectProperty("derived"), sequences);
        return new Document(Dataset.KILLS, kill.getId(), kill.getRevision(), source.toString());
    }

    /**
     * A withdrawn record leaves a stub, which the aliases hide. A delete would not do: the server forgets its version
     * after a minute, and a replay would then bring an older revision back.
     */
    private static Document stub(Dataset dataset, JsonNode record) {
        String id = record.path("id").asText();
        long revision = record.path("revision").asLong();
        ObjectNode source = JsonNodeFactory.instance.objectNode();
        source.putObject("event").put("id", id).put("sequence", revision);
        source.putObject("slurm").put("status", "withdrawn").set("superseded_by", record.get("superseded_by"));
        return new Document(dataset, id, revision, source.toString());
    }

    private static ObjectNode shared(Dataset dataset, JsonNode record, @Nullable Instant start, @Nullable Instant end) {
        long revision = record.path("revision").asLong();
        ObjectNode source = JsonNodeFactory.instance.objectNode();
        // Kibana hides a document with no time. A revision is about the time of publication.
        source.put("@timestamp", (start != null ? start : Instant.ofEpochMilli(revision)).toString());
        source.set("message", record.get("summary"));
        source.putObject("ecs").put("version", ECS_VERSION);
        ObjectNode event = source.putObject("event")
                .put("id", record.path("id").asText())
                .put("sequence", revision)
                .put("dataset", "slurm." + dataset.label())
                .put("start", start == null ? null : start.toString())
                .put("end", end == null ? null : end.toString());
        between(start, end).ifPresent(duration -> event.put("duration", duration.toNanos()));
        source.putObject("orchestrator")
                .put("type", "slurm")
                .putObject("cluster")
                .set("name", record.get("cluster"));
        String owner = text(record.at("/job/uid"));
        String ownerName = text(record.at("/job/user_name"));
        source.putObject("user").put("id", owner).put("name", ownerName);
        addAll(source.putObject("related").putArray("user"), users(record));
        addAll(source.putObject("derived").putArray("jobs"), jobs(record));
        return source.set("slurm", record);
    }

    /** The job that it is about, and those that it ended. */
    private static Stream<JsonNode> jobsOf(JsonNode record) {
        return Stream.concat(Stream.of(record), record.path("victims").valueStream())
                .map(each -> each.path("job"));
    }

    private static Stream<String> users(JsonNode record) {
        return Stream.concat(
                        jobsOf(record).flatMap(job -> Stream.of(job.path("uid"), job.path("user_name"))),
                        Stream.of(record.at("/trigger/requested_by_uid"), record.path("requested_by")))
                .map(Documents::text);
    }

    private static Stream<String> jobs(JsonNode record) {
        return Stream.concat(
                jobsOf(record).flatMap(Documents::idsOf),
                record.at("/members/job_ids").valueStream().map(JsonNode::asText));
    }

    /** Every id that someone may know the job by: 4101, 4100_3 and the array's own 4100. */
    private static Stream<String> idsOf(JsonNode job) {
        String shown = text(job.path("display_id"));
        return Stream.of(text(job.path("id")), shown, shown == null ? null : shown.replaceFirst("[_+].*", ""));
    }

    private static double hours(Incident incident, Set<LostCause> causes) {
        return incident.getLost().stream()
                        .filter(lost -> causes.contains(lost.getCause()))
                        .flatMap(lost -> between(lost.getFrom(), lost.getUntil()).stream())
                        .mapToLong(Duration::toMillis)
                        .sum()
                / 3_600_000.0;
    }

    private static Stream<String> nodesOf(@Nullable String hostlist) {
        return hostlist != null && HostList.isValid(hostlist) ? HostList.expand(hostlist).stream() : Stream.of();
    }

    /** ECS wants a number. */
    private static int severity(Severity severity) {
        return switch (severity) {
            case info -> 1;
            case warning -> 2;
            case critical -> 3;
        };
    }

    private static void hosts(ObjectNode source, List<String> nodes) {
        if (nodes.size() == 1) {
            source.putObject("host").put("name", nodes.get(0));
        }
        addAll(source.withObjectProperty("related").putArray("hosts"), nodes.stream());
    }

    /** Kibana cannot list an array of objects, but it can list keywords in order. */
    private static void timeline(ArrayNode rows, JsonNode entries) {
        for (JsonNode entry : entries) {
            String row = String.format(
                    Locale.ROOT,
                    "%03d %s %s %s: %s",
                    rows.size() + 1,
                    entry.path("at").asText("-"),
                    entry.path("host").asText("-"),
                    entry.path("source").asText(),
                    entry.path("line").asText());
            rows.add(cut(row, MAX_KEYWORD));
        }
    }

    /** How the slowest step ended. After a verdict, done does not mean dead, so the time is a lower bound. */
    private static void fate(ObjectNode derived, List<KillSequence> sequences) {
        boolean gaveUp = sequences.stream().anyMatch(step -> step.getGaveUpAt() != null);
        if (!gaveUp && sequences.stream().anyMatch(step -> step.getDoneAt() == null)) {
            derived.put("fate", "not_done");
        } else if (!sequences.isEmpty()) {
            derived.put("fate", gaveUp ? "gave_up" : "died");
            sequences.stream()
                    .flatMap(step ->
                            between(step.getFirstKillAt(), gaveUp ? step.getGaveUpAt() : step.getDoneAt()).stream())
                    // A verdict with no line before it says nothing about how long the step took.
                    .filter(time -> !(gaveUp && time.isZero()))
                    .max(Comparator.naturalOrder())
                    .ifPresent(time -> derived.put("seconds_to_die", time.toMillis() / 1000.0));
        }
    }

    private static Stream<Instant> times(List<KillSequence> sequences, Function<KillSequence, Instant> time) {
        return sequences.stream().map(time).filter(Objects::nonNull);
    }

    private static Optional<Duration> between(@Nullable Instant start, @Nullable Instant end) {
        return start == null || end == null || end.isBefore(start)
                ? Optional.empty()
                : Optional.of(Duration.between(start, end));
    }

    private static void addAll(ArrayNode array, Stream<String> values) {
        values.filter(Objects::nonNull).distinct().forEach(array::add);
    }

    private static @Nullable String text(JsonNode value) {
        return value.isMissingNode() || value.isNull() ? null : value.asText();
    }

    /** Never ends in half a character, which a server would refuse. */
    static String cut(String text, int length) {
        if (text.length() <= length) {
            return text;
        }
        return text.substring(0, Character.isHighSurrogate(text.charAt(length - 1)) ? length - 1 : length);
    }

    private static JsonNode tree(String json) {
        try {
            return JSON.readTree(json);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException(e.getOriginalMessage(), e);
        }
    }
}

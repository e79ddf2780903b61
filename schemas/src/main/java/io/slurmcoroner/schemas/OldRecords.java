package io.slurmcoroner.schemas;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.IndexedRecord;
import org.jspecify.annotations.Nullable;

/**
 * Converts what 0.1.0 and 0.2.0 wrote, so that no reader need know of them. They had strings in place of some enums,
 * and left their conclusions to the readers.
 */
final class OldRecords {
    private static final Pattern NODE_FAILED = Pattern.compile("node (\\S+) failed");

    private OldRecords() {}

    static boolean needConversion(Schema writers) {
        return switch (writers.getName()) {
            case "Incident" -> writers.getField("resume") == null;
            case "KillRecord" -> writers.getField("blamed") == null;
            default -> false;
        };
    }

    static Object convert(GenericRecord old, Schema today) {
        Object record = requireNonNull(copy(old, today));
        boolean ofFirstRelease = !old.hasField("timeouts");
        if (record instanceof Incident incident) {
            if (ofFirstRelease) {
                fillFirstRelease(incident);
            }
            conclude(incident);
        } else if (record instanceof KillRecord kill) {
            if (ofFirstRelease) {
                fillFirstRelease(kill);
            }
            Matcher failed =
                    NODE_FAILED.matcher(String.valueOf(kill.getTrigger().getDetail()));
            kill.setBlamed(failed.matches() ? new Blamed(failed.group(1), true) : null);
        }
        return record;
    }

    /** Avro's own resolution cannot turn a string into an enum. */
    private static @Nullable Object copy(@Nullable Object value, Schema to) {
        if (value == null) {
            return null;
        }
        return switch (to.getType()) {
            case UNION -> copy(value, to.getTypes().get(1));
            case RECORD -> copyRecord((GenericRecord) value, to);
            case ARRAY ->
                ((Collection<?>) value)
                        .stream()
                                .map(item -> copy(item, to.getElementType()))
                                .collect(Collectors.toCollection(ArrayList::new));
            case ENUM -> Model.INSTANCE.createEnum(value.toString(), to);
            case STRING -> value.toString();
            case LONG -> to.getLogicalType() == null ? value : Instant.ofEpochMilli((Long) value);
            default -> value;
        };
    }

    private static IndexedRecord copyRecord(GenericRecord old, Schema to) {
        IndexedRecord record = (IndexedRecord) Model.INSTANCE.newRecord(null, to);
        for (Schema.Field field : to.getFields()) {
            Object value = old.hasField(field.name()) ? old.get(field.name()) : Model.INSTANCE.getDefaultValue(field);
            record.put(field.pos(), copy(value, field.schema()));
        }
        return record;
    }

    private static Timeouts slurmsDefaults() {
        return new Timeouts(30L, true, 60L, true);
    }

    private static void fillFirstRelease(KillRecord kill) {
        kill.setTimeouts(slurmsDefaults());
        // The cancel of a whole job has a request or a batch step.
        kill.setStepsOnly(kill.getTrigger().getKind() == TriggerKind.cancel
                && kill.getTrigger().getRequestedByUid() == null
                && !kill.getSequences().isEmpty()
                && kill.getSequences().stream()
                        .allMatch(step -> step.getStep().chars().allMatch(Character::isDigit)));
    }

    private static void fillFirstRelease(Incident incident) {
        incident.setFaultAt(incident.getKind() == IncidentKind.repeated_kills ? null : incident.getStartedAt());
        incident.setTimeouts(Incidents.isHang(incident) ? slurmsDefaults() : null);
        Outage outage = incident.getOutage();
        if (outage != null && outage.getHeldByAdmin()) {
            incident.setHeldBy(HeldBy.administrator);
        }
        if (outage != null && outage.getOpen()) {
            incident.setCurrent(new Current(
                    outage.getState(),
                    outage.getReason(),
                    null,
                    outage.getStartedAt(),
                    outage.getStartedAt(),
                    outage.getReasonClass()));
        }
    }

    private static void conclude(Incident incident) {
        Outage outage = incident.getOutage();
        incident.setConfirmedBySlurm(incident.getTimeline().stream()
                .anyMatch(entry -> entry.getSource().equals("scontrol")));
        incident.setActionable(Incidents.isActionable(incident));
        incident.setCountsAgainstNode(Incidents.isFault(incident) && incident.getStormId() == null);
        incident.setOverAt(Incidents.overAt(incident));
        // Whether another hang shares the outage is not known here; the one that opened it began before it.
        boolean ownsOutage = outage != null
                && (incident.getKind() == IncidentKind.node_outage
                        || (incident.getKind() == IncidentKind.unkillable_step
                                && outage.getReasonClass() == ReasonClass.kill_failed
                                && incident.getStartedAt() != null
                                && outage.getStartedAt() != null
                                && !incident.getStartedAt().isAfter(outage.getStartedAt())));
        incident.setLost(new LostTimeBooking().add(incident, ownsOutage, null, null));
        if (outage != null && outage.getOpen() && incident.getStatus() == Status.open) {
            // Those releases advised a resume without asking all that can stand against one.
            incident.setResume(new Resume(
                    false,
                    List.of(
                            incident.getHeldBy() == HeldBy.administrator
                                    ? new Objection(
                                            ResumeCode.held, "An administrator or a health check also took it out.")
                                    : new Objection(
                                            ResumeCode.no_proof,
                                            "An earlier release wrote this record, and the service has not judged it again.")),
                    List.of()));
            incident.getActions().removeIf(action -> action.getKind() == ActionKind.resume);
            incident.getActions().forEach(action -> action.getCommand().remove("nextstate=RESUME"));
        }
    }
}

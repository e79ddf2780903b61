package io.slurmcoroner.views.status;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.slurmcoroner.engine.text.Causes;
import io.slurmcoroner.engine.text.Users;
import io.slurmcoroner.schemas.Explanation;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Incidents;
import io.slurmcoroner.schemas.Job;
import io.slurmcoroner.schemas.Note;
import io.slurmcoroner.schemas.NoteKind;
import io.slurmcoroner.schemas.Outage;
import io.slurmcoroner.views.incident.Damage;
import io.slurmcoroner.views.incident.IncidentDetails;
import io.slurmcoroner.views.incident.NodeReason;
import io.slurmcoroner.views.text.Times;
import java.time.Instant;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A node that is out.
 *
 * @param outSince when it went out, which may be before its present reason
 * @param outFor the same as a length of time, up to now or to the end of the logs; empty if unknown
 * @param answer what the logs add to the reason: the job, and the likely cause
 * @param note the last acknowledgement and the last note, or empty
 * @param incident the id of the incident that tells most
 */
public record OutNode(
        String node,
        @JsonUnwrapped NodeReason reason,
        @Nullable Instant outSince,
        String outFor,
        String answer,
        String note,
        String incident) {

    /** @param open the node's open incidents, among them the lead */
    static OutNode of(Incident lead, List<Incident> open, @Nullable Instant end, Times times) {
        boolean drained = lead.getResume() != null;
        NodeReason reason = drained ? NodeReason.of(lead) : NodeReason.completing(lead);
        Instant since = drained ? lead.getOutage().getStartedAt() : lead.getStartedAt();
        Map<NoteKind, Note> latest = new EnumMap<>(NoteKind.class);
        open.stream()
                .flatMap(each -> each.getNotes().stream())
                .sorted(Comparator.comparing(Note::getAt))
                .forEach(note -> latest.put(note.getKind(), note));
        return new OutNode(
                lead.getNodes().get(0),
                reason,
                since,
                since == null || end == null || end.isBefore(since) ? "" : Times.between(since, end),
                answer(lead, reason),
                latest.values().stream()
                        .map(note -> IncidentDetails.note(note, times))
                        .collect(Collectors.joining("; ")),
                lead.getId());
    }

    /** The time of its reason, labelled as such where the node was out before. */
    public String since(Times times) {
        Instant set = reason.since();
        if (set == null) {
            return "no time";
        }
        return (outSince == null || times.minute(outSince).equals(times.minute(set)) ? "" : "reason set ")
                + times.minute(set);
    }

    private static String answer(Incident lead, NodeReason reason) {
        StringJoiner answer = new StringJoiner("; ");
        Job job = lead.getJob();
        if (job != null) {
            String owner = Users.inFull(job.getUserName(), job.getUid());
            answer.add("job " + job.getDisplayId() + (owner.isEmpty() ? "" : " of " + owner)
                    + (Incidents.isHang(lead) ? " would not end" : ""));
        }
        Optional.of(Damage.part(lead))
                .filter(part -> !part.isEmpty())
                .map(part -> "part: " + part)
                .or(() -> lead.getExplanations().stream()
                        .map(Explanation::getText)
                        .findFirst())
                .or(() -> lead.getHints().stream()
                        .min(Comparator.comparing(hint -> Causes.isWhatIsStuck(hint.getCause())))
                        .map(IncidentDetails::guess))
                .ifPresent(answer::add);
        if (lead.getVictimCount() > 0) {
            answer.add("it " + Damage.harm(lead));
        }
        if (lead.getRelapseOf() != null) {
            answer.add("a relapse");
        }
        Outage outage = lead.getOutage();
        if (outage != null && outage.getReason() != null && !outage.getReason().equals(reason.reason())) {
            answer.add("first out for \"" + outage.getReason() + "\"");
        }

        return answer.toString();
    }
}

package io.slurmcoroner.views.status;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.slurmcoroner.engine.text.Causes;
import io.slurmcoroner.engine.text.Users;
import io.slurmcoroner.schemas.Explanation;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Job;
import io.slurmcoroner.schemas.Note;
import io.slurmcoroner.schemas.Outage;
import io.slurmcoroner.views.incident.IncidentDetails;
import io.slurmcoroner.views.incident.NodeReason;
import io.slurmcoroner.views.model.FaultRules;
import io.slurmcoroner.views.text.Times;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A node that is out.
 *
 * @param outSince when it went out, which may be before its present reason
 * @param outFor the same as a length of time, up to now or to the end of the logs; empty if unknown
 * @param answer what the logs add to the reason: the job, and the likely cause
 * @param note the last thing that an operator said, or empty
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

    static OutNode of(Incident lead, NodeReason reason, @Nullable Instant since, @Nullable Instant end, Times times) {
        List<Note> notes = lead.getNotes();
        return new OutNode(
                lead.getNodes().get(0),
                reason,
                since,
                since == null || end == null || end.isBefore(since) ? "" : Times.between(since, end),
                answer(lead, reason),
                notes.isEmpty() ? "" : IncidentDetails.note(notes.get(notes.size() - 1), times),
                lead.getId());
    }

    private static String answer(Incident lead, NodeReason reason) {
        StringJoiner answer = new StringJoiner("; ");
        Job job = lead.getJob();
        if (job != null) {
            String owner = Users.inFull(job.getUserName(), job.getUid());
            answer.add("job " + job.getDisplayId() + (owner.isEmpty() ? "" : " of " + owner)
                    + (FaultRules.isHang(lead) ? " would not end" : ""));
        }
        lead.getExplanations().stream()
                .map(Explanation::getText)
                .findFirst()
                .or(() -> lead.getHints().stream()
                        .min(Comparator.comparing(hint -> Causes.isWhatIsStuck(hint.getCause())))
                        .map(IncidentDetails::guess))
                .ifPresent(answer::add);
        Outage outage = lead.getOutage();
        if (outage != null && outage.getReason() != null && !outage.getReason().equals(reason.reason())) {
            answer.add("first out for \"" + outage.getReason() + "\"");
        }
        if (outage != null && !reason.latest() && outage.getHeldByAdmin()) {
            answer.add("this is its first reason, and sinfo -R has the latest");
        }
        return answer.toString();
    }
}

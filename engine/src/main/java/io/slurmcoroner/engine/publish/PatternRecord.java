package io.slurmcoroner.engine.publish;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.pattern.Member;
import io.slurmcoroner.engine.rules.pattern.Series;
import io.slurmcoroner.engine.rules.pattern.Storm;
import io.slurmcoroner.engine.text.Terms;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.notes.OperatorNote;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.Hint;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Members;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.schemas.Scope;
import io.slurmcoroner.schemas.Severity;
import io.slurmcoroner.schemas.Trigger;
import io.slurmcoroner.schemas.TriggerKind;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Writes storms and series of kills as incidents. */
public final class PatternRecord {
    private static final int MAX_JOB_IDS = 200;
    private static final int SHOWN_MEMBERS = 10;

    private PatternRecord() {}

    public static Incident of(String cluster, Storm storm, List<OperatorNote> notes, Rules rules) {
        List<Member> members = storm.members();
        int open = (int) members.stream().filter(Member::open).count();
        Incident incident = Fields.incident(storm.id(), IncidentKind.storm, cluster, open > 0, storm.nodes());
        List<Storm.SharedHint> hints = storm.sharedHints();
        List<Long> jobs = storm.jobs();
        incident.setSeverity(storm.severity());
        incident.setControllerEvidence(storm.hasControllerEvidence());
        incident.setScope(storm.scope());
        incident.setPart(storm.sharedPart());
        incident.setPlanned(storm.planned());
        incident.setFaultAt(Instant.ofEpochMilli(members.get(0).startedAt()));
        incident.setStartedAt(Instant.ofEpochMilli(members.get(0).startedAt()));
        if (members.stream().allMatch(member -> member.endedAt() != null)) {
            incident.setEndedAt(Instant.ofEpochMilli(members.stream()
                    .mapToLong(member -> requireNonNull(member.endedAt()))
                    .max()
                    .orElseThrow()));
        }
        if (incident.getScope() == Scope.one_job) {
            incident.setJob(Fields.job(requireNonNull(members.get(0).job())));
        }
        incident.setMembers(new Members(
                members.size(),
                open,
                jobs.size(),
                storm.users().size(),
                storm.reasonClass(),
                Fields.capped(jobs, MAX_JOB_IDS, "job_ids", incident.getTruncated())));
        incident.setHints(hints.stream()
                .map(hint -> new Hint(
                        hint.example().cause(),
                        "in " + hint.members() + " of " + members.size() + " incidents; in the first, "
                                + hint.example().because(),
                        hint.subject()))
                .toList());
        incident.setSummary(summary(storm, incident, hints));
        List<Member> shown = Fields.capped(members, SHOWN_MEMBERS, "timeline", incident.getTruncated());
        Fields.evidence(
                incident, Evidence.sorted(shown.stream().map(Member::first).toList()), null, 0);
        Member newest = Collections.max(members, Comparator.comparingLong(Member::lastEvidenceAt));
        incident.setLastEvidenceAt(Instant.ofEpochMilli(newest.lastEvidenceAt()));
        incident.setHistorical(newest.historical());
        incident.setConfirmedBySlurm(storm.confirmedNodes() >= rules.storms().nodes());
        incident.setSoleWitness(storm.soleWitness());
        return NoteRecords.addToPattern(
                incident, notes, members.get(members.size() - 1).startedAt());
    }

    private static String summary(Storm storm, Incident incident, List<Storm.SharedHint> hints) {
        List<Member> members = storm.members();
        long span = members.get(members.size() - 1).startedAt() - members.get(0).startedAt();
        String nodes =
                Text.count(incident.getNodeCount(), "node") + " (" + Text.shorten(incident.getHostlist(), 60) + ")";
        String when = (span < 1000 ? " at once" : " within " + Text.duration(span) + " of each other")
                + usual(storm.usualPerYear() / 365.0);
        Members size = incident.getMembers();
        String state = size.getOpen() == 0
                ? "; all resolved"
                : "; " + size.getOpen() + " of " + size.getCount() + " still open";
        String part = storm.sharedPart() == null ? "" : "; the part: " + Terms.of(storm.sharedPart());
        if (storm.ofNodeFaults()) {
            return nodes + " broke while in service" + when + part + state;
        }
        ReasonClass reason = storm.reasonClass();
        if (reason != null) {
            String why = reason == ReasonClass.other ? "" : ": " + Terms.of(reason);
            return nodes + " went out of service" + when + why + part + state;
        }
        String whose = switch (incident.getScope()) {
            case one_job ->
                ", all of " + Phrases.job(requireNonNull(members.get(0).job()));
            case one_user -> {
                String owner = Phrases.owner(requireNonNull(members.get(0).job()));
                yield ", in " + Text.count(size.getJobs(), "job") + " of " + (owner.isEmpty() ? "one user" : owner);
            }
            case shared ->
                size.getJobs() == 0
                        ? ""
                        : ", in " + Text.count(size.getJobs(), "job")
                                + (size.getUsers() == 0 ? "" : " of " + Text.count(size.getUsers(), "user"));
        };
        String cause = hints.isEmpty()
                ? "cause unknown"
                : Phrases.likely(hints.get(0).example().cause(), hints.get(0).subject());
        return nodes + " hung" + when + whose + "; " + cause + state;
    }

    /** Nothing is said where there is no past, which may only mean that the logs begin here. */
    private static String usual(double perDay) {
        if (perDay == 0) {
            return "";
        }
        return ", where this cluster has about "
                + (perDay >= 1
                        ? Text.number(Math.round(perDay)) + " a day"
                        : Math.max(1, Math.round(7 * perDay)) + " a week");
    }

    public static Incident of(
            String cluster, String id, Series series, boolean open, List<OperatorNote> notes, long firstHeard) {
        List<Series.Cancel> cancels = series.cancels();
        Fact first = cancels.get(0).request();
        List<Long> jobs = cancels.stream().map(Series.Cancel::job).distinct().toList();
        Incident incident = Fields.incident(id, IncidentKind.repeated_kills, cluster, open, List.of());
        incident.setSeverity(Severity.info);
        incident.setControllerEvidence(true);
        incident.setStartedAt(Fields.time(first));
        incident.setTrigger(new Trigger(TriggerKind.cancel, Fields.time(first), series.uid(), null));
        incident.setMembers(new Members(
                cancels.size(),
                0,
                jobs.size(),
                1,
                null,
                Fields.capped(jobs, MAX_JOB_IDS, "job_ids", incident.getTruncated())));
        incident.setSummary(
                cancels.size() + " jobs in a row were each cancelled about " + Text.duration(series.typicalAge())
                        + " after they started, at the request of a client running as uid " + series.uid()
                        + "; the scheduler never sends such requests"
                        + (open ? "" : "; there has been none since"));
        Fields.evidence(incident, cancels.stream().map(Series.Cancel::request).toList(), null, firstHeard);
        return NoteRecords.addToPattern(incident, notes, series.last().at());
    }
}

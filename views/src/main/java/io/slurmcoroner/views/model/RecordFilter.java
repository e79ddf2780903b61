package io.slurmcoroner.views.model;

import io.slurmcoroner.input.Failure;
import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.schemas.Explanation;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Job;
import io.slurmcoroner.schemas.KillRecord;
import io.slurmcoroner.schemas.KillSequence;
import io.slurmcoroner.schemas.Members;
import io.slurmcoroner.schemas.Outage;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.schemas.Status;
import io.slurmcoroner.schemas.Trigger;
import io.slurmcoroner.schemas.TriggerKind;
import io.slurmcoroner.schemas.Victim;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The filters of the commands, the API and the list of incidents, with the meaning that they have in {@code search}. A record must match
 * each, and an empty one matches all.
 *
 * @param users the owner's uid or name, or that of whoever cancelled
 * @param classes of the reason that opened the outage
 * @param explanations their codes
 * @param storm only its members
 * @param faults only what counts against its node
 * @param period only what overlaps it
 */
public record RecordFilter(
        Set<String> clusters,
        Set<String> nodes,
        Set<String> jobs,
        Set<String> users,
        Set<IncidentKind> kinds,
        Set<TriggerKind> triggers,
        Set<Status> statuses,
        Set<ReasonClass> classes,
        Set<String> explanations,
        @Nullable Boolean planned,
        @Nullable String storm,
        boolean faults,
        TimeRange period) {

    public static final RecordFilter NONE = new RecordFilter(
            Set.of(),
            Set.of(),
            Set.of(),
            Set.of(),
            Set.of(),
            Set.of(),
            Set.of(),
            Set.of(),
            Set.of(),
            null,
            null,
            false,
            TimeRange.ALWAYS);

    /** The names in a host list that someone gave to this option. */
    public static Set<String> nodes(String option, @Nullable String hostlist) {
        try {
            return hostlist == null ? Set.of() : Set.copyOf(HostList.expand(hostlist));
        } catch (IllegalArgumentException e) {
            throw Failure.usage("bad value for " + option + ": " + e.getMessage());
        }
    }

    public boolean matches(Incident incident) {
        return matchesButForJobs(incident)
                && allowsAny(jobs, () -> jobIds(incident))
                && allowsAny(users, () -> userIds(incident));
    }

    /** Whether it does not match, but would if one of the victims that it does not list were the job or the user's. */
    public boolean mayMiss(Incident incident) {
        return UnlistedVictims.areIn(incident) && matchesButForJobs(incident) && !matches(incident);
    }

    private boolean matchesButForJobs(Incident incident) {
        Trigger trigger = incident.getTrigger();
        Outage outage = incident.getOutage();
        return allows(clusters, incident.getCluster())
                && allows(kinds, incident.getKind())
                && allows(statuses, incident.getStatus())
                && allows(triggers, trigger == null ? null : trigger.getKind())
                && allows(classes, outage == null ? null : outage.getReasonClass())
                && (planned == null || planned == (incident.getPlanned() != null))
                && allowsAny(
                        explanations, () -> incident.getExplanations().stream().map(Explanation::getCode))
                && (storm == null || storm.equals(incident.getStormId()))
                && (!faults || incident.getCountsAgainstNode())
                && period.overlaps(incident)
                && allowsAny(nodes, () -> incident.getNodes().stream());
    }

    public boolean matches(KillRecord kill) {
        return allows(clusters, kill.getCluster())
                && allows(statuses, kill.getStatus())
                && allows(triggers, kill.getTrigger().getKind())
                && allowsAny(explanations, () -> kill.getExplanations().stream().map(Explanation::getCode))
                && period.overlaps(Chronology.first(kill), Chronology.last(kill))
                && allowsAny(nodes, () -> nodesOf(kill))
                && allowsAny(jobs, () -> jobIds(kill.getJob()))
                && allowsAny(users, () -> userIds(kill.getJob(), kill.getTrigger(), kill.getRequestedBy()));
    }

    private static <T> boolean allows(Set<T> wanted, @Nullable T value) {
        return wanted.isEmpty() || (value != null && wanted.contains(value));
    }

    private static boolean allowsAny(Set<String> wanted, Supplier<Stream<String>> values) {
        return wanted.isEmpty() || values.get().anyMatch(wanted::contains);
    }

    /** Those that the run held, as far as the record tells. */
    public static Stream<String> nodesOf(KillRecord kill) {
        String hostlist = kill.getHostlist();
        return Stream.concat(
                kill.getSequences().stream().map(KillSequence::getNode).filter(Objects::nonNull),
                hostlist != null && HostList.isValid(hostlist) ? HostList.expand(hostlist).stream() : Stream.of());
    }

    static Stream<String> jobIds(Incident incident) {
        Members members = incident.getMembers();
        return Stream.concat(
                jobsOf(incident).flatMap(RecordFilter::jobIds),
                members == null ? Stream.of() : members.getJobIds().stream().map(String::valueOf));
    }

    /** The job that hangs, and the victims. */
    public static Stream<Job> jobsOf(Incident incident) {
        return Stream.concat(
                Stream.ofNullable(incident.getJob()),
                incident.getVictims().stream().map(Victim::getJob));
    }

    /** Every id that someone may know the job by: 4101, 4100_3 and the array's own 4100. */
    private static Stream<String> jobIds(@Nullable Job job) {
        if (job == null) {
            return Stream.of();
        }
        String shown = job.getDisplayId();
        int member = Math.max(shown.indexOf('_'), shown.indexOf('+'));
        return Stream.of(Long.toString(job.getId()), shown, member < 0 ? shown : shown.substring(0, member));
    }

    static Stream<String> userIds(Incident incident) {
        return Stream.concat(
                userIds(null, incident.getTrigger(), incident.getRequestedBy()),
                jobsOf(incident).flatMap(job -> userIds(job, null, null)));
    }

    private static Stream<String> userIds(@Nullable Job job, @Nullable Trigger trigger, @Nullable String requester) {
        return Stream.<Object>of(
                        job == null ? null : job.getUid(),
                        job == null ? null : job.getUserName(),
                        trigger == null ? null : trigger.getRequestedByUid(),
                        requester)
                .filter(Objects::nonNull)
                .map(String::valueOf);
    }
}

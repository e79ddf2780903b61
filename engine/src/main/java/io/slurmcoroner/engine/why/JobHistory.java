package io.slurmcoroner.engine.why;

import io.slurmcoroner.engine.explain.SlowCleanUps;
import io.slurmcoroner.engine.rules.kill.JobCourse;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.KillRecord;
import io.slurmcoroner.schemas.RefusedCancel;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The records about one job, oldest first. Only those are ever held, however long the topics are.
 *
 * @param outages those of the nodes whose failure killed it
 * @param victims its runs that a node's fault ended
 * @param cleanUps the slow ones of all jobs, to compare its own with
 * @param courses its runs that have no kill record, if files were read
 */
public record JobHistory(
        AskedJob job,
        List<KillRecord> kills,
        List<Incident> incidents,
        List<RefusedCancel> refusals,
        List<Incident> outages,
        VictimRuns victims,
        List<SlowCleanUps.CleanUp> cleanUps,
        List<JobCourse> courses,
        FileEvidence files) {
    static final Comparator<Instant> OLDEST_FIRST = Comparator.nullsFirst(Comparator.naturalOrder());

    /** Of a range of tasks, so many are also looked for by their other ids. */
    private static final int MOST_NAMES = 1000;

    private static final int MOST_CLEAN_UPS = 100_000;
    private static final Duration SAME_FAILURE = Duration.ofMinutes(10);

    /** A source of current records that hands over only those that are wanted. */
    public interface Records<T> {
        List<T> matching(Predicate<T> wanted);

        static <T> Records<T> of(List<T> all) {
            return wanted -> all.stream().filter(wanted).toList();
        }
    }

    public static JobHistory gather(
            AskedJob job, Records<KillRecord> kills, Records<Incident> incidents, Records<RefusedCancel> refusals) {
        Map<String, SlowCleanUps.CleanUp> cleanUps = new HashMap<>();
        List<KillRecord> found = kills.matching(kill -> {
            SlowCleanUps.CleanUp slow = SlowCleanUps.CleanUp.of(kill);
            if (slow != null && cleanUps.size() < MOST_CLEAN_UPS) {
                cleanUps.put(kill.getId(), slow);
            }
            return job.is(kill.getJob())
                    || (kill.getPending() && job.isCoveredBy(kill.getJob().getDisplayId()));
        });
        // A request for the whole array is news only for a task that has no record of its own.
        List<KillRecord> own =
                found.stream().filter(kill -> job.is(kill.getJob())).toList();
        Set<List<Object>> ids = own.stream()
                .map(kill -> List.<Object>of(kill.getCluster(), kill.getJob().getId()))
                .collect(Collectors.toSet());
        // A task asked about by its plain id may have been cancelled by its array id, and the other way round.
        List<AskedJob> names = Stream.concat(
                        Stream.of(job),
                        own.stream()
                                .map(KillRecord::getJob)
                                .filter(each -> job.isMember() || each.getId() == job.id())
                                .limit(MOST_NAMES)
                                .flatMap(each -> Stream.of(each.getDisplayId(), Long.toString(each.getId())))
                                .distinct()
                                .flatMap(name -> AskedJob.read(name).stream()))
                .toList();
        List<Incident> related = sorted(
                incidents.matching(incident -> concerns(incident, job, ids)
                        || VictimRuns.mayTellOf(job, incident)
                        || own.stream().limit(MOST_NAMES).anyMatch(kill -> isFailureBehind(kill, incident))),
                Comparator.comparing(Incident::getStartedAt, OLDEST_FIRST).thenComparing(Incident::getId));
        return new JobHistory(
                job,
                sorted(
                        own.isEmpty() ? found : own,
                        Comparator.comparing(
                                        (KillRecord kill) -> kill.getTrigger().getAt(), OLDEST_FIRST)
                                .thenComparing(KillRecord::getId)),
                related.stream()
                        .filter(incident -> concerns(incident, job, ids))
                        .toList(),
                sorted(
                        refusals.matching(
                                refusal -> names.stream().anyMatch(name -> name.isCoveredBy(refusal.getJob()))),
                        Comparator.comparing(RefusedCancel::getAt, OLDEST_FIRST).thenComparing(RefusedCancel::getId)),
                related.stream()
                        .filter(incident -> incident.getKind() == IncidentKind.node_outage)
                        .toList(),
                VictimRuns.of(job, related),
                List.copyOf(cleanUps.values()),
                List.of(),
                FileEvidence.NONE);
    }

    /** With what the lines say of the runs that no record tells of. */
    JobHistory with(List<JobCourse> runs, FileEvidence evidence) {
        Map<Long, List<KillRecord>> byJob = kills.stream()
                .collect(Collectors.groupingBy(kill -> kill.getJob().getId()));
        List<JobCourse> untold = runs.stream()
                .filter(run ->
                        !run.lines().isEmpty() && !run.lines().stream().allMatch(fact -> fact.is(Kind.KILL_REQUESTED)))
                .filter(run ->
                        byJob.getOrDefault(run.id().id(), List.of()).stream().noneMatch(run::isToldBy))
                .filter(run -> otherHangs().stream()
                                .noneMatch(hang ->
                                        hang.getJob().getId() == run.id().id())
                        || run.first(Kind.JOB_EXIT, Kind.JOB_EXIT_SIGNAL) != null)
                .toList();
        return new JobHistory(job, kills, incidents, refusals, outages, victims, cleanUps, untold, evidence);
    }

    static @Nullable String blamedNode(KillRecord kill) {
        return kill.getBlamed() == null ? null : kill.getBlamed().getNode();
    }

    private static boolean isFailureBehind(KillRecord kill, Incident incident) {
        String node = blamedNode(kill);
        return node != null
                && incident.getKind() == IncidentKind.node_outage
                && incident.getNodes().contains(node)
                && incident.getCluster().equals(kill.getCluster())
                && distance(kill.getTrigger().getAt(), incident.getStartedAt()).compareTo(SAME_FAILURE) <= 0;
    }

    /** The outage of the node whose failure killed this run. */
    Optional<Incident> failureBehind(KillRecord kill) {
        return outages.stream()
                .filter(outage -> isFailureBehind(kill, outage))
                .min(Comparator.comparing(outage -> distance(kill.getTrigger().getAt(), outage.getStartedAt())));
    }

    private static boolean concerns(Incident incident, AskedJob job, Set<List<Object>> ids) {
        return switch (incident.getKind()) {
            case unkillable_step, stuck_completing -> incident.getJob() != null && job.is(incident.getJob());
            case node_fault, other -> false;
            case repeated_kills ->
                incident.getMembers() != null
                        && incident.getMembers().getJobIds().stream()
                                .anyMatch(id -> ids.contains(List.of(incident.getCluster(), id)));
            case node_outage, storm -> false;
        };
    }

    private static <T> List<T> sorted(List<T> records, Comparator<T> order) {
        return records.stream().sorted(order).toList();
    }

    boolean isEmpty() {
        return kills.isEmpty()
                && incidents.isEmpty()
                && refusals.isEmpty()
                && courses.isEmpty()
                && victims.listed().isEmpty()
                && !files.tellsAnything();
    }

    /** Whether all that was found for a member is a request for its whole array or heterogeneous job. */
    boolean hasOnlyWiderRequests() {
        return !kills.isEmpty() && kills.stream().noneMatch(kill -> job.is(kill.getJob()));
    }

    /** The hangs of this run, and a series of cancels that it is part of. */
    List<Incident> incidentsOf(KillRecord kill) {
        return incidents.stream()
                .filter(incident -> incident.getKind() == IncidentKind.repeated_kills
                        ? incident.getCluster().equals(kill.getCluster())
                                && incident.getMembers()
                                        .getJobIds()
                                        .contains(kill.getJob().getId())
                        : runOf(incident).filter(kill::equals).isPresent())
                .toList();
    }

    /** The hangs that no kill record tells of. */
    List<Incident> otherHangs() {
        return incidents.stream()
                .filter(incident -> incident.getKind() != IncidentKind.repeated_kills
                        && runOf(incident).isEmpty())
                .toList();
    }

    private Optional<KillRecord> runOf(Incident hang) {
        return kills.stream()
                .filter(kill -> !kill.getPending()
                        && kill.getJob().getId() == hang.getJob().getId()
                        && kill.getCluster().equals(hang.getCluster())
                        && Objects.equals(
                                kill.getJob().getStartedAt(), hang.getJob().getStartedAt()))
                .min(Comparator.comparing(kill -> distance(kill.getTrigger().getAt(), hang.getStartedAt())));
    }

    private static Duration distance(@Nullable Instant a, @Nullable Instant b) {
        return a == null || b == null ? Duration.ZERO : Duration.between(a, b).abs();
    }
}

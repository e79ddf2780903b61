package io.slurmcoroner.engine.rules.pattern;

import io.slurmcoroner.engine.rules.kill.JobRun;
import io.slurmcoroner.schemas.Cause;
import io.slurmcoroner.schemas.Part;
import io.slurmcoroner.schemas.Planned;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.schemas.Scope;
import io.slurmcoroner.schemas.Severity;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Many nodes with the same trouble at about the same time.
 *
 * @param reasonClass that of its outages; null in a storm of hangs or of node faults
 * @param part that of those members which have one
 * @param usualPerYear the cluster's own rate of this family before it
 * @param members in the order of their starts
 */
public record Storm(
        String id,
        @Nullable ReasonClass reasonClass,
        boolean ofNodeFaults,
        @Nullable Part part,
        List<Member> members,
        long usualPerYear) {
    /** A hint and how many members have it. */
    public record SharedHint(
            Member.Shared example, @Nullable String subject, int members) {}

    /** The part, if at least half of the members have it. */
    public @Nullable Part sharedPart() {
        return 2 * members.stream().filter(member -> member.part() != null).count() >= members.size() ? part : null;
    }

    public List<String> nodes() {
        return members.stream().map(Member::node).distinct().sorted().toList();
    }

    public List<Long> jobs() {
        return runs().map(run -> run.id().id()).distinct().sorted().toList();
    }

    public List<Long> users() {
        return runs().map(JobRun::uid).filter(Objects::nonNull).distinct().toList();
    }

    private Stream<JobRun> runs() {
        return members.stream().map(Member::job).filter(Objects::nonNull);
    }

    /** One job or user is blamed only if every member names it. */
    public Scope scope() {
        if (runs().count() < members.size()) {
            return Scope.shared;
        }
        if (jobs().size() == 1) {
            return Scope.one_job;
        }
        // The members of an array or of a heterogeneous job have one owner, named or not.
        long parent = runs().findFirst().orElseThrow().id().parent();
        boolean oneFamily = parent != 0 && runs().allMatch(run -> run.id().parent() == parent);
        boolean oneUid = users().size() == 1 && runs().allMatch(run -> run.uid() != null);
        return oneFamily || oneUid ? Scope.one_user : Scope.shared;
    }

    public long confirmedNodes() {
        return members.stream()
                .filter(Member::confirmed)
                .map(Member::node)
                .distinct()
                .count();
    }

    /** The witness of its members, if all have the same one. */
    public @Nullable String soleWitness() {
        String first = members.get(0).soleWitness();
        return members.stream().allMatch(member -> Objects.equals(member.soleWitness(), first)) ? first : null;
    }

    public boolean hasControllerEvidence() {
        return members.stream().anyMatch(Member::controllerEvidence);
    }

    /** Why it is expected, if all of it that is still open is. */
    public @Nullable Planned planned() {
        List<Member> open = members.stream().filter(Member::open).toList();
        return open.isEmpty() || open.stream().anyMatch(member -> member.planned() == null)
                ? null
                : Planned.valueOf(open.get(0).planned());
    }

    public Severity severity() {
        if (reasonClass == ReasonClass.other || planned() != null) {
            return Severity.info;
        }
        return hasControllerEvidence() ? Severity.critical : Severity.warning;
    }

    /** The hints that at least half of the members have, the commonest first. */
    public List<SharedHint> sharedHints() {
        Map<Cause, List<Member.Shared>> byCause = new EnumMap<>(Cause.class);
        members.forEach(member -> member.hints()
                .forEach(hint -> byCause.computeIfAbsent(hint.cause(), cause -> new ArrayList<>())
                        .add(hint)));
        return byCause.values().stream()
                .filter(hints -> 2 * hints.size() >= members.size())
                .map(hints -> {
                    boolean same = hints.stream()
                            .allMatch(hint ->
                                    Objects.equals(hint.subject(), hints.get(0).subject()));
                    return new SharedHint(hints.get(0), same ? hints.get(0).subject() : null, hints.size());
                })
                // What lies outside the job explains a storm better than how its steps stuck.
                .sorted(Comparator.comparing(
                                (SharedHint hint) -> hint.example().cause().compareTo(Cause.filesystem) < 0)
                        .thenComparing(hint -> -hint.members()))
                .toList();
    }
}

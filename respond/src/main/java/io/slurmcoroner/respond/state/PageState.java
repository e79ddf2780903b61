package io.slurmcoroner.respond.state;

import io.slurmcoroner.schemas.Severity;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One call for a person. It outlives the ids of its incidents, which change as lines arrive.
 *
 * @param severity fixed when it fires, since to Alertmanager another severity is another alert
 * @param incidents those that keep it alive, or will make it fire: each was live, or took over from one that was
 * @param since when it entered its phase or its round
 * @param told the last phase of this round that the webhook has been told of
 * @param earlier the incidents that it fired for before it last cleared, by which a flapping node is known
 * @param round 1, and one more each time that it fires again after having been muted
 * @param muted why nobody is reminded of it, although it is not resolved
 * @param faultSince since when it has had a fault that nobody has taken, by the responder's clock
 * @param undelivered why its last news has not reached an output, by the output's name
 */
public record PageState(
        Subject subject,
        Phase phase,
        Severity severity,
        List<String> incidents,
        Instant since,
        Instant firedAt,
        Phase told,
        List<String> earlier,
        int round,
        @Nullable String muted,
        @Nullable Ack ack,
        @Nullable Instant faultSince,
        Map<String, String> undelivered)
        implements StateEntry {

    /** Quiet has not fired: it is waiting, or a storm speaks for it. */
    public enum Phase {
        QUIET,
        FIRING,
        CLEARED
    }

    /** A node by its name; a storm, or an incident with no node, by the first id that it had. */
    public record Subject(String cluster, SubjectKind kind, String name) {}

    /** What a page is about. */
    public enum SubjectKind {
        NODE,
        STORM,
        INCIDENT
    }

    /** The incidents that a person has taken, and when they last said so. */
    public record Ack(Instant at, List<String> incidents) {}

    public static PageState quiet(Subject subject, Severity severity, Instant now) {
        return new PageState(
                subject,
                Phase.QUIET,
                severity,
                List.of(),
                now,
                now,
                Phase.QUIET,
                List.of(),
                1,
                null,
                null,
                null,
                Map.of());
    }

    @Override
    public String key() {
        return "page/" + subject.cluster() + "/" + EnumNames.of(subject.kind()) + "/" + subject.name();
    }

    /** The earlier incidents, then the present ones. */
    public List<String> allIds() {
        return Stream.concat(earlier.stream(), incidents.stream()).distinct().toList();
    }

    public boolean acknowledges(String incident) {
        return ack != null && ack.incidents().contains(incident);
    }

    public PageState with(List<String> ids) {
        return new PageState(
                subject,
                phase,
                severity,
                List.copyOf(ids),
                since,
                firedAt,
                told,
                earlier,
                round,
                muted,
                ack,
                faultSince,
                undelivered);
    }

    public PageState with(Ack taken) {
        return new PageState(
                subject,
                phase,
                severity,
                incidents,
                since,
                firedAt,
                told,
                earlier,
                round,
                muted,
                taken,
                faultSince,
                undelivered);
    }

    public PageState fired(Severity fixed, Instant now) {
        boolean again = phase == Phase.FIRING;
        return new PageState(
                subject,
                Phase.FIRING,
                fixed,
                incidents,
                now,
                again ? firedAt : now,
                Phase.QUIET,
                earlier,
                again ? round + 1 : 1,
                null,
                ack,
                faultSince,
                undelivered);
    }

    public PageState mutedAs(String why) {
        return new PageState(
                subject,
                phase,
                severity,
                incidents,
                since,
                firedAt,
                told,
                earlier,
                round,
                why,
                ack,
                faultSince,
                undelivered);
    }

    public PageState cleared(Instant now) {
        return new PageState(
                subject,
                Phase.CLEARED,
                severity,
                List.of(),
                now,
                firedAt,
                told,
                incidents,
                round,
                muted,
                null,
                null,
                undelivered);
    }

    public PageState toldOf(Phase news) {
        return new PageState(
                subject,
                phase,
                severity,
                incidents,
                since,
                firedAt,
                news,
                earlier,
                round,
                muted,
                ack,
                faultSince,
                undelivered);
    }

    public PageState withFaultSince(@Nullable Instant first) {
        return new PageState(
                subject,
                phase,
                severity,
                incidents,
                since,
                firedAt,
                told,
                earlier,
                round,
                muted,
                ack,
                first,
                undelivered);
    }

    /** With no reason, the output has it. */
    public PageState withUndelivered(String output, @Nullable String why) {
        Map<String, String> owed = new TreeMap<>(undelivered);
        owed.compute(output, (name, before) -> why);
        return new PageState(
                subject,
                phase,
                severity,
                incidents,
                since,
                firedAt,
                told,
                earlier,
                round,
                muted,
                ack,
                faultSince,
                owed);
    }
}

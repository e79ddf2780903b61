package io.slurmcoroner.respond.state;

import io.slurmcoroner.schemas.Severity;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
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
 * @param urgency fixed when it fires; null before that, and on a page that an earlier release fired
 * @param notice the text of a page that has no incident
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
        Map<String, String> undelivered,
        @Nullable Urgency urgency,
        @Nullable Notice notice)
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

    /** A page wakes somebody. A ticket is a routine fault, of which a webhook hears only in the digest. */
    public enum Urgency {
        PAGE,
        TICKET,
        DIGEST
    }

    /** What is said of a whole cluster. */
    public record Notice(String summary, List<String> details) {}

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
                Map.of(),
                null,
                null);
    }

    /** A firing page with no incident. */
    public static PageState of(String cluster, String name, Urgency urgency, Notice notice, Instant now) {
        Severity severity = urgency == Urgency.DIGEST ? Severity.info : Severity.warning;
        return quiet(new Subject(cluster, SubjectKind.INCIDENT, name), severity, now)
                .fired(severity, urgency, now)
                .with(notice);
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
        return changed(page -> page.incidents = List.copyOf(ids));
    }

    public PageState with(Ack taken) {
        return changed(page -> page.ack = taken);
    }

    public PageState with(Notice text) {
        return changed(page -> page.notice = text);
    }

    public PageState fired(Severity fixed, Urgency how, Instant now) {
        boolean again = phase == Phase.FIRING;
        return changed(page -> {
            page.phase = Phase.FIRING;
            page.severity = fixed;
            page.urgency = how;
            page.since = now;
            page.firedAt = again ? firedAt : now;
            page.round = again ? round + 1 : 1;
            page.told = Phase.QUIET;
            page.muted = null;
            page.undelivered = Map.of();
        });
    }

    public PageState mutedAs(String why) {
        return changed(page -> page.muted = why);
    }

    public PageState cleared(Instant now) {
        return changed(page -> {
            page.phase = Phase.CLEARED;
            page.since = now;
            page.earlier = incidents;
            page.incidents = List.of();
            page.ack = null;
            page.faultSince = null;
        });
    }

    public PageState toldOf(Phase news) {
        return changed(page -> page.told = news);
    }

    public PageState withFaultSince(@Nullable Instant first) {
        return changed(page -> page.faultSince = first);
    }

    /** With no reason, the output has it. */
    public PageState withUndelivered(String output, @Nullable String why) {
        Map<String, String> owed = new TreeMap<>(undelivered);
        owed.compute(output, (name, before) -> why);
        return changed(page -> page.undelivered = owed);
    }

    private PageState changed(Consumer<Draft> change) {
        Draft next = new Draft();
        change.accept(next);
        return new PageState(
                subject,
                next.phase,
                next.severity,
                next.incidents,
                next.since,
                next.firedAt,
                next.told,
                next.earlier,
                next.round,
                next.muted,
                next.ack,
                next.faultSince,
                next.undelivered,
                next.urgency,
                next.notice);
    }

    private final class Draft {
        Phase phase = phase();
        Severity severity = severity();
        List<String> incidents = incidents();
        Instant since = since();
        Instant firedAt = firedAt();
        Phase told = told();
        List<String> earlier = earlier();
        int round = round();

        @Nullable
        String muted = muted();

        @Nullable
        Ack ack = ack();

        @Nullable
        Instant faultSince = faultSince();

        Map<String, String> undelivered = undelivered();

        @Nullable
        Urgency urgency = urgency();

        @Nullable
        Notice notice = notice();
    }
}

package io.slurmcoroner.respond.decide;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.respond.state.AuditRecord;
import io.slurmcoroner.respond.state.PageState;
import io.slurmcoroner.respond.state.PageState.Phase;
import io.slurmcoroner.respond.state.PageState.Subject;
import io.slurmcoroner.respond.state.PageState.SubjectKind;
import io.slurmcoroner.respond.state.PageState.Urgency;
import io.slurmcoroner.respond.state.StateChanges;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.schemas.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Says when a page fires and when it clears.
 *
 * <pre>
 * quiet --due--> firing --nothing open, node calm--> cleared --due--> firing ...
 *                |    ^
 *     ack, or planned |
 *                v    due again: the next round
 *                muted
 * </pre>
 *
 * Whatever changes a phase must first last for the hold. That bridges the gap between a withdrawal and its successor,
 * and between a storm's members and the storm. A restart begins the hold anew.
 */
final class Pages {
    /** How long a cleared page is kept for outputs that could not be reached. */
    private static final Duration KEEP_CLEARED = Duration.ofHours(24);

    /** No wrong time zone makes a line look older than this. */
    private static final Duration BEYOND_ANY_ZONE = Duration.ofHours(26);

    private static final Comparator<Incident> WORST = Comparator.comparing(Incident::getSeverity)
            .thenComparing(Incident::getConfidence)
            .thenComparing(Incident::getRevision)
            .thenComparing(Incident::getId);

    private final ResponsePolicy policy;
    private final StateChanges changes;
    private final PageTable table;
    private final RoutineFaults routine;
    private final Acknowledgements acks;
    private final SnapshotWait confirmation;
    private final LateFaults late;
    private final Stopwatches<String> calling = new Stopwatches<>();
    private final Stopwatches<Subject> flapping = new Stopwatches<>();
    private final Stopwatches<Subject> idle = new Stopwatches<>();

    /** The page that fires for each host or output that alone tells of hangs. */
    private final Map<Witness, Subject> witnesses = new HashMap<>();

    /** The open incidents that were due at the last decision, but for Slurm's confirmation. */
    private final Set<String> unconfirmed = new HashSet<>();

    private record Witness(String cluster, String name) {}

    Pages(
            ResponsePolicy policy,
            PageTable table,
            RoutineFaults routine,
            SnapshotWait confirmation,
            LateFaults late,
            StateChanges changes) {
        this.confirmation = confirmation;
        this.late = late;
        this.policy = policy;
        this.changes = changes;
        this.table = table;
        this.routine = routine;
        acks = new Acknowledgements(table, changes);
    }

    void accept(Incident incident, Instant now) {
        table.accept(incident, now);
    }

    /** Comes before the commands are decided, since an ack stops them. */
    void takeUpNews(Instant now) {
        table.join(now).forEach(idle::reset);
        acks.takeUp(now);
    }

    boolean acknowledged(Incident incident) {
        return acks.cover(incident);
    }

    /** A kill failure waits like any outage while {@code resuming} says that a command is at work on it. */
    void decide(Tick tick, Predicate<Incident> resuming) {
        unconfirmed.clear();
        witnesses.clear();
        table.all().stream().filter(page -> page.phase() == Phase.FIRING).forEach(this::noteWitnesses);
        for (PageState stored : table.all()) {
            if (stored.notice() != null) {
                forgetIfPast(stored, tick);
                continue;
            }
            List<Incident> open = table.openOf(stored);
            PageState page = timed(stored, open, tick.now());
            boolean ringing = page.phase() == Phase.FIRING && page.muted() == null;
            // A ticket has woken nobody, and must not hide that its node is back in service and broken.
            List<Incident> candidates = ringing
                    ? open.stream()
                            .filter(each -> page.urgency() == Urgency.TICKET
                                    && IncidentFilter.isNodeFault(each)
                                    && callsForAPerson(each))
                            .toList()
                    : open;
            if (ringing && candidates.isEmpty()) {
                muteIfNobodyIsNeeded(page, open, tick.now());
            } else {
                Optional<Incident> due = candidates.stream()
                        .filter(incident -> isDue(page, incident, tick, resuming))
                        .max(WORST)
                        .or(() -> dueAsFlapping(page, open, tick));
                if (due.isPresent()) {
                    fire(page, due.get(), tick.now());
                    continue;
                }
            }
            if (open.isEmpty()) {
                endIfCalm(page, tick);
            }
        }
        List.of(calling, flapping, idle).forEach(Stopwatches::stopUnasked);
    }

    private void forgetIfPast(PageState notice, Tick tick) {
        if ((notice.phase() == Phase.CLEARED || notice.urgency() == Urgency.DIGEST)
                && tick.reached(notice.since().plus(KEEP_CLEARED))) {
            table.forget(notice);
        }
    }

    /** The wait runs on the responder's clock, since a log's may be hours off. It is stored, to outlast a restart. */
    private PageState timed(PageState page, List<Incident> open, Instant now) {
        boolean faulty = open.stream().anyMatch(this::isUntakenFault);
        return faulty == (page.faultSince() != null) ? page : table.store(page.withFaultSince(faulty ? now : null));
    }

    private boolean isUntakenFault(Incident incident) {
        return incident.getPlanned() == null
                && !incident.getOldNews()
                && policy.filter().passes(incident)
                && !acks.cover(incident);
    }

    private boolean callsForAPerson(Incident incident) {
        return isUntakenFault(incident) && table.stormOf(incident) == null;
    }

    /** Forged lines can make a storm around a real fault. That storm will never page, and so must not silence it. */
    private boolean isAloneInItsStorm(Incident incident, Instant now) {
        PageState storm = table.stormOf(incident);
        return storm != null
                && storm.phase() == Phase.QUIET
                && incident.getConfirmedBySlurm()
                && isUntakenFault(incident)
                && table.openOf(storm).stream().allMatch(SnapshotWait::isOwed)
                && confirmation.isPolled(incident.getCluster(), storm.since(), now);
    }

    private boolean isDue(PageState page, Incident incident, Tick tick, Predicate<Incident> resuming) {
        if (!(callsForAPerson(incident) || isAloneInItsStorm(incident, tick.now()))
                || witnessHasPaged(incident, page)) {
            return false;
        }
        // The service has already kept a storm's member back for storm.interval, a third of the default hold.
        Duration hold = table.stormOf(incident) == null
                ? policy.hold()
                : policy.hold().multipliedBy(2).dividedBy(3);
        Instant due = calling.since(incident.getId(), tick.now()).plus(hold);
        boolean urgent =
                incident.getKind() == IncidentKind.storm || (isKillFailure(incident) && !resuming.test(incident));
        if (!urgent) {
            Instant seen = requireNonNull(page.faultSince());
            Instant since = IncidentTimes.earlier(
                    seen, IncidentTimes.faultSince(incident).orElse(seen).plus(BEYOND_ANY_ZONE));
            due = IncidentTimes.later(
                    due, since.plus(timing(incident.getCluster()).waitFor()));
        }
        if (!tick.reached(due) || late.holdsBack(incident, tick)) {
            return false;
        }
        boolean believed = confirmation.allows(incident, due, tick);
        if (!believed) {
            unconfirmed.add(incident.getId());
        }
        return believed;
    }

    private void noteWitnesses(PageState firing) {
        table.known(firing.incidents()).stream()
                .flatMap(incident -> witnessOf(incident).stream())
                .forEach(witness -> witnesses.putIfAbsent(witness, firing.subject()));
    }

    /** A node's log speaks for one node, however many it names. */
    private boolean witnessHasPaged(Incident incident, @Nullable PageState own) {
        return witnessOf(incident)
                .map(witnesses::get)
                .filter(paged -> own == null || !paged.equals(own.subject()))
                .isPresent();
    }

    private static Optional<Witness> witnessOf(Incident incident) {
        return Optional.ofNullable(incident.getSoleWitness()).map(name -> new Witness(incident.getCluster(), name));
    }

    private static boolean isKillFailure(Incident incident) {
        return switch (incident.getKind()) {
            case unkillable_step -> true;
            case node_outage -> IncidentFilter.classesOf(incident).anyMatch(ReasonClass.kill_failed::equals);
            case stuck_completing, node_fault, storm, repeated_kills, other -> false;
        };
    }

    /** The node's latest incident, if it has come and gone often enough, whether or not it is out now. */
    private Optional<Incident> dueAsFlapping(PageState page, List<Incident> open, Tick tick) {
        OutageSeries series = seriesOf(page);
        boolean flaps = page.phase() != Phase.FIRING
                && series.outages() >= timing(page.subject().cluster()).flappingOutages()
                && series.includesAny(page.incidents())
                && open.stream().allMatch(this::callsForAPerson)
                && series.incidents().stream().noneMatch(page::acknowledges);
        if (!flaps) {
            return Optional.empty();
        }
        Instant due = flapping.since(page.subject(), tick.now()).plus(policy.hold());
        return tick.reached(due)
                        && open.stream().noneMatch(each -> late.holdsBack(each, tick))
                        && table.known(List.copyOf(series.incidents())).stream()
                                .anyMatch(each -> confirmation.allows(each, due, tick))
                ? latest(page.incidents())
                : Optional.empty();
    }

    private void fire(PageState page, Incident incident, Instant now) {
        Urgency urgency = routine.count(page, incident, now);
        PageState fired = table.store(page.fired(incident.getSeverity(), urgency, now));
        noteWitnesses(fired);
        int flaps = flapsOf(fired);
        String prefix = flaps == 0 ? "" : "flapping, " + Text.count(flaps, "outage") + " in a row: ";
        changes.audit(AuditRecord.of(
                now,
                urgency == Urgency.TICKET ? "routine" : "paged",
                page,
                incident.getId(),
                prefix + SnapshotWait.summary(incident)));
    }

    /** To clear the page would tell people that the node is back. */
    private void muteIfNobodyIsNeeded(PageState page, List<Incident> open, Instant now) {
        if (!open.isEmpty() && open.stream().allMatch(each -> each.getPlanned() != null || acks.cover(each))) {
            Incident first = open.get(0);
            String why = first.getPlanned() == null ? "acknowledged" : "planned work: " + first.getPlanned();
            table.store(page.mutedAs(why));
            changes.audit(AuditRecord.of(now, "muted", page, first.getId(), why));
        }
    }

    private void endIfCalm(PageState page, Tick tick) {
        Instant since = idle.since(page.subject(), tick.now());
        if (!tick.reached(since.plus(policy.hold()))) {
            return;
        }
        if (page.phase() == Phase.FIRING) {
            Optional<Incident> last = latest(page.incidents());
            if (tick.reached(since.plus(calmOf(page)))) {
                table.store(page.cleared(tick.now()));
                last.ifPresent(ended -> routine.cleared(page, ended));
                String detail = last.flatMap(IncidentNotes::close)
                        .map(note -> "closed " + IncidentNotes.byWhom(note))
                        .or(() -> last.map(Incident::getSummary))
                        .orElse("");
                changes.audit(AuditRecord.of(
                        tick.now(), "cleared", page, last.map(Incident::getId).orElse(null), detail));
            }
            return;
        }
        boolean told = page.phase() == Phase.QUIET || tick.reached(page.since().plus(KEEP_CLEARED));
        boolean mayFlap = seriesOf(page).includesAny(page.incidents());
        if (told
                && (!mayFlap
                        || tick.reached(
                                since.plus(timing(page.subject().cluster()).flappingGap())))) {
            table.forget(page);
        }
    }

    /** How long the node must be back before its page clears. After a kill failure, a person has put it back. */
    private Duration calmOf(PageState page) {
        Incident last = latest(page.incidents()).orElse(null);
        if (last == null || IncidentNotes.close(last).isPresent()) {
            return Duration.ZERO;
        }
        PageTiming timing = timing(page.subject().cluster());
        if (flapsOf(page) > 0) {
            return timing.flappingGap();
        }
        boolean mayRelapse = last.getKind() == IncidentKind.node_outage
                && last.getStatus() == Status.resolved
                && last.getStormId() == null
                && !isKillFailure(last);
        return mayRelapse ? timing.waitFor() : Duration.ZERO;
    }

    /** A node that needs a second page in one series is flapping too, or it would page for each long outage. */
    private int flapsOf(PageState page) {
        OutageSeries series = seriesOf(page);
        int enough = series.includesAny(page.earlier())
                ? 2
                : timing(page.subject().cluster()).flappingOutages();
        return series.outages() >= enough && series.includesAny(page.incidents()) ? series.outages() : 0;
    }

    private OutageSeries seriesOf(PageState page) {
        return OutageSeries.of(
                page.subject().kind() == SubjectKind.NODE ? table.known(page.allIds()) : List.of(), policy);
    }

    private Optional<Incident> latest(List<String> ids) {
        return table.known(ids).stream()
                .max(Comparator.comparing((Incident each) -> each.getStatus() != Status.withdrawn)
                        .thenComparing(each -> each.getStatus() == Status.open
                                ? Instant.MAX
                                : Optional.ofNullable(each.getOverAt()).orElse(Instant.MIN)));
    }

    private PageTiming timing(String cluster) {
        return policy.timing().apply(cluster);
    }

    QuietReason whyQuiet(Incident open) {
        PageState page = table.pageOf(open);
        if (open.getOldNews()) {
            return QuietReason.OLD_NEWS;
        }
        if (open.getPlanned() != null) {
            return QuietReason.PLANNED;
        }
        if (!policy.filter().passes(open)) {
            return QuietReason.FILTERED;
        }
        if (table.stormOf(open) != null) {
            return QuietReason.STORM;
        }
        if (acks.cover(open)) {
            return QuietReason.ACKNOWLEDGED;
        }
        if (witnessHasPaged(open, page)) {
            return QuietReason.SAME_WITNESS;
        }
        if (page == null || page.phase() != Phase.FIRING) {
            return unconfirmed.contains(open.getId()) ? QuietReason.UNCONFIRMED : QuietReason.SHORT;
        }
        if (page.urgency() == Urgency.TICKET) {
            return QuietReason.ROUTINE;
        }
        return seriesOf(page).outages() > 1 ? QuietReason.FLAPPING : QuietReason.SAME_PAGE;
    }

    List<FiredPage> fired() {
        List<FiredPage> fired = new ArrayList<>();
        for (PageState page : table.all()) {
            switch (page.phase()) {
                case QUIET -> {}
                case FIRING -> fired.add(firing(page));
                case CLEARED ->
                    fired.add(new FiredPage(page, latest(page.earlier()).orElse(null), null, 0, Duration.ZERO));
            }
        }
        return fired;
    }

    private FiredPage firing(PageState page) {
        List<Incident> open = table.openOf(page);
        Incident shown = open.stream()
                .max(Comparator.comparing(this::callsForAPerson).thenComparing(WORST))
                .or(() -> latest(page.incidents()))
                .orElse(null);
        boolean covered = open.stream().allMatch(each -> table.stormOf(each) != null);
        PageState storm = covered && shown != null ? table.stormOf(shown) : null;
        String speaker =
                storm != null && storm.phase() == Phase.FIRING ? storm.subject().name() : null;
        return new FiredPage(page, shown, speaker, flapsOf(page), calmOf(page));
    }

    /** The audit gets a problem when it begins or changes, and its end. */
    void received(Receipt receipt, Instant now) {
        PageState sent = receipt.page();
        PageState page = table.get(sent.subject());
        if (page == null || !page.firedAt().equals(sent.firedAt()) || page.round() != sent.round()) {
            return;
        }
        String problem = receipt.problem();
        PageState next = (receipt.told() ? page.toldOf(sent.phase()) : page).withUndelivered(receipt.output(), problem);
        if (!next.undelivered().equals(page.undelivered())) {
            String news = (sent.phase() == Phase.FIRING ? "the page" : "the all-clear") + " to the " + receipt.output();
            String incident = latest(sent.allIds()).map(Incident::getId).orElse(null);
            changes.audit(
                    problem == null
                            ? AuditRecord.of(now, "delivered", page, incident, news)
                            : AuditRecord.of(now, "undelivered", page, incident, news + ": " + problem));
        }
        if (!next.equals(page)) {
            table.store(next);
        }
    }
}

package io.slurmcoroner.respond.decide;

import io.slurmcoroner.respond.state.PageState;
import io.slurmcoroner.respond.state.PageState.Ack;
import io.slurmcoroner.respond.state.PageState.Phase;
import io.slurmcoroner.respond.state.PageState.Subject;
import io.slurmcoroner.respond.state.PageState.SubjectKind;
import io.slurmcoroner.respond.state.StateChanges;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which incident belongs to which page: one page for a node, however many incidents it has, and one for a storm. */
final class PageTable {
    /** The most incidents that are over which a page remembers. */
    private static final int MAX_IDS = 64;

    private final ResponsePolicy policy;
    private final StateChanges changes;
    private final Map<Subject, PageState> pages = new LinkedHashMap<>();
    /** The pages that go by an id, by each id that they have had. */
    private final Map<String, Subject> named = new HashMap<>();

    private final Map<String, Incident> open = new HashMap<>();
    /** The pages' incidents that are over, or no longer pass the filter. */
    private final Map<String, Incident> over = new HashMap<>();
    /** Those that may begin or join a page at the next decision, by when a later revision can have overtaken them. */
    private final Map<String, Incident> arrived = new LinkedHashMap<>();

    PageTable(ResponsePolicy policy, List<PageState> stored, StateChanges changes) {
        this.policy = policy;
        this.changes = changes;
        stored.forEach(this::remember);
    }

    void accept(Incident incident, Instant now) {
        String id = incident.getId();
        PageState page = pageOf(incident);
        boolean wasOpen = open.remove(id) != null;
        over.remove(id);
        arrived.remove(id);
        boolean passes = policy.filter().passes(incident);
        boolean planned = incident.getPlanned() != null;
        // Planned work is info, but must not make a page say that the node is back.
        boolean isOpen = incident.getStatus() == Status.open && (keepsItsFaultsPage(incident) || passes || planned);
        if (isOpen) {
            open.put(id, incident);
        } else if (page != null && page.allIds().contains(id)) {
            over.put(id, incident);
            if (incident.getSupersededBy() != null
                    && page.incidents().contains(id)
                    && (wasOpen || page.phase() != Phase.CLEARED)) {
                handOver(page, id, incident.getSupersededBy());
            }
        }
        if (passes
                && !planned
                && !incident.getHistorical()
                && !incident.getOldNews()
                && (isOpen || endedLately(incident, now))) {
            arrived.put(id, incident);
        }
    }

    /** An outage that ends a node fault is the same fault, whatever its reason: its page goes on, and so does its ack. */
    private boolean keepsItsFaultsPage(Incident outage) {
        PageState page = pageOf(outage);
        String fault = outage.getContinues();
        if (page == null || fault == null || !page.incidents().contains(fault)) {
            return false;
        }
        handOver(page, fault, outage.getId());
        return true;
    }

    /** An outage can come and go between two decisions, and still counts towards flapping. */
    private boolean endedLately(Incident incident, Instant now) {
        Duration gap = policy.timing().apply(incident.getCluster()).flappingGap();
        return OutageSeries.counts(incident, policy)
                && Optional.ofNullable(incident.getOverAt())
                        .filter(end -> Duration.between(end, now).abs().compareTo(gap) < 0)
                        .isPresent();
    }

    private void handOver(PageState page, String withdrawn, String successor) {
        PageState rival = pages.get(named.get(successor));
        if (rival != null && !rival.equals(page)) {
            if (rival.phase() == Phase.FIRING) {
                // Two storms have turned out to be one, and this page clears.
                return;
            }
            if (rival.phase() == Phase.QUIET) {
                forget(rival);
            }
        }
        PageState heir = page.incidents().contains(successor) ? page : joined(page, successor);
        Ack ack = page.ack();
        if (ack != null && page.acknowledges(withdrawn) && !page.acknowledges(successor)) {
            heir = heir.with(new Ack(
                    ack.at(),
                    Stream.concat(ack.incidents().stream(), Stream.of(successor))
                            .toList()));
        }
        if (!heir.equals(page)) {
            store(heir);
        }
    }

    /** Gives each incident that has arrived to its page, and returns the pages that got one. */
    List<Subject> join(Instant now) {
        List<Subject> grown = new ArrayList<>();
        for (Incident incident : arrived.values()) {
            Subject subject = subjectOf(incident);
            PageState page = pages.get(subject);
            if (page == null || (page.phase() == Phase.CLEARED && subject.kind() != SubjectKind.NODE)) {
                page = PageState.quiet(subject, incident.getSeverity(), now);
            }
            boolean isOpen = open.containsKey(incident.getId());
            if (isOpen ? !page.incidents().contains(incident.getId()) : isNewer(incident, page)) {
                if (!isOpen) {
                    over.put(incident.getId(), incident);
                }
                store(joined(page, incident.getId()));
                grown.add(subject);
            }
        }
        arrived.clear();
        return grown;
    }

    /** Every start reads the past again, and what a page has let go of must not come back as news. */
    private boolean isNewer(Incident ended, PageState page) {
        Instant start = ended.getOutage().getStartedAt();
        return !page.allIds().contains(ended.getId())
                && known(page.allIds()).stream()
                        .filter(other -> other.getStatus() != Status.withdrawn)
                        .flatMap(other -> IncidentTimes.knownAt(other).stream())
                        .noneMatch(start::isBefore);
    }

    private PageState joined(PageState page, String id) {
        List<String> ids = new ArrayList<>(page.incidents());
        if (ids.size() >= MAX_IDS) {
            ids.stream().filter(each -> !open.containsKey(each)).findFirst().ifPresent(ids::remove);
        }
        ids.add(id);
        return page.with(ids);
    }

    List<PageState> all() {
        return List.copyOf(pages.values());
    }

    @Nullable
    PageState get(Subject subject) {
        return pages.get(subject);
    }

    @Nullable
    PageState pageOf(Incident incident) {
        return pages.get(subjectOf(incident));
    }

    /** The page that speaks for this member. A storm that cannot page silences nobody. */
    @Nullable
    PageState stormOf(Incident incident) {
        PageState storm = pages.get(named.get(incident.getStormId()));
        return storm == null || storm.phase() == Phase.CLEARED ? null : storm;
    }

    List<Incident> openOf(PageState page) {
        return page.incidents().stream().map(open::get).filter(Objects::nonNull).toList();
    }

    /** The last revisions of those that the topic still has. */
    List<Incident> known(List<String> ids) {
        return ids.stream()
                .map(id -> open.getOrDefault(id, over.get(id)))
                .filter(Objects::nonNull)
                .toList();
    }

    private Subject subjectOf(Incident incident) {
        SubjectKind kind = switch (incident.getKind()) {
            case storm -> SubjectKind.STORM;
            case repeated_kills, other -> SubjectKind.INCIDENT;
            case unkillable_step, stuck_completing, node_outage, node_fault ->
                incident.getNodes().size() == 1 ? SubjectKind.NODE : SubjectKind.INCIDENT;
        };
        return kind == SubjectKind.NODE
                ? new Subject(incident.getCluster(), kind, incident.getNodes().get(0))
                : named.getOrDefault(incident.getId(), new Subject(incident.getCluster(), kind, incident.getId()));
    }

    PageState store(PageState page) {
        remember(page);
        changes.put(page);
        return page;
    }

    void forget(PageState page) {
        release(pages.remove(page.subject()), List.of());
        changes.forget(page);
    }

    private void remember(PageState page) {
        List<String> ids = page.allIds();
        release(pages.put(page.subject(), page), ids);
        if (page.subject().kind() != SubjectKind.NODE) {
            ids.forEach(id -> {
                if (page.phase() != Phase.CLEARED || !named.containsKey(id)) {
                    named.put(id, page.subject());
                }
            });
        }
    }

    private void release(@Nullable PageState before, List<String> kept) {
        if (before != null) {
            before.allIds().stream().filter(id -> !kept.contains(id)).forEach(id -> {
                named.remove(id, before.subject());
                over.remove(id);
            });
        }
    }
}

package io.slurmcoroner.views.model;

import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Status;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The last revision of every incident, indexed so that what is out now is found without reading the past. One thread
 * may write while others read.
 */
public final class IncidentStore {
    /** Twenty years at 30 a day. Beyond it the oldest that are over are dropped, and the views say so. */
    public static final int MOST_INCIDENTS = 200_000;

    private static final Comparator<StoredIncident> OLDEST_FIRST =
            Comparator.comparing(StoredIncident::outline, Chronology.INCIDENTS);

    private final int limit;
    private final Map<String, StoredIncident> byId = new HashMap<>();
    private final NavigableSet<StoredIncident> byStart = new TreeSet<>(OLDEST_FIRST);
    private final NavigableSet<StoredIncident> goingOn = new TreeSet<>(OLDEST_FIRST);
    private final Map<NodeId, NavigableSet<StoredIncident>> byNode = new HashMap<>();
    private final Map<String, ClusterSpan> spans = new HashMap<>();
    private volatile Consumer<Incident> listener = incident -> {};
    private volatile Runnable clearListener = () -> {};
    private long dropped;

    public IncidentStore() {
        this(MOST_INCIDENTS);
    }

    IncidentStore(int limit) {
        this.limit = limit;
    }

    /** The listener hears the outline of each new revision, on the thread that writes. */
    public void onChange(Consumer<Incident> newListener) {
        listener = newListener;
    }

    /** The listener hears that every incident was forgotten. */
    public void onClear(Runnable newListener) {
        clearListener = newListener;
    }

    public void clear() {
        synchronized (this) {
            Stream.of(byId, byNode, spans).forEach(Map::clear);
            byStart.clear();
            goingOn.clear();
            dropped = 0;
        }
        clearListener.run();
    }

    /** Takes the record unless a later revision is known. */
    public void put(Incident incident) {
        StoredIncident stored = new StoredIncident(incident);
        synchronized (this) {
            StoredIncident known = byId.get(incident.getId());
            if (known != null && known.outline().getRevision() > incident.getRevision()) {
                return;
            }
            remove(incident.getId());
            add(stored);
            if (byId.size() > limit) {
                dropOldest();
            }
        }
        listener.accept(stored.outline());
    }

    private void add(StoredIncident stored) {
        Incident incident = stored.outline();
        byId.put(incident.getId(), stored);
        byStart.add(stored);
        if (incident.getStatus() == Status.withdrawn) {
            return;
        }
        if (incident.getStatus() == Status.open) {
            goingOn.add(stored);
        }
        NodeId node = NodeId.of(incident);
        if (node != null) {
            byNode.computeIfAbsent(node, any -> new TreeSet<>(OLDEST_FIRST)).add(stored);
        }
        spans.put(
                incident.getCluster(),
                spans.getOrDefault(incident.getCluster(), ClusterSpan.NONE)
                        .with(Chronology.first(incident), incident.getHistorical())
                        .with(Chronology.last(incident), incident.getHistorical()));
    }

    public synchronized void remove(String id) {
        StoredIncident stored = byId.remove(id);
        if (stored != null) {
            byStart.remove(stored);
            goingOn.remove(stored);
            byNode.computeIfPresent(NodeId.of(stored.outline()), (node, past) -> {
                past.remove(stored);
                return past.isEmpty() ? null : past;
            });
        }
    }

    private void dropOldest() {
        StoredIncident oldest = byStart.stream()
                .filter(each -> !goingOn.contains(each))
                .findFirst()
                .orElse(byStart.first());
        remove(oldest.outline().getId());
        dropped++;
    }

    /** Also one that was withdrawn, since an alert may still link to it. */
    public synchronized Optional<StoredIncident> find(String id) {
        return Optional.ofNullable(byId.get(id));
    }

    public List<StoredIncident> newestFirst() {
        return newest(Integer.MAX_VALUE, any -> true);
    }

    public synchronized List<StoredIncident> newest(int count, Predicate<Incident> wanted) {
        return byStart.descendingSet().stream()
                .filter(each -> each.outline().getStatus() != Status.withdrawn && wanted.test(each.outline()))
                .limit(count)
                .toList();
    }

    /** The outlines of those that are open, oldest first. */
    public synchronized List<Incident> goingOn() {
        return outlines(goingOn);
    }

    /** The outlines of a node's hangs and outages, oldest first. */
    public synchronized List<Incident> of(NodeId node) {
        return outlines(byNode.getOrDefault(node, Collections.emptyNavigableSet()));
    }

    public synchronized Map<String, ClusterSpan> spans() {
        return Map.copyOf(spans);
    }

    public synchronized long dropped() {
        return dropped;
    }

    private static List<Incident> outlines(Collection<StoredIncident> stored) {
        return stored.stream().map(StoredIncident::outline).toList();
    }
}

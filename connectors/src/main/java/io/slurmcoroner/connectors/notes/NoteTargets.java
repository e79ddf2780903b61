package io.slurmcoroner.connectors.notes;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.kafka.TopicReader;
import io.slurmcoroner.connectors.lookup.Listed;
import io.slurmcoroner.connectors.lookup.Lookup;
import io.slurmcoroner.connectors.lookup.LookupTerms;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.notes.OperatorNote.Verb;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Finds what a person means by an id, a node or a host list, among the published incidents. */
public final class NoteTargets implements AutoCloseable {
    private static final Comparator<NoteTarget> BY_START =
            Comparator.comparing(NoteTarget::startedAt, Comparator.nullsFirst(Comparator.naturalOrder()));

    private final Map<String, NoteTarget> byId = new LinkedHashMap<>();
    private final Lookup lookup;
    private final Consumer<ConsumerRecord<byte[], byte[]>> remember;

    public NoteTargets(Kafka kafka, Consumer<String> skipped) {
        remember = TopicReader.decoding(Codec.INCIDENTS, each -> byId.put(each.getId(), NoteTarget.of(each)), skipped);
        lookup = new Lookup(kafka, Listed.INCIDENTS);
    }

    /**
     * The incident with this id, or the node's open incidents. A node with none stands for its latest, as it may be
     * flapping, but nothing that is over can be closed.
     *
     * @param cluster null for any
     */
    public List<NoteTarget> find(String word, @Nullable String cluster, Verb verb) {
        lookup.find(Set.of(LookupTerms.incident(word), LookupTerms.node(word)), remember);
        List<NoteTarget> found = byId.containsKey(word) ? List.of(standing(word)) : ofNode(word, cluster);
        NoteTarget first = found.get(0);
        if (verb == Verb.CLOSE && first.status() != Status.open) {
            throw Failure.of("there is nothing to close: " + first.id() + " is resolved already");
        }
        return found;
    }

    /** A page may show an id that has since been superseded. */
    private NoteTarget standing(String id) {
        Set<String> seen = new HashSet<>();
        for (NoteTarget each = byId.get(id); each != null && seen.add(each.id()); each = successor(each)) {
            if (each.status() != Status.withdrawn) {
                return each;
            }
        }
        throw Failure.of(
                id + " was withdrawn, as later lines showed it to be wrong; `coroner status` lists what is open");
    }

    private @Nullable NoteTarget successor(NoteTarget withdrawn) {
        String id = withdrawn.supersededBy();
        if (id != null && !byId.containsKey(id)) {
            lookup.find(Set.of(LookupTerms.incident(id)), remember);
        }
        return byId.get(id);
    }

    private List<NoteTarget> ofNode(String node, @Nullable String cluster) {
        List<NoteTarget> all = byId.values().stream()
                .filter(each -> node.equals(each.node()) && each.status() != Status.withdrawn)
                .filter(each -> cluster == null || cluster.equalsIgnoreCase(each.cluster()))
                .sorted(BY_START)
                .toList();
        if (all.isEmpty()) {
            throw Failure.of(
                    !HostList.isName(node) && HostList.isValid(node)
                            ? node + " is a host list; give one node or one id, such as the storm's"
                            : "no incident has the id or the node " + node
                                    + (cluster == null ? "" : " in cluster " + cluster)
                                    + "; `coroner status` lists what is open");
        }
        List<NoteTarget> open =
                all.stream().filter(each -> each.status() == Status.open).toList();
        requireOne(clustersOf((open.isEmpty() ? all : open).stream()), node + " is a node of several clusters");
        return open.isEmpty() ? all.subList(all.size() - 1, all.size()) : open;
    }

    /**
     * The cluster that these nodes are in. A healthy node is in no incident, so this can only be inferred.
     *
     * @param named what the person or the settings said, if anything
     * @param doubts hears of what may be a slip
     */
    public Optional<String> clusterOf(List<String> nodes, Optional<String> named, Consumer<String> doubts) {
        Set<String> names = Set.copyOf(nodes);
        lookup.find(
                Stream.concat(
                                Stream.of(LookupTerms.FIRST_AND_LAST),
                                names.stream().map(LookupTerms::node))
                        .toList(),
                remember);
        Set<String> all = clustersOf(byId.values().stream());
        Set<String> theirs =
                clustersOf(byId.values().stream().filter(each -> each.node() != null && names.contains(each.node())));
        Optional<String> cluster = named.map(name -> all.contains(name)
                        ? name
                        : all.stream()
                                .filter(name::equalsIgnoreCase)
                                .findFirst()
                                .orElse(name))
                .or(() -> requireOne(theirs.isEmpty() ? all : theirs, "these nodes may be in any of several clusters"));
        if (cluster.filter(theirs::contains).isEmpty()) {
            doubts.accept(
                    "no incident" + cluster.map(name -> " of cluster " + name).orElse("")
                            + " has named one of these nodes, so the names could not be checked");
        }
        return cluster;
    }

    private static Set<String> clustersOf(Stream<NoteTarget> targets) {
        return targets.map(NoteTarget::cluster).collect(Collectors.toCollection(TreeSet::new));
    }

    private static Optional<String> requireOne(Set<String> clusters, String problem) {
        if (clusters.size() > 1) {
            throw Failure.usage(problem + " (" + String.join(", ", clusters) + "); give --cluster");
        }
        return clusters.stream().findFirst();
    }

    /** Whether the service publishes these incidents with a note of that time, soon enough. */
    public boolean awaitNoted(List<NoteTarget> targets, Instant at, Duration patience) {
        long start = System.nanoTime();
        while (!targets.stream()
                .allMatch(each -> requireNonNull(byId.get(each.id())).noted().contains(at))) {
            if (Duration.ofNanos(System.nanoTime() - start).compareTo(patience) > 0) {
                return false;
            }
            lookup.poll(remember);
        }
        return true;
    }

    @Override
    public void close() {
        lookup.close();
    }
}

package io.slurmcoroner.input.notes;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.notes.OperatorNote.Verb;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A window in which a node's outage is expected, since an operator said so. Times are epoch milliseconds.
 *
 * <p>Each silence note gives one window, which the first end-silence note after it cuts short. Windows may overlap.
 * The order and the repetition of the notes do not matter, and notes with other verbs are passed over.
 *
 * @param until the first moment that it no longer covers
 */
public record Silence(
        long from, long until, String by, @Nullable String text) {
    private static final Comparator<Silence> OLDEST_FIRST = Comparator.comparingLong(Silence::from)
            .thenComparingLong(Silence::until)
            .thenComparing(Silence::by)
            .thenComparing(Silence::text, Comparator.nullsFirst(Comparator.naturalOrder()));

    /** The windows of one node, oldest first, from notes that all name it. */
    public static List<Silence> windows(Collection<OperatorNote> ofOneNode) {
        NavigableSet<Long> ends = ofOneNode.stream()
                .filter(note -> note.verb() == Verb.END_SILENCE)
                .map(OperatorNote::at)
                .collect(Collectors.toCollection(TreeSet::new));
        return ofOneNode.stream()
                .filter(note -> note.verb() == Verb.SILENCE)
                .map(note -> {
                    long ended = Objects.requireNonNullElse(ends.higher(note.at()), Long.MAX_VALUE);
                    return new Silence(
                            note.at(), Math.min(requireNonNull(note.until()), ended), note.by(), note.text());
                })
                .distinct()
                .sorted(OLDEST_FIRST)
                .toList();
    }

    /** The windows of each node that has any, from the notes of one cluster. */
    public static Map<String, List<Silence>> byNode(Collection<OperatorNote> ofOneCluster) {
        Map<String, List<OperatorNote>> notes = new TreeMap<>();
        for (OperatorNote note : ofOneCluster) {
            if (note.verb().isAboutNodes()) {
                HostList.expand(requireNonNull(note.nodes()))
                        .forEach(node -> notes.computeIfAbsent(node, unused -> new ArrayList<>())
                                .add(note));
            }
        }
        Map<String, List<Silence>> windows = new TreeMap<>();
        notes.forEach((node, own) -> windows.put(node, windows(own)));
        windows.values().removeIf(List::isEmpty);
        return windows;
    }

    public boolean covers(long time) {
        return from <= time && time < until;
    }
}

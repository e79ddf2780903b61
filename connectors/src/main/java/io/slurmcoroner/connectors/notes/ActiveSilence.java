package io.slurmcoroner.connectors.notes;

import io.slurmcoroner.input.notes.OperatorNote;
import io.slurmcoroner.input.notes.Silence;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** A silence that lasts now, and the nodes on which it has not been ended. */
public record ActiveSilence(String cluster, Silence window, List<String> nodes) {
    /** By cluster, then oldest first. */
    public static List<ActiveSilence> of(List<OperatorNote> notes, Instant now) {
        List<ActiveSilence> active = new ArrayList<>();
        notes.stream()
                // An end may be of any age, but what has run out need not be expanded.
                .filter(note -> note.until() == null || note.until() > now.toEpochMilli())
                .collect(Collectors.groupingBy(OperatorNote::cluster))
                .forEach((cluster, own) -> {
                    Map<Silence, List<String>> nodes = new HashMap<>();
                    Silence.byNode(own)
                            .forEach((node, windows) -> windows.stream()
                                    .filter(window -> window.until() > now.toEpochMilli())
                                    .forEach(window -> nodes.computeIfAbsent(window, unused -> new ArrayList<>())
                                            .add(node)));
                    nodes.forEach((window, names) -> active.add(new ActiveSilence(cluster, window, names)));
                });
        active.sort(Comparator.comparing(ActiveSilence::cluster)
                .thenComparing(each -> each.window().from()));
        return active;
    }

    /** As far as it covers these nodes. */
    public ActiveSilence on(Set<String> asked) {
        return new ActiveSilence(
                cluster, window, nodes.stream().filter(asked::contains).toList());
    }
}

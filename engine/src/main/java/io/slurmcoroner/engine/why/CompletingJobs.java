package io.slurmcoroner.engine.why;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.snapshot.JobOwner;
import io.slurmcoroner.input.text.Text;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The jobs that saved {@code squeue} output shows in COMPLETING. */
public final class CompletingJobs {
    private static final int NODES_NAMED = 5;

    private CompletingJobs() {}

    /** Where they gather. One moment's output does not say for how long, so it opens no incident. */
    public static Optional<String> byNode(List<JobOwner> rows) {
        Map<String, Integer> jobs = new TreeMap<>();
        List<JobOwner> completing = rows.stream()
                .filter(row -> row.completingOn() != null)
                .distinct()
                .toList();
        for (JobOwner row : completing) {
            HostList.expand(requireNonNull(row.completingOn())).forEach(node -> jobs.merge(node, 1, Integer::sum));
        }
        String nodes = jobs.entrySet().stream()
                .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
                .limit(NODES_NAMED)
                .map(each -> Text.number(each.getValue()) + " on " + each.getKey())
                .collect(Collectors.joining(", "));
        return completing.isEmpty()
                ? Optional.empty()
                : Optional.of("squeue shows " + Text.count(completing.size(), "job") + " in COMPLETING: " + nodes
                        + (jobs.size() > NODES_NAMED ? ", ..." : ".")
                        + " If they stay, look there for a slow epilog or a process in state D.");
    }
}

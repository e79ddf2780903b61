package io.slurmcoroner.engine.rules.part;

import io.slurmcoroner.engine.explain.Catalogue;
import io.slurmcoroner.engine.explain.ErrorLines;
import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Which of the lines that a host logs in one minute are kept. */
public final class HostMinutes {
    private static final int MOST_SERVERS = 8;

    private HostMinutes() {}

    /**
     * A few errors, the first and the last line of each other kind, the last about each file server,
     * and those that tell which devices are broken.
     */
    public static List<Fact> bounded(List<Fact> lines, Catalogue catalogue) {
        return Evidence.sorted(
                Evidence.bounded(Evidence.all(lines, fact -> !fact.is(Kind.ERROR)), kind -> 1),
                lastOfEachServer(lines),
                KernelFaults.bounded(lines, catalogue),
                ErrorLines.bounded(Evidence.all(lines, fact -> fact.is(Kind.KERNEL_GPU))),
                ErrorLines.bounded(Evidence.all(lines, fact -> fact.is(Kind.ERROR))));
    }

    /** So that one server's return cannot hide that another is still away. */
    private static List<Fact> lastOfEachServer(List<Fact> lines) {
        Map<String, Fact> last = new TreeMap<>();
        for (Fact line : lines) {
            if (line.is(Kind.KERNEL_FILESYSTEM) || line.is(Kind.KERNEL_FILESYSTEM_BACK)) {
                last.put(String.valueOf(line.message().text()), line);
            }
        }
        return last.values().stream().limit(MOST_SERVERS).toList();
    }
}

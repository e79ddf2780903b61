package io.slurmcoroner.engine.correlate;

import io.slurmcoroner.engine.format.PackedFacts;
import io.slurmcoroner.engine.hop.ToCorrelate;
import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.rules.diagnosis.HostLines;
import io.slurmcoroner.engine.rules.hang.Hang;
import io.slurmcoroner.engine.rules.part.HostMinutes;
import io.slurmcoroner.engine.rules.part.KernelFaults;
import io.slurmcoroner.engine.state.Key;
import io.slurmcoroner.engine.state.Table;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The lines about the hosts that stand for a node. A host's name need not be the node's. */
final class NodeHosts {
    /** One host with more nodes than this is a test rig. */
    private static final int MOST_NODES = 1000;

    /** Of minutes in which a host logged an error: two days of them without a break. */
    private static final int MOST_MINUTES = 3000;

    /** The nodes that a host's lines have named, apart from its own name. */
    record NamedNodes(List<String> nodes) {}

    private NodeHosts() {}

    /** Files a host's minute, and returns the nodes for which that is news. */
    static List<String> add(CorrelateTables tables, ToCorrelate.HostMinute minute) {
        Key key = Key.of(minute.origin())
                .and(HostLines.minuteOf(minute.lines().get(0).at()));
        PackedFacts.Facts row = tables.hostMinutes.get(key);
        List<Fact> before = row == null ? List.of() : row.all();
        List<Fact> after = HostMinutes.bounded(Evidence.sorted(before, minute.lines()), tables.rules.catalogue());
        if (after.equals(before)) {
            return List.of();
        }
        tables.hostMinutes.grow(key, new PackedFacts.Facts(after), tables.expiry.ofLine());
        fileFaults(tables, minute.origin(), key, after);
        return Stream.concat(Stream.of(minute.origin()), namedBy(tables, minute.origin()).stream())
                .toList();
    }

    /** They get rows of their own, so that the search for a broken node reads no other errors. */
    private static void fileFaults(CorrelateTables tables, String origin, Key key, List<Fact> minute) {
        List<Fact> lines =
                Evidence.all(minute, line -> line.timed() && KernelFaults.bearsOn(line, tables.rules.catalogue()));
        PackedFacts.Facts before = tables.faultLines.get(key);
        if (!lines.isEmpty() && (before == null || !lines.equals(before.all()))) {
            tables.faultLines.grow(key, new PackedFacts.Facts(lines), tables.expiry.ofLine());
            long from = HostLines.minuteOf(lines.get(0).at());
            // A cloud node's boot is no reason to look at it.
            if (lines.stream().anyMatch(line -> !line.is(Kind.KERNEL_BOOT))) {
                tables.markNode(origin, from);
            }
        }
    }

    static void link(CorrelateTables tables, Hang hang) {
        for (String origin : hang.origins()) {
            if (!origin.equals(hang.node())) {
                List<String> nodes = Stream.concat(namedBy(tables, origin).stream(), Stream.of(hang.node()))
                        .distinct()
                        .sorted()
                        .limit(MOST_NODES)
                        .toList();
                tables.hostNodes.update(Key.of(origin), new NamedNodes(nodes), tables.expiry.ofIncident(false));
            }
        }
    }

    static HostLines linesOf(CorrelateTables tables, Set<String> origins, Consumer<Key> used) {
        return (from, to) -> {
            List<Fact> found = new ArrayList<>();
            for (String origin : origins) {
                for (Table.Row<PackedFacts.Facts> row :
                        tables.hostMinutes.between(Key.of(origin), HostLines.minuteOf(from), to)) {
                    used.accept(row.key());
                    found.addAll(Evidence.all(row.value().all(), fact -> fact.at() >= from && fact.at() <= to));
                }
            }
            return Evidence.sorted(found);
        };
    }

    /** Adds the lines since a time that tell of a fault or its end. Returns false if there are too many minutes to read. */
    static boolean readFaults(
            CorrelateTables tables, Set<String> origins, long from, List<Fact> lines, Consumer<Key> used) {
        List<Table.Row<PackedFacts.Facts>> rows = new ArrayList<>();
        for (String origin : origins) {
            tables.hostMinutes.scan(
                    Key.of(origin).and(HostLines.minuteOf(from)),
                    Key.of(origin),
                    true,
                    row -> rows.add(row) && rows.size() <= MOST_MINUTES);
        }
        for (Table.Row<PackedFacts.Facts> row : rows) {
            if (lines.addAll(Evidence.all(
                    row.value().all(),
                    line -> line.at() >= from && KernelFaults.bearsOn(line, tables.rules.catalogue())))) {
                used.accept(row.key());
            }
        }
        lines.sort(null);
        return rows.size() <= MOST_MINUTES;
    }

    private static List<String> namedBy(CorrelateTables tables, String origin) {
        NamedNodes row = tables.hostNodes.get(Key.of(origin));
        return row == null ? List.of() : row.nodes();
    }
}

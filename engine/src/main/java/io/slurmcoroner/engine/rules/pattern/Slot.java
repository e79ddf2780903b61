package io.slurmcoroner.engine.rules.pattern;

import static java.util.Objects.requireNonNullElse;

import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.schemas.Part;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The members of one family that started in one stretch of time as long as the storm gap.
 *
 * <p>They are all within the gap of each other, so storms are found from slots alone, without reading their members.
 * And as two storms are more than the gap apart, the first slot names a storm, and keeps doing so as it grows.
 *
 * @param nodes its first few distinct nodes: enough to tell whether it makes a storm
 * @param stormStart the first slot of its storm, if it is part of one
 * @param shares its members by their parts; empty in a row of 0.2.0
 * @param split how its chain is split into storms
 */
public record Slot(
        long start,
        long first,
        long last,
        List<String> nodes,
        @Nullable Long stormStart,
        List<Share> shares,
        @Nullable StormSplit split) {
    /** Its members with one part: their number, the time of the first, and the first few distinct nodes. */
    public record Share(@Nullable Part part, int members, long first, List<String> nodes) {}

    /** A chain of so many nodes is a storm at any rate. */
    static final int MOST_NODES = 64;

    public static long startOf(long time, Rules rules) {
        return time - Math.floorMod(time, rules.storms().gap());
    }

    /** The members are in the order of their starts. It stays in the storms that it was in. */
    public static Slot of(long start, List<Member> members, @Nullable Slot before, Rules rules) {
        Map<StormSplit.Group, List<Member>> byPart = new LinkedHashMap<>();
        members.forEach(member -> byPart.computeIfAbsent(new StormSplit.Group(member.part()), part -> new ArrayList<>())
                .add(member));
        List<Share> shares = byPart.values().stream()
                .map(own -> new Share(own.get(0).part(), own.size(), own.get(0).startedAt(), nodesOf(own, rules)))
                .toList();
        return new Slot(
                start,
                members.get(0).startedAt(),
                members.get(members.size() - 1).startedAt(),
                nodesOf(members, rules),
                before == null ? null : before.stormStart,
                shares,
                before == null ? null : before.split);
    }

    private static List<String> nodesOf(List<Member> members, Rules rules) {
        return members.stream()
                .map(Member::node)
                .distinct()
                .limit(Math.max(rules.storms().nodes(), MOST_NODES))
                .toList();
    }

    List<Share> knownShares() {
        return shares.isEmpty() ? List.of(new Share(null, nodes.size(), first, nodes)) : shares;
    }

    /** Null if it is part of no storm. */
    public @Nullable StormSplit knownSplit() {
        return stormStart == null ? null : requireNonNullElse(split, StormSplit.WHOLE);
    }

    /**
     * Whether the next slot's first member starts within the gap of this one's last. The same one or two nodes in a
     * third slot in a row make no chain, which would otherwise gather other nodes for as long as those flap.
     */
    public boolean leadsTo(Slot next, @Nullable Slot before, Rules rules) {
        Set<String> own = Set.copyOf(nodes);
        boolean flapping = before != null
                && own.size() < rules.storms().nodes()
                && own.equals(Set.copyOf(before.nodes))
                && own.equals(Set.copyOf(next.nodes));
        return next.first - last <= rules.storms().gap() && !flapping;
    }

    public static long nodesIn(List<Slot> chain) {
        return chain.stream().flatMap(slot -> slot.nodes.stream()).distinct().count();
    }

    public Slot in(@Nullable Long newStormStart, @Nullable StormSplit newSplit) {
        return new Slot(start, first, last, nodes, newStormStart, shares, newSplit);
    }
}

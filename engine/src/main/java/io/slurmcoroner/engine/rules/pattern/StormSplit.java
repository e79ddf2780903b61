package io.slurmcoroner.engine.rules.pattern;

import io.slurmcoroner.schemas.Part;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * How a chain of slots is split by part. Three nodes that fail at once, each for another part, are no storm.
 *
 * @param largest the part whose group the members with no part join; null if no member has one
 * @param storms the groups that are storms, the earliest first. That one has the chain's own id
 */
public record StormSplit(@Nullable Part largest, List<Group> storms) {
    /** For a storm that 0.2.0 found, whose members have no parts. */
    public static final StormSplit WHOLE = new StormSplit(null, List.of(new Group(null)));

    /** The members with one part. */
    public record Group(@Nullable Part part) {}

    /** Tells whether a group with so many distinct nodes is a storm. */
    public interface Judge {
        boolean isStorm(long nodes, Predicate<Member> isMember);
    }

    public static StormSplit of(List<Slot> chain, Judge judge) {
        List<Slot.Share> shares = chain.stream()
                .flatMap(slot -> slot.knownShares().stream())
                .sorted(Comparator.comparingLong(Slot.Share::first))
                .toList();
        Map<Part, Integer> sizes = new LinkedHashMap<>();
        shares.stream()
                .filter(share -> share.part() != null)
                .forEach(share -> sizes.merge(share.part(), share.members(), Integer::sum));
        StormSplit joined = new StormSplit(
                sizes.entrySet().stream()
                        .reduce((earlier, later) -> later.getValue() > earlier.getValue() ? later : earlier)
                        .map(Map.Entry::getKey)
                        .orElse(null),
                List.of());
        Map<Group, Set<String>> nodes = new LinkedHashMap<>();
        shares.forEach(share -> nodes.computeIfAbsent(joined.groupOf(share.part()), group -> new HashSet<>())
                .addAll(share.nodes()));
        nodes.entrySet()
                .removeIf(group -> !judge.isStorm(
                        group.getValue().size(),
                        member -> joined.groupOf(member.part()).equals(group.getKey())));
        return new StormSplit(joined.largest, List.copyOf(nodes.keySet()));
    }

    public @Nullable StormSplit orNull() {
        return storms.isEmpty() ? null : this;
    }

    public Group groupOf(@Nullable Part part) {
        return new Group(part != null ? part : largest);
    }

    /** The id of a group's storm, or null if it is none. */
    public @Nullable String idOf(Group group, String chainId) {
        int place = storms.indexOf(group);
        return place < 0 ? null : place == 0 ? chainId : chainId + ":" + group.part();
    }
}

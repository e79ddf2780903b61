package io.slurmcoroner.engine.correlate;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.publish.Conclusions;
import io.slurmcoroner.engine.publish.PatternRecord;
import io.slurmcoroner.engine.publish.Published;
import io.slurmcoroner.engine.rules.Ids;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.pattern.Member;
import io.slurmcoroner.engine.rules.pattern.Slot;
import io.slurmcoroner.engine.rules.pattern.Storm;
import io.slurmcoroner.engine.rules.pattern.StormOdds;
import io.slurmcoroner.engine.rules.pattern.StormSplit;
import io.slurmcoroner.engine.state.DirtyKeys;
import io.slurmcoroner.engine.state.Key;
import io.slurmcoroner.engine.state.Table;
import io.slurmcoroner.input.notes.OperatorNote;
import io.slurmcoroner.schemas.Part;
import io.slurmcoroner.schemas.ReasonClass;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One family of a cluster's incidents: it chains their slots into storms, and publishes each storm at a calm pace. */
final class StormAggregate {
    /** A chain with enough nodes to be a storm. A change in its past has it judged again. */
    record Candidate(long start, long usualPerYear) {}

    private final CorrelateTables tables;
    private final Rules rules;
    private final String family;
    private final long gap;
    private final NavigableSet<Long> changedSlots = new TreeSet<>();

    /** The slots that count otherwise than before in the rate of later chains. */
    private final NavigableSet<Long> changedPast = new TreeSet<>();

    StormAggregate(CorrelateTables tables, String family) {
        this.tables = tables;
        this.family = family;
        rules = tables.rules;
        gap = rules.storms().gap();
    }

    void add(Member member) {
        if (tables.members.update(
                keyOf(member.startedAt()).and(member.id()), member, tables.expiry.ofIncident(member.open()))) {
            memberChanged(member.startedAt(), true);
        }
    }

    void remove(String id, long at) {
        tables.members.delete(keyOf(at).and(id));
        memberChanged(at, false);
    }

    /**
     * Reading a storm's slot for each of its members would cost the square of its size, so that waits for the storm's
     * next revision, unless the member may draw another slot into the storm.
     */
    private void memberChanged(long time, boolean present) {
        long start = Slot.startOf(time, rules);
        Slot slot = slot(start);
        DirtyKeys.Id id = tables.id(DirtyKeys.Subject.SLOT, family, start);
        boolean reachesOut = present
                && slot != null
                && ((time < slot.first() && isApart(slot, start - gap))
                        || (time > slot.last() && isApart(slot, start + gap)));
        boolean waits = slot != null && slot.stormStart() != null && !reachesOut;
        tables.dirty()
                .markForLater(id, 0, waits ? tables.time() + rules.pacing().stormInterval() : 0);
    }

    private boolean isApart(Slot slot, long neighbourStart) {
        Slot neighbour = slot(neighbourStart);
        return neighbour != null && !Objects.equals(neighbour.stormStart(), slot.stormStart());
    }

    /** The id of the storm that a member with this time and part is in. */
    @Nullable
    String stormAt(long time, @Nullable Part part) {
        Slot slot = slot(Slot.startOf(time, rules));
        StormSplit split = slot == null ? null : slot.knownSplit();
        return slot == null || split == null
                ? null
                : split.idOf(split.groupOf(part), idOf(requireNonNull(slot.stormStart())));
    }

    private @Nullable String chainAt(long time) {
        Slot slot = slot(time);
        return slot == null || slot.stormStart() == null ? null : idOf(slot.stormStart());
    }

    /** Returns the number of its members. {@link #chainChangedSlots} must follow. */
    int evaluateSlot(long start) {
        Slot old = slot(start);
        Long oldStorm = old == null ? null : old.stormStart();
        List<Member> members = members(start, start);
        if (members.isEmpty()) {
            tables.slots.delete(keyOf(start));
        } else {
            long until = tables.expiry.ofIncident(members.stream().anyMatch(Member::open));
            tables.slots.update(keyOf(start), Slot.of(start, members, old, rules), until);
        }
        tables.stormPasts.slotChanged(tables, family, start);
        Slot now = slot(start);
        if (oldStorm == null && !Objects.equals(old == null ? null : old.nodes(), now == null ? null : now.nodes())) {
            changedPast.add(start);
        }
        markStorm(oldStorm);
        changedSlots.addAll(List.of(start - gap, start, start + gap, start + 2 * gap));
        return members.size();
    }

    /** Works out once each chain that holds a changed slot or its neighbour. */
    void chainChangedSlots() {
        long lookedUntil = Long.MIN_VALUE;
        for (Long start = changedSlots.pollFirst(); start != null; start = changedSlots.pollFirst()) {
            Slot slot = slot(start);
            long end = start;
            if (slot != null) {
                List<Slot> chain = chainAround(slot);
                assign(chain);
                end = chain.get(chain.size() - 1).start();
                changedSlots.headSet(end, true).clear();
            }
            Long changed = changedPast.floor(end);
            if (changed != null) {
                long reach = changed + rules.storms().past();
                Table.values(tables.candidates.between(Key.of(family), Math.max(end, lookedUntil) + 1, reach))
                        .forEach(later -> changedSlots.add(later.start()));
                lookedUntil = Math.max(lookedUntil, reach);
                changedPast.headSet(end, true).clear();
            }
        }
    }

    /** Null if no part of the chain is a storm. */
    private @Nullable StormSplit split(List<Slot> chain) {
        if (Slot.nodesIn(chain) < rules.storms().nodes()) {
            return null;
        }
        long start = chain.get(0).start();
        StormOdds odds = tables.stormPasts.oddsAt(tables, family, start);
        if (tables.candidates.update(
                keyOf(start), new Candidate(start, odds.perYear()), tables.expiry.ofIncident(false))) {
            markStorm(chain.get(0).stormStart());
        }
        if (chain.stream().anyMatch(slot -> tables.inheritance.isStorm(idOf(slot.start())))) {
            return StormSplit.of(
                            chain, (nodes, isMember) -> nodes >= rules.storms().nodes())
                    .orNull();
        }
        return StormSplit.of(
                        chain,
                        (nodes, isMember) -> nodes >= odds.nodes()
                                || (nodes >= rules.storms().nodes()
                                        && StormOdds.shareACause(
                                                members(
                                                                start,
                                                                chain.get(chain.size() - 1)
                                                                        .start())
                                                        .stream()
                                                        .filter(isMember)
                                                        .toList(),
                                                rules)))
                .orNull();
    }

    /** Something new is known of the storm that holds this slot: a note, or a member's victims. */
    void noted(long start) {
        Slot slot = slot(start);
        markStorm(slot == null ? null : slot.stormStart());
    }

    private List<Slot> chainAround(Slot middle) {
        Deque<Slot> chain = new ArrayDeque<>(List.of(middle));
        for (Slot slot = slot(middle.start() - gap);
                slot != null && leadsTo(slot, chain.getFirst());
                slot = slot(slot.start() - gap)) {
            chain.addFirst(slot);
        }
        for (Slot slot = slot(middle.start() + gap);
                slot != null && leadsTo(chain.getLast(), slot);
                slot = slot(slot.start() + gap)) {
            chain.addLast(slot);
        }
        return List.copyOf(chain);
    }

    private boolean leadsTo(Slot slot, Slot next) {
        return slot.leadsTo(next, slot(slot.start() - gap), rules);
    }

    /** Members are published again only if their storm is another than before. */
    private void assign(List<Slot> chain) {
        StormSplit split = split(chain);
        Long storm = split != null ? chain.get(0).start() : null;
        for (Slot slot : chain) {
            if (!Objects.equals(slot.stormStart(), storm) || !Objects.equals(slot.knownSplit(), split)) {
                tables.slots.grow(keyOf(slot.start()), slot.in(storm, split), 0);
                tables.stormPasts.slotChanged(tables, family, slot.start());
                if (storm == null || slot.stormStart() == null) {
                    changedPast.add(slot.start());
                }
                members(slot.start(), slot.start())
                        .forEach(member -> tables.markNode(member.node(), member.startedAt()));
                markStorm(storm);
                markStorm(slot.stormStart());
            }
        }
    }

    private void markStorm(@Nullable Long start) {
        if (start != null) {
            tables.dirty().mark(tables.id(DirtyKeys.Subject.STORM, family, start), 0);
        }
    }

    /** Returns the number of members that it read. */
    int evaluateStorm(DirtyKeys.Id storm) {
        long start = storm.number();
        String id = idOf(start);
        if (!isIn(start, start)) {
            withdrawAllBut(Set.of(), id, chainAt(start) != null ? chainAt(start) : chainAt(start + gap));
            return 0;
        }
        Published last = tables.published.last(id);
        if (last != null
                && last.isStanding()
                && tables.time() < last.at() + rules.pacing().stormInterval()) {
            tables.dirty().markForLater(storm, 0, last.at() + rules.pacing().stormInterval());
            return 0;
        }
        long end = start;
        while (isIn(end + gap, start)) {
            end += gap;
        }
        List<Member> members = members(start, end);
        StormSplit split = requireNonNull(requireNonNull(slot(start)).knownSplit());
        Set<String> standing = split.storms().stream()
                .map(group -> requireNonNull(split.idOf(group, id)))
                .collect(Collectors.toSet());
        for (StormSplit.Group group : split.storms()) {
            List<Member> own = members.stream()
                    .filter(member -> split.groupOf(member.part()).equals(group))
                    .toList();
            // If too many members have gone, their slot will withdraw the storm in its turn.
            if (own.stream().map(Member::node).distinct().count()
                    >= rules.storms().nodes()) {
                String ownId = requireNonNull(split.idOf(group, id));
                publish(
                        ownId,
                        group.part(),
                        own,
                        start,
                        Notes.ofStorms(tables, family).on(ownId, start, end + gap - 1, standing::contains));
            }
        }
        withdrawAllBut(standing, id, id);
        return members.size();
    }

    private void publish(String id, @Nullable Part part, List<Member> members, long start, List<OperatorNote> notes) {
        boolean ofNodeFaults = family.equals(NodeIncident.NODE_FAULTS);
        ReasonClass reason = ofNodeFaults || family.equals(NodeIncident.HANGS) ? null : ReasonClass.valueOf(family);
        Candidate judged = tables.candidates.get(keyOf(start));
        Storm storm = new Storm(id, reason, ofNodeFaults, part, members, judged == null ? 0 : judged.usualPerYear());
        tables.published.publish(Conclusions.ofPattern(
                PatternRecord.of(tables.cluster, storm, notes, rules),
                tables.victims.ofStorm(members),
                tables.inheritance::isHistorical));
    }

    private void withdrawAllBut(Set<String> standing, String chainId, @Nullable String successor) {
        Stream.concat(Stream.of(chainId), Stream.of(Part.values()).map(part -> chainId + ":" + part))
                .filter(id -> !standing.contains(id))
                .forEach(id -> tables.published.withdraw(id, successor));
    }

    private boolean isIn(long slotStart, long stormStart) {
        Slot slot = slot(slotStart);
        return slot != null && Objects.equals(slot.stormStart(), stormStart);
    }

    private List<Member> members(long firstSlot, long lastSlot) {
        return Table.values(tables.members.between(Key.of(family), firstSlot, lastSlot + gap - 1));
    }

    private @Nullable Slot slot(long start) {
        return tables.slots.get(keyOf(start));
    }

    private Key keyOf(long time) {
        return Key.of(family).and(time);
    }

    private String idOf(long start) {
        return new Ids(tables.cluster).storm(family, start);
    }
}

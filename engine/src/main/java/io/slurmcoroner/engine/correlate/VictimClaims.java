package io.slurmcoroner.engine.correlate;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.rules.pattern.Member;
import io.slurmcoroner.engine.rules.victim.VictimTally;
import io.slurmcoroner.engine.rules.victim.Victims;
import io.slurmcoroner.engine.state.Expiry;
import io.slurmcoroner.engine.state.Key;
import io.slurmcoroner.engine.state.State;
import io.slurmcoroner.engine.state.Table;
import io.slurmcoroner.engine.state.TableName;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.ObjLongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives each run to one incident. Every fault that may have ended a run files a claim under that run, and the keys sort
 * so that the first claim wins. A run on thousands of nodes so costs each of them a look at three rows.
 */
final class VictimClaims {
    /** An incident's claim to a run. */
    record Claimant(String node, String incident, long from) {}

    /** The same, as the incident lists it. */
    record Claimed(long job, long end, int rank, long from) {}

    private record Standing(@Nullable Claimant winner, boolean otherNodes) {}

    /** Job, end, rank, from, node, incident. */
    private final Table<Claimant> claims;
    /** Incident, job, end. */
    private final Table<Claimed> claimed;
    /** Incident: the victims of a storm's member. */
    private final Table<VictimTally> tallies;

    private final Expiry expiry;
    private final ObjLongConsumer<String> markNode;

    VictimClaims(State state, String cluster, Expiry expiry, ObjLongConsumer<String> markNode) {
        claims = state.table(TableName.CLAIMS, cluster, Claimant.class);
        claimed = state.table(TableName.CLAIMED, cluster, Claimed.class);
        tallies = state.table(TableName.VICTIM_TALLIES, cluster, VictimTally.class);
        this.expiry = expiry;
        this.markNode = markNode;
    }

    /** Puts these in place of the incident's earlier claims, if it can have had any. */
    @SuppressWarnings("EnumOrdinal") // The grounds are declared by their weight.
    void replace(String node, NodeSpan span, List<Victims.Claim> now, boolean knownBefore) {
        Set<Claimed> wanted = new LinkedHashSet<>();
        now.forEach(claim -> wanted.add(new Claimed(
                claim.end().jobId(), claim.end().at(), claim.ground().ordinal(), span.from())));
        Key incident = Key.of(span.id());
        Set<Claimed> filed = knownBefore ? new HashSet<>(Table.values(claimed.under(incident))) : Set.of();
        for (Claimed old : filed) {
            if (!wanted.contains(old)) {
                claimed.delete(incident.and(old.job()).and(old.end()));
                change(node, old, () -> claims.delete(keyOf(old, node, span.id())));
            }
        }
        long until = expiry.ofIncident(span.isOpen());
        for (Claimed claim : wanted) {
            claimed.update(incident.and(claim.job()).and(claim.end()), claim, until);
            Runnable put = () ->
                    claims.update(keyOf(claim, node, span.id()), new Claimant(node, span.id(), span.from()), until);
            if (filed.contains(claim)) {
                put.run();
            } else {
                change(node, claim, put);
            }
        }
    }

    /** Has another incident published again if it wins or loses the run by this, or learns of other candidates. */
    private void change(String node, Claimed claim, Runnable write) {
        Standing before = standing(claim.job(), claim.end());
        write.run();
        Standing after = standing(claim.job(), claim.end());
        if (!before.equals(after)) {
            Stream.of(before.winner(), after.winner())
                    .filter(each -> each != null && (!each.node().equals(node) || each.from() < claim.from()))
                    .forEach(each -> markNode.accept(requireNonNull(each).node(), each.from()));
        }
    }

    private Standing standing(long job, long end) {
        List<Claimant> first = new ArrayList<>();
        Key run = Key.of(job).and(end);
        claims.scan(
                run,
                run,
                false,
                row -> first.add(row.value())
                        && row.value().node().equals(first.get(0).node()));
        return first.isEmpty()
                ? new Standing(null, false)
                : new Standing(
                        first.get(0),
                        !first.get(first.size() - 1).node().equals(first.get(0).node()));
    }

    /** The claims that an incident has won. */
    VictimTally won(String incident, List<Victims.Claim> own) {
        List<VictimTally.Hurt> won = new ArrayList<>();
        for (Victims.Claim claim : own) {
            Standing standing = standing(claim.end().jobId(), claim.end().at());
            if (standing.winner() != null && standing.winner().incident().equals(incident)) {
                won.add(new VictimTally.Hurt(
                        claim.end(), claim.isCertain(standing.otherNodes()), standing.otherNodes()));
            }
        }
        return VictimTally.of(won);
    }

    /** Keeps a member's victims for its storm, and returns whether they are news. */
    boolean tellStorm(NodeSpan member, VictimTally tally) {
        Key key = Key.of(member.id());
        return (tally.count() > 0 || tallies.get(key) != null)
                && tallies.update(key, tally, expiry.ofIncident(member.isOpen()));
    }

    VictimTally ofStorm(List<Member> members) {
        return VictimTally.sum(members.stream()
                .map(member -> tallies.get(Key.of(member.id())))
                .filter(Objects::nonNull)
                .toList());
    }

    private static Key keyOf(Claimed claim, String node, String incident) {
        return Key.of(claim.job())
                .and(claim.end())
                .and(claim.rank())
                .and(claim.from())
                .and(node)
                .and(incident);
    }
}

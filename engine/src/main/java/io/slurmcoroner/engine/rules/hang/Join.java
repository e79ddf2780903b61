package io.slurmcoroner.engine.rules.hang;

import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.rules.Ids;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.kill.JobRun;
import io.slurmcoroner.engine.rules.kill.KillCause;
import io.slurmcoroner.engine.rules.outage.Outages;
import io.slurmcoroner.engine.rules.outage.Reason;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.JobId;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.schemas.TriggerKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Joins the hangs of one node with the controller's kill failures that name no job. */
public final class Join {
    private Join() {}

    /** The hangs that stand, and one with no job for each kill failure that fits none of them. */
    public static List<NodeHang> of(String node, List<Hang> logged, Endings endings, Ids ids) {
        Rules rules = endings.rules();
        Outages outages = endings.outages();
        List<Hang> hangs = new ArrayList<>(logged);
        Map<String, List<Fact>> joined = new HashMap<>();
        List<List<Fact>> jobless = new ArrayList<>();
        List<Fact> unnamed = Evidence.all(
                endings.nodeLines(),
                fact -> fact.isKillFailure() && fact.message().job() == null);
        for (Fact failure : Evidence.sorted(unnamed, outages.saidFailures())) {
            JobId job = failure.message().job();
            List<Hang> candidates = job == null
                    ? hangs
                    : hangs.stream()
                            .filter(hang -> hang.job().id().id() == job.id())
                            .toList();
            Hang owner = owner(failure, candidates, rules);
            if (owner == null && (job != null || !Reason.isDated(failure))) {
                owner = stillStuck(failure, candidates, endings);
            }
            if (owner != null) {
                joined.computeIfAbsent(owner.id(), id -> new ArrayList<>()).add(failure);
            } else if (job != null) {
                // The job's own id may belong to another hang of that day.
                hangs.add(new Hang(
                        ids.joblessHang(node, failure.at()),
                        node,
                        JobRun.unknown(job),
                        new KillCause(TriggerKind.unknown, null, null),
                        List.of(),
                        List.of(),
                        List.of(failure),
                        List.of(),
                        null,
                        rules.timeouts()));
            } else if (!jobless.isEmpty() && continues(jobless.get(jobless.size() - 1), failure, outages, rules)) {
                jobless.get(jobless.size() - 1).add(failure);
            } else {
                jobless.add(new ArrayList<>(List.of(failure)));
            }
        }
        List<NodeHang> all = new ArrayList<>();
        for (Hang hang : hangs) {
            NodeHang standing = join(hang, joined.getOrDefault(hang.id(), List.of()), rules);
            if (!standing.signs().isEmpty()) {
                all.addAll(Returns.split(standing, outages, rules));
            }
        }
        for (List<Fact> failures : jobless) {
            long from = failures.get(0).at();
            all.add(new NodeHang(ids.joblessHang(node, from), null, List.of(), failures, failures, from, null, null));
        }
        return all;
    }

    private static NodeHang join(Hang logged, List<Fact> unnamed, Rules rules) {
        List<Fact> failures = Evidence.sorted(logged.failures(), unnamed);
        Hang hang = !failures.isEmpty() && logged.verdicts().isEmpty() ? logged.believed() : logged;
        return NodeHang.of(hang.id(), hang, hang.stuck(rules), failures, logged.from(rules));
    }

    /** For a word that is not near its verdict in time: the latest hang since which the node has not been back. */
    private static @Nullable Hang stillStuck(Fact failure, List<Hang> hangs, Endings endings) {
        Hang latest = null;
        for (Hang hang : hangs) {
            Fact gaveUp =
                    Evidence.last(Evidence.sorted(hang.verdicts(), hang.failures()), fact -> fact.at() <= failure.at());
            Ending back = gaveUp == null ? null : endings.nodeBack(gaveUp, null);
            if (gaveUp != null && (back == null || back.at() > failure.at())) {
                latest = hang;
            }
        }
        return latest;
    }

    /** The weaker a line, the later its turn: a forged verdict must not take a real one's drain. */
    private static @Nullable Hang owner(Fact failure, List<Hang> hangs, Rules rules) {
        List<Function<Hang, List<Fact>>> turns = List.of(
                hang -> Evidence.sorted(hang.verdicts(), hang.failures()),
                hang -> completedBefore(hang, failure, rules) ? List.of() : hang.resends(),
                hang -> Hang.verdictsIn(hang.doubted()));
        for (Function<Hang, List<Fact>> lines : turns) {
            Hang best = null;
            long least = Long.MAX_VALUE;
            for (Hang hang : hangs) {
                Fact near = Evidence.nearest(lines.apply(hang), failure, rules.join());
                if (near != null && Evidence.distance(near, failure) < least) {
                    best = hang;
                    least = Evidence.distance(near, failure);
                }
            }
            if (best != null) {
                return best;
            }
        }
        return null;
    }

    private static boolean completedBefore(Hang hang, Fact failure, Rules rules) {
        Fact cleanup = Evidence.first(hang.lines(), Kind.COMPLETING_SLOW);
        return cleanup != null && cleanup.at() < failure.at() - rules.neighbour();
    }

    private static boolean continues(List<Fact> failures, Fact next, Outages outages, Rules rules) {
        Fact last = failures.get(failures.size() - 1);
        return next.at() - last.at() <= rules.join()
                && Objects.equals(outages.at(last, rules), outages.at(next, rules));
    }
}

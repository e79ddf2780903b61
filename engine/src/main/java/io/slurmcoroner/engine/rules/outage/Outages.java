package io.slurmcoroner.engine.rules.outage;

import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.rules.Ids;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The outages in the controller's lines about one node.
 *
 * @param returns every line that put the node back in service, whether or not its drain line was seen
 * @param saidFailures the kill failures that only a snapshot shows
 * @param checkpoint if the last outage is open and has many lines, where a later reading can take it up
 */
public record Outages(
        List<NodeOutage> all,
        List<Fact> returns,
        List<Fact> saidFailures,
        @Nullable Checkpoint checkpoint) {
    /** A reboot waits for the node's jobs, so a request this long before an outage can still end it. */
    public static final long REBOOT_PENDING = 24 * 3_600_000;

    /** An open outage as the lines before a time leave it. */
    public record Checkpoint(long at, NodeOutage outage) {}

    /**
     * Which of the lines to read.
     *
     * @param from a time at which the node was in service; earlier lines only serve as neighbours
     * @param resume stands in for its outage's lines before its time
     * @param pauseAt the time for the next checkpoint
     */
    public record Stretch(long from, @Nullable Checkpoint resume, long pauseAt) {}

    public static Outages of(
            String node,
            List<Fact> lines,
            NodeSnapshots snapshots,
            Stretch stretch,
            Starts starts,
            Ids ids,
            Rules rules) {
        return new OutageReader(node, lines, snapshots, starts, ids, rules).read(stretch);
    }

    /** The same, with the open one held unless a resume is proved to be safe. */
    public Outages proved(NodeSnapshots snapshots, ResumeProof.Past past) {
        return new Outages(
                all.stream()
                        .map(outage -> ResumeProof.applyTo(outage, snapshots, past))
                        .toList(),
                returns,
                saidFailures,
                checkpoint);
    }

    /** Some minutes of a node's lines within their bounds. The controller repeats two kinds for as long as a fault lasts. */
    public static List<Fact> bounded(List<Fact> lines) {
        return Evidence.bounded(
                lines, kind -> kind == Kind.NODE_LOW_RESOURCE || kind == Kind.NODES_NOT_RESPONDING ? 8 : 50);
    }

    /** The outage that the node was in at this line, or that the line opened. */
    public @Nullable NodeOutage at(Fact line, Rules rules) {
        // Outages follow each other, so only those from the first that ends at or after the line can hold it.
        int first = 0;
        for (int last = all.size(); first < last; ) {
            int middle = (first + last) >>> 1;
            if (all.get(middle).until() < line.at()) {
                first = middle + 1;
            } else {
                last = middle;
            }
        }
        NodeOutage found = null;
        for (int i = first; i < all.size() && all.get(i).opener().at() - rules.neighbour() <= line.at(); i++) {
            NodeOutage outage = all.get(i);
            if (outage.holds(line)) {
                return outage;
            }
            if (found == null && line.at() < outage.until()) {
                found = outage;
            }
        }
        return found;
    }
}

package io.slurmcoroner.engine.correlate;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.hop.ToCorrelate;
import io.slurmcoroner.engine.publish.Outbox;
import io.slurmcoroner.engine.publish.Publisher;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.outage.EventRows;
import io.slurmcoroner.engine.state.DirtyKeys;
import io.slurmcoroner.engine.state.FirstHeard;
import io.slurmcoroner.engine.state.Stage;
import io.slurmcoroner.engine.state.State;
import io.slurmcoroner.engine.state.TableName;
import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Line;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The second stage: a cluster's nodes, and the patterns across them. Every aggregate works its result out from the
 * evidence stored so far and replaces its earlier one, so there is no window that a late line could miss.
 */
public final class Correlator extends Stage<ToCorrelate, CorrelateTables> {
    private final Function<String, Rules> rules;
    private final Publisher publisher;
    private final StormPast.Recent stormPasts = new StormPast.Recent();
    private UnfiledRuns unfiled = UnfiledRuns.NONE;

    public Correlator(State state, Function<String, Rules> rules, Outbox outbox) {
        super(state, outbox);
        this.rules = rules;
        publisher = new Publisher(state, outbox);
        for (String cluster : state.clustersIn(TableName.CLUSTER_CLOCKS)) {
            Republishing.ifOutdated(tablesOf(cluster));
        }
    }

    /** For a reader of files, before anything is evaluated. */
    public void drawOn(UnfiledRuns runs) {
        unfiled = runs;
        save();
    }

    @Override
    protected CorrelateTables open(String cluster) {
        return new CorrelateTables(cluster, rules.apply(cluster), state, dirty, publisher, unfiled, stormPasts);
    }

    @Override
    protected FirstHeard firstHeard(CorrelateTables tables) {
        return tables.firstHeard;
    }

    @Override
    protected void file(CorrelateTables tables, ToCorrelate item) {
        if (item instanceof ToCorrelate.JobStart start) {
            forEachNode(tables, start.nodes(), node -> node.add(start.start()));
        } else if (item instanceof ToCorrelate.EndedWell ended) {
            NodeGoodEnds.addToCluster(tables, ended);
            forEachNode(tables, ended.nodes(), node -> node.add(ended));
        } else if (item instanceof ToCorrelate.RunEnded ended) {
            forEachNode(tables, ended.nodes(), node -> node.add(ended));
        } else if (item instanceof ToCorrelate.RunEndGone gone) {
            forEachNode(tables, gone.nodes(), node -> node.remove(gone));
        } else if (item instanceof ToCorrelate.NodeLine line) {
            forEachNode(tables, requireNonNull(line.line().message().nodes()), node -> node.add(line.line()));
            if (line.line().is(Kind.NODE_EVENT)) {
                heard(tables, EventRows.reach(line.line()));
            }
        } else if (item instanceof ToCorrelate.LogProgress progress) {
            tables.clock.advance(progress.controllerAt(), waiting -> wake(tables, waiting));
        } else if (item instanceof ToCorrelate.HostMinute minute) {
            NodeHosts.add(tables, minute).forEach(node -> new NodeAggregate(tables, node).hostChanged(minute));
        } else if (item instanceof ToCorrelate.HangFound found) {
            new NodeAggregate(tables, found.place().node()).add(found);
        } else if (item instanceof ToCorrelate.HangGone gone) {
            new NodeAggregate(tables, gone.place().node()).remove(gone.place());
        } else if (item instanceof ToCorrelate.NodesSaid said) {
            new NodePolls(tables, said).file();
            heard(tables, said.at());
        } else if (item instanceof ToCorrelate.NodesListed listed) {
            NodeListings.file(tables, listed);
            heard(tables, listed.at());
        } else if (item instanceof ToCorrelate.ReservationsSaid said) {
            ReservationAggregate.file(tables, said);
            heard(tables, said.at());
        } else if (item instanceof ToCorrelate.ReservationLogged logged) {
            new ReservationAggregate(
                            tables, requireNonNull(logged.line().message().text()))
                    .add(logged.line());
        } else if (item instanceof ToCorrelate.NoteMade made) {
            Notes.file(tables, made.note());
            heard(tables, made.note().at());
        } else if (item instanceof ToCorrelate.CancelFound found) {
            new CancelAggregate(tables, found.cancel().uid()).add(found.cancel());
        } else if (item instanceof ToCorrelate.CancelGone gone) {
            new CancelAggregate(tables, gone.cancel().uid()).remove(gone.cancel());
        } else {
            throw new IllegalArgumentException(
                    "nothing files a " + item.getClass().getSimpleName());
        }
    }

    private void forEachNode(CorrelateTables tables, String hostlist, Consumer<NodeAggregate> work) {
        for (String node : HostList.expand(hostlist)) {
            isolated(
                    () -> tables.id(DirtyKeys.Subject.NODE, node, 0).describe(),
                    () -> work.accept(new NodeAggregate(tables, node)));
        }
    }

    private void heard(CorrelateTables tables, long at) {
        if (!Line.isAhead(at, state.time())) {
            tables.snapshotClock.advance(at, waiting -> wake(tables, waiting));
        }
    }

    /** Silence changes only what is still open. */
    private void wake(CorrelateTables tables, DirtyKeys.Id waiting) {
        if (waiting.subject() != DirtyKeys.Subject.NODE
                || new NodeAggregate(tables, waiting.name()).hasOpenIncident()) {
            dirty.mark(waiting, NodeSpan.OPEN);
        }
    }

    /** A node's incidents wait for their storms, so that a storm is published first and its members name it at once. */
    @Override
    protected void evaluate(BooleanSupplier mayGoOn) {
        evaluateDue(
                DirtyKeys.Subject.RESERVATION,
                () -> true,
                (tables, key) -> new ReservationAggregate(tables, key.id().name()).evaluate());
        List<NodeIncidents> evaluated = new ArrayList<>();
        evaluateDue(DirtyKeys.Subject.NODE, mayGoOn, (tables, key) -> {
            NodeIncidents incidents = new NodeAggregate(tables, key.id().name()).evaluate(key.from());
            evaluated.add(incidents);
            return incidents.itemsRead();
        });

        Map<List<String>, StormAggregate> families = new LinkedHashMap<>();
        evaluateDue(
                DirtyKeys.Subject.SLOT,
                () -> true,
                (tables, key) -> families.computeIfAbsent(
                                List.of(tables.cluster, key.id().name()),
                                family -> new StormAggregate(tables, key.id().name()))
                        .evaluateSlot(key.id().number()));
        families.forEach((family, storms) -> isolated(() -> "storms of " + family, storms::chainChangedSlots));
        evaluateDue(
                DirtyKeys.Subject.STORM,
                () -> true,
                (tables, key) -> new StormAggregate(tables, key.id().name()).evaluateStorm(key.id()));

        evaluated.forEach(incidents -> isolated(incidents.node()::describe, incidents::publish));
        evaluateDue(
                DirtyKeys.Subject.CANCELS,
                mayGoOn,
                (tables, key) -> new CancelAggregate(tables, key.id().number()).evaluate(key.from()));
    }
}

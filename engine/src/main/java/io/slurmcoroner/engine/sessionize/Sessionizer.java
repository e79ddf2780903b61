package io.slurmcoroner.engine.sessionize;

import io.slurmcoroner.engine.hop.HopBatches;
import io.slurmcoroner.engine.hop.ToSessionize;
import io.slurmcoroner.engine.publish.Outbox;
import io.slurmcoroner.engine.publish.Publisher;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.kill.Requests;
import io.slurmcoroner.engine.state.DirtyKeys;
import io.slurmcoroner.engine.state.FirstHeard;
import io.slurmcoroner.engine.state.Stage;
import io.slurmcoroner.engine.state.State;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** The first stage: jobs, the names in cancel requests, and hosts. It scales with the partitions. */
public final class Sessionizer extends Stage<ToSessionize, SessionizeTables> {
    private final Function<String, Rules> rules;
    private final HopBatches hops;
    private final Publisher publisher;

    public Sessionizer(State state, Function<String, Rules> rules, HopBatches hops, Outbox outbox) {
        super(state, outbox);
        this.rules = rules;
        this.hops = hops;
        publisher = new Publisher(state, outbox);
    }

    @Override
    protected SessionizeTables open(String cluster) {
        return new SessionizeTables(cluster, rules.apply(cluster), state, dirty, hops, publisher);
    }

    @Override
    protected FirstHeard firstHeard(SessionizeTables tables) {
        return tables.firstHeard;
    }

    @Override
    protected void file(SessionizeTables tables, ToSessionize item) {
        if (item instanceof ToSessionize.JobLines lines) {
            new JobAggregate(tables, lines.job()).add(lines);
        } else if (item instanceof ToSessionize.HostTime time) {
            new HostAggregate(tables, time.origin()).advance(time.at());
        } else if (item instanceof ToSessionize.RequestLine request) {
            new RequestAggregate(tables, Requests.nameOf(request.line())).add(request.line());
        } else if (item instanceof ToSessionize.NamedJob named) {
            new RequestAggregate(tables, named.name()).add(named);
        } else if (item instanceof ToSessionize.HostLine line) {
            new HostAggregate(tables, line.origin()).add(line.line());
        } else if (item instanceof ToSessionize.AwaitHost wait) {
            new HostAggregate(tables, wait.origin()).add(wait);
        } else if (item instanceof ToSessionize.SlurmSays says) {
            new UserNames(tables).add(says);
            if (new SlurmTimeouts(tables).add(says.config(), says.at())) {
                JobAggregate.judgeAllAgain(tables);
            }
        } else if (item instanceof ToSessionize.HostReached reached) {
            new JobAggregate(tables, reached.job()).add(reached);
        } else {
            throw new IllegalArgumentException(
                    "nothing files a " + item.getClass().getSimpleName());
        }
    }

    @Override
    protected String describe(ToSessionize item) {
        return item instanceof ToSessionize.JobLines lines ? "job " + lines.job() : super.describe(item);
    }

    @Override
    protected void evaluate(BooleanSupplier mayGoOn) {
        evaluateDue(
                DirtyKeys.Subject.REQUESTS,
                mayGoOn,
                (tables, key) -> new RequestAggregate(tables, key.id().name()).evaluate());
        evaluateDue(
                DirtyKeys.Subject.JOB,
                mayGoOn,
                (tables, key) -> new JobAggregate(tables, key.id().number()).evaluate());
    }
}

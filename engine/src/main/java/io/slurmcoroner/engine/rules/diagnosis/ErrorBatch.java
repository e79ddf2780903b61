package io.slurmcoroner.engine.rules.diagnosis;

import io.slurmcoroner.engine.explain.ErrorLines;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Message;
import io.slurmcoroner.input.facts.Source;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** Gathers one batch's errors under the nodes that they can be near to, so that few of a flood travel on. */
public final class ErrorBatch {
    /** An error about more nodes than this says nothing about any one of them. */
    private static final int MOST_NODES = 64;

    private record Place(String node, long minute) {}

    private final Rules rules;
    private final Map<Place, List<Fact>> errors = new LinkedHashMap<>();

    public ErrorBatch(Rules rules) {
        this.rules = rules;
    }

    /** Takes any line, and keeps it if it is a daemon's error or tells of a job that a node's failure killed. */
    public void add(Fact fact) {
        boolean named = switch (fact.kind()) {
            case ERROR, JOB_KILLED_NODE_FAILURE, JOB_REQUEUED_NODE_FAILURE, BATCH_MISSING, BATCH_ERROR_NO_DRAIN -> true;
            default -> false;
        };
        Source source = fact.line().source();
        if (!(named || ErrorLines.isOfStep(fact)) || source == Source.JOB_OUTPUT) {
            return;
        }
        Fact error = new Fact(
                fact.line(),
                Message.of(
                        Kind.ERROR, null, fact.is(Kind.ERROR) ? fact.message().text() : null));
        if (source != Source.SLURMCTLD && !fact.line().host().isEmpty()) {
            keep(fact.line().host(), error);
        }
        String nodes = fact.message().nodes();
        if (named && nodes != null && source != Source.SLURMD) {
            List<String> each = HostList.expand(nodes);
            if (each.size() <= MOST_NODES) {
                each.forEach(node -> keep(node, error));
            }
        }
    }

    private void keep(String host, Fact error) {
        errors.computeIfAbsent(new Place(rules.nodeOf(host), error.at() / 60_000), first -> new ArrayList<>())
                .add(error);
    }

    public void flush(BiConsumer<String, Fact> toHost) {
        errors.forEach((place, lines) -> ErrorLines.bounded(lines).forEach(line -> toHost.accept(place.node(), line)));
    }
}

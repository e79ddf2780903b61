package io.slurmcoroner.engine.sessionize;

import io.slurmcoroner.engine.hop.RunMarks;
import io.slurmcoroner.engine.hop.ToCorrelate;
import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.rules.kill.KillCause;
import io.slurmcoroner.engine.rules.kill.Remarks;
import io.slurmcoroner.engine.rules.kill.Run;
import io.slurmcoroner.engine.rules.victim.RunEnds;
import io.slurmcoroner.engine.state.Key;
import io.slurmcoroner.engine.state.Table;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Tells Correlate how one job's runs have ended on its nodes, and takes back what later lines show to be wrong. */
final class JobEnds {
    private final SessionizeTables tables;
    private final long job;

    JobEnds(SessionizeTables tables, long job) {
        this.tables = tables;
        this.job = job;
    }

    void sendGoodEnds(RunMarks before, RunMarks now) {
        for (long exit : now.goodExits()) {
            String was = before.goodExits().contains(exit) ? before.nodesAt(exit) : null;
            String nodes = now.nodesAt(exit);
            if (nodes != null && !nodes.equals(was)) {
                if (was != null) {
                    tables.send(new ToCorrelate.EndedWell(was, job, exit, true));
                }
                tables.send(new ToCorrelate.EndedWell(nodes, job, exit, false));
            }
        }
    }

    static RunEnds.Logged logged(Run run, KillCause cause, boolean hung, Remarks remarks, RunMarks marks) {
        Fact start = run.job().start();
        String nodes = start == null || !start.is(Kind.JOB_STARTED)
                ? null
                : start.message().nodes() != null ? start.message().nodes() : marks.nodesAt(start.at());
        return new RunEnds.Logged(run, cause, hung, nodes, Evidence.first(remarks.lines(), Kind.BATCH_NODE_ERROR));
    }

    /** Returns whether anything stands sent. */
    boolean sendFailures(List<RunEnds.Logged> runs, List<Fact> lines, boolean sentBefore, long until) {
        Map<Long, ToCorrelate.RunEnded> found = new TreeMap<>();
        for (RunEnds.OnNodes each : RunEnds.of(runs, Evidence.all(lines, line -> line.is(Kind.JOB_ACCOUNTED)))) {
            found.putIfAbsent(each.end().at(), new ToCorrelate.RunEnded(each.nodes(), each.end(), false));
        }
        for (Table.Row<ToCorrelate.RunEnded> sent :
                sentBefore ? tables.sentEnds.under(Key.of(job)) : List.<Table.Row<ToCorrelate.RunEnded>>of()) {
            ToCorrelate.RunEnded was = sent.value();
            ToCorrelate.RunEnded now = found.get(was.end().at());
            if (now == null || !now.nodes().equals(was.nodes())) {
                tables.sentEnds.delete(sent.key());
                tables.send(
                        new ToCorrelate.RunEndGone(was.nodes(), job, was.end().at()));
            }
        }
        found.forEach((at, ended) -> {
            if (tables.sentEnds.update(Key.of(job).and(at), ended, until)) {
                tables.send(new ToCorrelate.RunEnded(ended.nodes(), ended.end(), sentBefore));
            }
        });
        return !found.isEmpty();
    }
}

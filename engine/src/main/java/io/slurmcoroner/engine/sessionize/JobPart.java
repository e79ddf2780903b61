package io.slurmcoroner.engine.sessionize;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.hang.Hangs;
import io.slurmcoroner.engine.rules.kill.Remarks;
import io.slurmcoroner.engine.rules.kill.Requests;
import io.slurmcoroner.engine.rules.kill.Run;
import io.slurmcoroner.engine.rules.sequence.PidLines;
import io.slurmcoroner.engine.rules.sequence.Sequence;
import io.slurmcoroner.engine.rules.sequence.Sequences;
import io.slurmcoroner.engine.state.Key;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.facts.JobId;
import io.slurmcoroner.input.facts.Kind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * The lines of a job that the rules take together. Each part is bounded, and a job that outgrows its row gets a row for
 * each.
 *
 * @param place the node, the host's origin, or the name in a request
 * @param detail the step or the pid
 */
record JobPart(Type type, String place, String detail) {
    private static final JobPart WHOLE_JOB = new JobPart(Type.JOB, "", "");
    static final JobPart REMARKS = new JobPart(Type.REMARKS, "", "");

    private static final int RUNS_AT_EACH_END = 100;
    private static final int LINES_AT_EACH_END = 8;

    enum Type {
        /** The lines that concern no single node. */
        JOB,
        /** Resends, kill failures and epilogs. */
        NODE,
        STEP,
        /** All that one slurmstepd's pid logged, for other jobs too. */
        PID,
        REQUESTS,
        REMARKS
    }

    /** The facts by part, unsorted. A line with a host list counts once for each node. */
    static Map<JobPart, List<Fact>> sort(long job, List<Fact> facts, Rules rules) {
        Map<JobPart, List<Fact>> parts = new LinkedHashMap<>();
        BiConsumer<JobPart, Fact> add = (part, fact) ->
                parts.computeIfAbsent(part, key -> new ArrayList<>()).add(fact);
        for (Fact fact : facts) {
            JobId named = fact.message().job();
            String step = fact.message().step();
            if (fact.kind().subject() == Kind.Subject.REQUEST) {
                add.accept(new JobPart(Type.REQUESTS, Requests.nameOf(fact), ""), fact);
                continue;
            }
            if (fact.isRemark()) {
                add.accept(REMARKS, fact);
                continue;
            }
            if (fact.line().pid() != 0 && (named == null || step != null)) {
                add.accept(
                        new JobPart(
                                Type.PID,
                                originOf(fact, rules),
                                Long.toString(fact.line().pid())),
                        fact);
            }
            if (named == null || named.id() != job) {
                continue;
            }
            if (step != null && Sequence.isStepLine(fact)) {
                add.accept(new JobPart(Type.STEP, originOf(fact, rules), step), fact);
            } else if (fact.kind().isControllers() && Hangs.nodeOf(fact, rules) != null) {
                for (String node : HostList.expand(requireNonNull(fact.message().nodes()))) {
                    add.accept(new JobPart(Type.NODE, node, ""), fact.about(node));
                }
            } else {
                String node = Hangs.nodeOf(fact, rules);
                add.accept(node == null ? WHOLE_JOB : new JobPart(Type.NODE, node, ""), fact);
            }
        }
        return parts;
    }

    private static String originOf(Fact fact, Rules rules) {
        return rules.nodeOf(fact.line().host());
    }

    Key keyIn(long job) {
        return Key.of(job).and(type.name()).and(place).and(detail);
    }

    /** The lines sorted, each once, and of each kind only the earliest and the latest few. */
    List<Fact> bounded(List<Fact> lines) {
        return switch (type) {
            case JOB -> Evidence.bounded(lines, JobPart::keptOfWholeJob);
            case STEP -> Sequences.bounded(lines);
            case NODE -> Evidence.bounded(lines, kind -> LINES_AT_EACH_END);
            case PID -> PidLines.bounded(lines);
            case REQUESTS -> Requests.bounded(lines);
            case REMARKS -> Remarks.bounded(lines);
        };
    }

    /** A job can launch millions of steps, and those lines only tell its owner. */
    private static int keptOfWholeJob(Kind kind) {
        return kind == Kind.STEP_LAUNCHED ? 1 : kind == Kind.JOB_NOTIFIED ? Run.NOTIFICATIONS : RUNS_AT_EACH_END;
    }
}

package io.slurmcoroner.engine.sessionize;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.kill.Remarks;
import io.slurmcoroner.engine.rules.kill.Requests;
import io.slurmcoroner.engine.rules.sequence.PidLines;
import io.slurmcoroner.engine.rules.sequence.Sequence;
import io.slurmcoroner.engine.rules.sequence.Sequences;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.JobId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;

/** A job's lines, put together as the rules take them. */
final class JobEvidence {
    private final long job;
    private final Rules rules;
    private final Map<JobPart, List<Fact>> parts;
    private final List<Fact> lines;

    JobEvidence(long job, List<Fact> facts, Rules rules) {
        this.job = job;
        this.rules = rules;
        parts = JobPart.sort(job, facts, rules);
        parts.replaceAll(JobPart::bounded);
        List<Fact> outsideSteps = new ArrayList<>();
        parts.forEach((part, own) -> {
            if (part.type() == JobPart.Type.JOB || part.type() == JobPart.Type.NODE) {
                outsideSteps.addAll(own);
            }
        });
        lines = Evidence.sorted(outsideSteps);
    }

    /** The lines that belong to no step and are no request. */
    List<Fact> lines() {
        return lines;
    }

    Remarks remarks() {
        return new Remarks(parts.getOrDefault(JobPart.REMARKS, List.of()));
    }

    /** The requests that were granted and are meant for this job, by whichever of its names. */
    List<Fact> grantedRequests(JobId id) {
        Set<String> names = new HashSet<>(List.of(Long.toString(job)));
        for (Fact fact : lines) {
            if (Requests.tellsNames(fact)) {
                names.addAll(Requests.otherNames(requireNonNull(fact.message().job())));
            }
        }
        List<Fact> granted = new ArrayList<>();
        for (String name : names) {
            List<Fact> ofName = parts.getOrDefault(new JobPart(JobPart.Type.REQUESTS, name, ""), List.of());
            granted.addAll(Evidence.all(Requests.granted(ofName, rules), fact -> Requests.covers(fact, id)));
        }
        return granted;
    }

    /** Its kill sequences. The clock of a host is asked for only if a step there is not done. */
    List<Sequence> sequences(ToLongFunction<String> hostClock) {
        List<Sequence> sequences = new ArrayList<>();
        parts.forEach((part, own) -> {
            if (part.type() == JobPart.Type.STEP) {
                sequences.addAll(Sequences.of(
                        part.place(),
                        part.detail(),
                        withPidLines(part, own),
                        () -> hostClock.applyAsLong(part.place()),
                        rules));
            }
        });
        sequences.sort(Comparator.comparing(Sequence::origin).thenComparing(Sequence::step));
        return sequences;
    }

    private List<Fact> withPidLines(JobPart step, List<Fact> own) {
        List<Fact> all = own;
        long previous = 0;
        for (Fact fact : own) {
            long pid = fact.line().pid();
            if (pid != 0 && pid != previous) {
                JobPart ofPid = new JobPart(JobPart.Type.PID, step.place(), Long.toString(pid));
                all = Evidence.sorted(
                        all, PidLines.belongingTo(job, step.detail(), parts.getOrDefault(ofPid, List.of())));
                previous = pid;
            }
        }
        return all;
    }
}

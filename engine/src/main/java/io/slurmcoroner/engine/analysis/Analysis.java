package io.slurmcoroner.engine.analysis;

import static java.util.Objects.requireNonNullElse;

import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.state.HeapState;
import io.slurmcoroner.engine.state.State;
import io.slurmcoroner.input.facts.ClusterFact;
import io.slurmcoroner.input.facts.ClusterInput;
import io.slurmcoroner.input.snapshot.Snapshot;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.stream.Stream;

/** The stream's two stages on the heap, with no Kafka between them: the same rules, and so the same answers. */
public final class Analysis {
    /** The same on every machine, so that none takes another course. */
    private static final int PARTITIONS = 4;

    /** With fewer lines, threads cost more than they save. */
    private static final int LINES_FOR_ALL_CORES = 2000;

    private final Findings findings;
    private final LocalStages stages;
    private final Instant now;
    private final List<Snapshot> undated = new ArrayList<>();
    private long latest;
    private long lines;
    private LongPredicate inWholeSeries = job -> true;

    /** All lines count as having arrived at this time, so none expires. */
    public Analysis(Function<String, Rules> rules, Instant now) {
        this(rules, now, new Findings());
    }

    /** With findings that may leave kill records out. */
    public Analysis(Function<String, Rules> rules, Instant now, Findings findings) {
        this.findings = findings;
        this.now = now;
        stages = new LocalStages(
                states(),
                states(),
                cluster -> rules.apply(cluster).withoutPacing(),
                findings,
                // All at once, so that every storm is known before any node's history is told.
                Integer.MAX_VALUE);
        stages.advanceTo(now.toEpochMilli());
    }

    private static List<State> states() {
        return Stream.<State>generate(HeapState::new).limit(PARTITIONS).toList();
    }

    public void accept(ClusterInput input) {
        if (++lines == LINES_FOR_ALL_CORES) {
            stages.useAllCores();
        }
        if (input instanceof Snapshot snapshot && snapshot.at() == Snapshot.UNDATED) {
            undated.add(snapshot);
            snapshot.nodes().forEach(nodes -> latest = Math.max(latest, requireNonNullElse(nodes.reasonAt(), 0L)));
            return;
        }
        stages.add(input);
        if (input instanceof Snapshot snapshot) {
            latest = Math.max(latest, snapshot.at());
        } else if (input instanceof ClusterFact line && line.fact().timed()) {
            latest = Math.max(latest, line.fact().at());
        }
    }

    /** The same in the first of two passes, for what the survey has not kept waiting. */
    public void accept(ClusterInput input, JobSurvey survey) {
        survey.noteGiven(input);
        accept(input);
    }

    /** Ends the first pass, and returns the groups of waiting lines that must follow. The further jobs are asked about too. */
    public LongPredicate groupsNeeded(JobSurvey survey, Collection<Long> further) {
        JobSurvey.Choice choice = survey.choose(further);
        stages.drawOn(choice.runs());
        for (ClusterFact line : choice.latest()) {
            stages.addProgress(line);
            latest = Math.max(latest, line.fact().at());
        }
        inWholeSeries = choice.inWholeSeries();
        return choice.groups();
    }

    public Findings finish() {
        // Just after all else that was given: the time of this run would change the answer from day to day.
        for (Snapshot snapshot : undated) {
            stages.addUndated(
                    snapshot,
                    latest == 0
                            ? now.toEpochMilli()
                            : latest + stages.rulesOf(snapshot.cluster()).neighbour() + 1);
        }
        undated.clear();
        stages.finish();
        findings.keepSeriesOf(inWholeSeries);
        findings.forgetRevisions();
        return findings;
    }
}

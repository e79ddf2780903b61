package io.slurmcoroner.cli.why;

import io.slurmcoroner.cli.records.TopicRecords;
import io.slurmcoroner.connectors.lookup.Listed;
import io.slurmcoroner.connectors.lookup.Lookup;
import io.slurmcoroner.connectors.lookup.LookupTerms;
import io.slurmcoroner.engine.why.AskedJob;
import io.slurmcoroner.engine.why.JobHistory;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.KillRecord;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Looks up the records that can bear on one job. Its kills come first, since they name its other ids and its node. */
final class JobInTopics {
    private final TopicRecords topics;
    private final AskedJob job;
    private List<KillRecord> kills = List.of();

    private JobInTopics(TopicRecords topics, AskedJob job) {
        this.topics = topics;
        this.job = job;
    }

    static JobHistory history(AskedJob job, TopicRecords topics) {
        JobInTopics records = new JobInTopics(topics, job);
        return JobHistory.gather(job, records::kills, records::incidents, topics.refusals()::current);
    }

    private List<KillRecord> kills(Predicate<KillRecord> wanted) {
        kills = topics.killsOf(job, wanted);
        return kills;
    }

    private List<Incident> incidents(Predicate<Incident> wanted) {
        Set<String> terms = new HashSet<>(Set.of(LookupTerms.job(job.id()), LookupTerms.UNLISTED_VICTIMS));
        for (KillRecord kill : kills) {
            terms.add(LookupTerms.job(kill.getJob().getId()));
            if (kill.getBlamed() != null) {
                terms.add(LookupTerms.node(kill.getBlamed().getNode()));
            }
        }
        try (Lookup lookup = topics.lookup(Listed.INCIDENTS)) {
            return topics.incidents().current(lookup, terms, wanted);
        }
    }
}

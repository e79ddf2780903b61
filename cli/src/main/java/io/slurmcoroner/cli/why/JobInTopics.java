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
    private final String asked;
    private List<KillRecord> kills = List.of();

    private JobInTopics(TopicRecords topics, AskedJob job) {
        this.topics = topics;
        asked = LookupTerms.job(job.id());
    }

    static JobHistory history(AskedJob job, TopicRecords topics) {
        JobInTopics records = new JobInTopics(topics, job);
        return JobHistory.gather(job, records::kills, records::incidents, topics.refusals()::current);
    }

    private List<KillRecord> kills(Predicate<KillRecord> wanted) {
        try (Lookup lookup = topics.lookup(Listed.KILLS)) {
            kills = topics.kills().current(lookup, Set.of(asked), wanted);
            if (!lookup.findsEverything() && kills.stream().anyMatch(kill -> kill.getCompletingSeconds() != null)) {
                // The answer compares its clean-up with those of other jobs.
                kills = topics.kills().current(lookup, Set.of(asked, LookupTerms.SLOW_CLEAN_UP), wanted);
            }
        }
        return kills;
    }

    private List<Incident> incidents(Predicate<Incident> wanted) {
        Set<String> terms = new HashSet<>(Set.of(asked, LookupTerms.UNLISTED_VICTIMS));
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

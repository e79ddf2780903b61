package io.slurmcoroner.views.model;

import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.KillRecord;
import io.slurmcoroner.views.text.Times;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** All that the terminal, the saved page and the live view are made from. */
public record ReadModel(IncidentStore incidents, KillStore kills, JobLookup jobs, RecordSource source, Times times) {

    /** An empty model. */
    public ReadModel(RecordSource source, Times times) {
        this(new IncidentStore(), new KillStore(), JobLookup.NONE, source, times);
    }

    /** The same incidents and kills, with a place to look jobs up in. */
    public ReadModel withJobs(JobLookup records) {
        return new ReadModel(incidents, kills, records, source, times);
    }

    public ReadModel with(List<Incident> someIncidents, List<KillRecord> someKills) {
        someIncidents.forEach(incidents::put);
        someKills.forEach(kills::put);
        return this;
    }

    /** What was read, and what it lacks of the period. */
    public Coverage coverage(TimeRange period) {
        return whole().of(period, times);
    }

    /** For a view of the present. A reader of the topics may hold no kills, and then knows too little of past gaps. */
    public Coverage coverage() {
        Coverage whole = whole();
        return whole.fromFiles() ? whole.of(TimeRange.ALWAYS, times) : whole;
    }

    /** For a view whose filter may have no period. */
    public Coverage coverageFor(TimeRange filter) {
        return filter.equals(TimeRange.ALWAYS) ? coverage() : coverage(filter);
    }

    private Coverage whole() {
        Map<String, ClusterSpan> spans = new HashMap<>(incidents.spans());
        kills.spans().forEach((cluster, span) -> spans.merge(cluster, span, ClusterSpan::with));
        Coverage coverage = source.coverage(spans, times);
        return incidents.dropped() == 0
                ? coverage
                : coverage.and(new Coverage.Gap(
                        false,
                        "The oldest incidents are left out: only " + Text.number(IncidentStore.MOST_INCIDENTS)
                                + " are held."));
    }

    /** The node of this name in each cluster where it has had an incident. */
    public List<NodeId> nodesNamed(String name) {
        return clusters().stream()
                .map(cluster -> new NodeId(cluster, name))
                .filter(node -> !incidents.of(node).isEmpty())
                .toList();
    }

    public List<String> clusters() {
        return incidents.spans().keySet().stream().sorted().toList();
    }
}

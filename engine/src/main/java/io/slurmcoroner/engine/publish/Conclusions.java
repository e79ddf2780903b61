package io.slurmcoroner.engine.publish;

import io.slurmcoroner.engine.rules.advice.Advice;
import io.slurmcoroner.engine.rules.resume.BrokenParts;
import io.slurmcoroner.engine.rules.resume.ResumeDecision;
import io.slurmcoroner.engine.rules.resume.ResumeEvidence;
import io.slurmcoroner.engine.rules.victim.VictimTally;
import io.slurmcoroner.schemas.History;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Incidents;
import io.slurmcoroner.schemas.LostTime;
import io.slurmcoroner.schemas.Resume;
import io.slurmcoroner.schemas.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The last step in building an incident: what follows from it, from its storm and from the node's other incidents.
 * Nothing changes a record after this, but for its revision.
 */
public final class Conclusions {
    /**
     * An incident on a node, as its own evidence tells it, and its place among the others.
     *
     * @param history null if no line names the node
     */
    public record OnNode(
            Incident told,
            @Nullable String stormId,
            @Nullable History history,
            List<LostTime> lost,
            VictimTally victims,
            @Nullable String relapseOf) {}

    private Conclusions() {}

    /**
     * Completes the incidents of one node, among which must be all that carry its open outage.
     *
     * @param inherited whether an upgrade has settled that an incident is historical
     */
    public static List<Incident> ofNode(List<OnNode> all, ResumeEvidence evidence, Predicate<Incident> inherited) {
        List<Incident> incidents = new ArrayList<>();
        for (OnNode each : all) {
            Incident incident = each.told();
            incident.setStormId(each.stormId());
            incident.setHistory(each.history());
            incident.setLost(each.lost());
            incident.setRelapseOf(each.relapseOf());
            VictimRecords.add(incident, each.victims());
            incidents.add(incident);
        }
        List<Incident> out = incidents.stream().filter(Conclusions::isOut).toList();
        Resume resume = out.isEmpty() ? null : ResumeDecision.of(out, evidence);
        incidents.forEach(incident -> complete(incident, resume, inherited));
        return incidents;
    }

    /** Completes a storm or repeated kills. */
    public static Incident ofPattern(Incident told, VictimTally victims, Predicate<Incident> inherited) {
        VictimRecords.add(told, victims);
        return complete(told, null, inherited);
    }

    /**
     * For a replay: completes an earlier revision that has been rebuilt from an incident's last one. What stood against
     * a resume at the time is known only as far as that shows it.
     */
    public static Incident ofPastRevision(Incident rebuilt) {
        ResumeEvidence evidence = BrokenParts.asRecorded(rebuilt);
        return complete(rebuilt, isOut(rebuilt) ? ResumeDecision.of(List.of(rebuilt), evidence) : null, any -> false);
    }

    /** A record that was wrong concludes nothing. */
    static void withdraw(Incident incident) {
        incident.setHistory(null);
        incident.setResume(null);
        incident.setActions(List.of());
        incident.setActionable(false);
        incident.setCountsAgainstNode(false);
        incident.setLost(List.of());
        VictimRecords.add(incident, VictimTally.NONE);
    }

    private static boolean isOut(Incident incident) {
        return incident.getOutage() != null && incident.getOutage().getOpen();
    }

    private static Incident complete(Incident incident, @Nullable Resume resume, Predicate<Incident> inherited) {
        incident.setHistorical(incident.getHistorical() || inherited.test(incident));
        incident.setResume(isOut(incident) && incident.getStatus() == Status.open ? resume : null);
        incident.setCountsAgainstNode(Incidents.isFault(incident) && incident.getStormId() == null);
        incident.setOverAt(Incidents.overAt(incident));
        incident.setActionable(Incidents.isActionable(incident));
        incident.setActions(Advice.on(incident));
        return incident;
    }
}

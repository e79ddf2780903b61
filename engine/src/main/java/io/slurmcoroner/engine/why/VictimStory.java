package io.slurmcoroner.engine.why;

import io.slurmcoroner.engine.text.ShellText;
import io.slurmcoroner.engine.text.Terms;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.Harm;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Status;
import io.slurmcoroner.schemas.TimelineEntry;
import io.slurmcoroner.schemas.Victim;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** A run that a node's fault ended, in sentences for the job's owner: the node, the part, and what to do. */
final class VictimStory {
    private static final int MOST_LINES = 3;

    private VictimStory() {}

    static JobAnswer.Paragraph of(VictimRuns.Hurt hurt, Function<Instant, String> times) {
        Incident incident = hurt.incident();
        Victim victim = hurt.victim();
        String node = incident.getHostlist();
        List<String> story = new ArrayList<>();
        story.add("Job " + Terms.of(victim.getJob()) + " " + happened(victim.getHow())
                + (victim.getEndedAt() == null ? "" : " at " + times.apply(victim.getEndedAt()))
                + (victim.getCertain() ? " because " : ", probably because ") + cause(incident) + ".");
        story.add(incident.getSummary() + ".");
        if (!victim.getCertain()) {
            story.add("Slurm does not blame that node itself, but the job was on it and the times agree.");
        }
        if (victim.getOtherCandidates()) {
            story.add("Other nodes of this run had faults at that time too.");
        }
        story.add(victim.getHow() == Harm.requeued ? KillStory.REQUEUED : "Submit it again.");
        if (isInService(incident)) {
            story.add(node + " is still in service, so keep jobs off it with `"
                    + ShellText.join(List.of("sbatch", "--exclude=" + node)) + "`.");
        }
        return new JobAnswer.Paragraph(incident.getCluster(), victim.getEndedAt(), "", story, evidence(incident));
    }

    /** For a run that failed during an incident which has more victims than it lists. */
    static JobAnswer.Paragraph ofUnlisted(String job, Incident incident) {
        return new JobAnswer.Paragraph(
                incident.getCluster(),
                incident.getStartedAt(),
                "",
                List.of(
                        "Job " + job + " may have ended because " + cause(incident) + ".",
                        incident.getSummary() + ".",
                        "The job failed on that node at that time. The incident lists only "
                                + incident.getVictims().size() + " of its "
                                + Text.count(incident.getVictimCount(), "victim") + ", so this may be another.",
                        "Submit it again."),
                evidence(incident));
    }

    private static String happened(Harm how) {
        return switch (how) {
            case killed -> "was killed";
            case requeued -> "lost its run";
            case failed -> "failed";
        };
    }

    private static String cause(Incident incident) {
        String node = "node " + incident.getHostlist();
        if (incident.getPart() != null) {
            return node + " had a " + Terms.of(incident.getPart()) + " fault"
                    + (incident.getDevice() == null ? "" : " (" + incident.getDevice() + ")");
        }
        return node + (incident.getKind() == IncidentKind.node_fault ? " was broken" : " went out of service");
    }

    private static boolean isInService(Incident incident) {
        return incident.getKind() == IncidentKind.node_fault && incident.getStatus() == Status.open;
    }

    /** A black hole's lines are other people's jobs, and say nothing more. */
    private static List<TimelineEntry> evidence(Incident incident) {
        boolean ofOutage = incident.getKind() != IncidentKind.node_fault;
        return Stream.concat(
                        incident.getNearby().stream()
                                .filter(VictimStory::isOfKernel)
                                .limit(MOST_LINES),
                        incident.getTimeline().stream()
                                .filter(line -> ofOutage || isOfKernel(line))
                                .limit(MOST_LINES))
                .distinct()
                .sorted(Comparator.comparing(TimelineEntry::getAt, JobHistory.OLDEST_FIRST))
                .toList();
    }

    private static boolean isOfKernel(TimelineEntry line) {
        return line.getSource().equals("kernel");
    }
}

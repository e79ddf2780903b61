package io.slurmcoroner.views.incident;

import io.slurmcoroner.engine.text.Terms;
import io.slurmcoroner.engine.text.Users;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.Harm;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Job;
import io.slurmcoroner.schemas.Victim;
import io.slurmcoroner.views.model.UnlistedVictims;
import io.slurmcoroner.views.text.Amounts;
import io.slurmcoroner.views.text.Times;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What broke and whom it hurt, in words. */
public final class Damage {
    /** A job, by the id that squeue shows, and what happened to it. */
    public record VictimLine(String job, String text) {}

    private Damage() {}

    /** Such as {@code GPU 0000:9a:00, serial 1324}; empty if no part is known. */
    public static String part(Incident incident) {
        if (incident.getPart() == null) {
            return "";
        }
        String part = Terms.of(incident.getPart());
        String device = incident.getDevice();
        return (device == null ? part : device.startsWith(part + " ") ? device : part + " " + device)
                + (incident.getSerial() == null ? "" : ", serial " + incident.getSerial());
    }

    /** Such as {@code probably ended job 4101 of alice}; empty if it has no victim. */
    public static String harm(Incident incident) {
        if (incident.getVictimCount() == 0) {
            return "";
        }
        String ended = isCertain(incident) ? "ended " : "probably ended ";
        Job job = onlyVictim(incident);
        if (job == null) {
            return ended + Text.count(incident.getVictimCount(), "job");
        }
        String owner = Users.inShort(job.getUserName(), job.getUid());
        return ended + "job " + job.getDisplayId() + (owner.isEmpty() ? "" : " of " + owner);
    }

    /** Null unless it ended exactly one job. */
    public static @Nullable Job onlyVictim(Incident incident) {
        return incident.getVictimCount() == 1 && incident.getVictims().size() == 1
                ? incident.getVictims().get(0).getJob()
                : null;
    }

    /** Whether Slurm itself lays every victim to the node. */
    public static boolean isCertain(Incident incident) {
        return !UnlistedVictims.areIn(incident)
                && incident.getVictims().stream().allMatch(Victim::getCertain);
    }

    /** The same with what its line calls for. */
    public static String partAndRemedy(Incident incident) {
        return incident.getRemedy() == null
                ? part(incident)
                : part(incident) + "; the kernel's line calls for "
                        + switch (incident.getRemedy()) {
                            case restart_program -> "a restart of the program";
                            case reset -> "a reset";
                            case reboot -> "a reboot";
                            case inspect -> "an inspection";
                        };
    }

    /** Such as {@code 3 jobs, which had done 12 node-hours of work}. */
    static String total(Incident incident) {
        Double gpuHours = incident.getVictimGpuHours();
        return Text.count(incident.getVictimCount(), "job")
                + (incident.getVictimNodeHours() == 0
                        ? ""
                        : ", which had done " + Amounts.hours(incident.getVictimNodeHours()) + " node-hours"
                                + (gpuHours == null || gpuHours == 0
                                        ? ""
                                        : " and " + Amounts.hours(gpuHours) + " GPU-hours")
                                + " of work");
    }

    static List<VictimLine> victims(Incident incident, Times times) {
        return incident.getVictims().stream()
                .map(victim -> {
                    String owner = Users.inFull(
                            victim.getJob().getUserName(), victim.getJob().getUid());
                    return new VictimLine(
                            victim.getJob().getDisplayId(),
                            (owner.isEmpty() ? "" : "of " + owner + " ")
                                    + (victim.getNodeCount() == null
                                            ? ""
                                            : "on " + Text.count(victim.getNodeCount(), "node") + " ")
                                    + (victim.getHow() == Harm.failed ? "failed" : "was " + victim.getHow())
                                    + (victim.getEndedAt() == null
                                            ? ""
                                            : " at " + times.near(victim.getEndedAt(), incident.getStartedAt()))
                                    + (victim.getCertain() ? "" : ", probably through this fault")
                                    + (victim.getOtherCandidates() ? "; other nodes of it had faults too" : ""));
                })
                .toList();
    }
}

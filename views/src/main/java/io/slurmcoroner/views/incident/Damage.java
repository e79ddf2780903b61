package io.slurmcoroner.views.incident;

import io.slurmcoroner.engine.text.Terms;
import io.slurmcoroner.engine.text.Users;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.Harm;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.views.text.Amounts;
import io.slurmcoroner.views.text.Times;
import java.util.List;

/** What broke and whom it hurt, in words. */
public final class Damage {
    /** A job, by the id that squeue shows, and what happened to it. */
    public record VictimLine(String job, String text) {}

    private Damage() {}

    /** Such as {@code GPU 0000:9a:00, serial 1324}; empty if no part is known. */
    public static String part(Incident incident) {
        return incident.getPart() == null
                ? ""
                : Terms.of(incident.getPart())
                        + (incident.getDevice() == null ? "" : " " + incident.getDevice())
                        + (incident.getSerial() == null ? "" : ", serial " + incident.getSerial());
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

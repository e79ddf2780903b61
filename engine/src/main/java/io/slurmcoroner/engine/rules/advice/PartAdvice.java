package io.slurmcoroner.engine.rules.advice;

import io.slurmcoroner.engine.text.PartNames;
import io.slurmcoroner.engine.text.Terms;
import io.slurmcoroner.schemas.Action;
import io.slurmcoroner.schemas.ActionKind;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Part;
import io.slurmcoroner.schemas.Remedy;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What to do about the part that a record names. No command holds text from a log. */
final class PartAdvice {
    private PartAdvice() {}

    /** For a node that is broken and still takes jobs. One with no part is a black hole. */
    static List<Action> inService(Incident incident, String node) {
        Part part = incident.getPart();
        // A reason in these words names the same part on the outage that follows.
        String reason = part == null ? "black hole: its jobs fail at once" : Terms.of(part) + " fault";
        Action drain = action(
                ActionKind.drain,
                "Drain it now: Slurm still sends it jobs. Those that are running there go on.",
                "scontrol",
                "update",
                "NodeName=" + node,
                "State=DRAIN",
                "Reason=" + reason);
        return part != null
                ? List.of(drain, remedy(incident, node))
                : List.of(
                        drain,
                        action(
                                ActionKind.investigate,
                                "Read slurmd's log, and the output of one of the jobs that failed.",
                                "ssh",
                                node,
                                "journalctl",
                                "-n",
                                "50",
                                "-t",
                                "slurmd",
                                "-t",
                                "slurmstepd"),
                        action(
                                ActionKind.investigate,
                                "Look for what every job needs: a mount that is missing, full or read-only, the users' accounts, the GPU driver.",
                                "ssh",
                                node,
                                "timeout",
                                "30",
                                "df",
                                "-h"));
    }

    /** The record must name a part. */
    static Action remedy(Incident incident, String node) {
        Remedy remedy = incident.getRemedy();
        String part = PartNames.inSentence(incident.getPart(), incident.getDevice());
        return switch (remedy == null ? Remedy.inspect : remedy) {
            case restart_program ->
                action(
                        ActionKind.investigate,
                        "The programs that were using " + part
                                + " must be started again. That fault calls for no reset and no reboot.");
            case reset ->
                action(
                        ActionKind.investigate,
                        "The fault of " + part + " calls for a reset, once no process uses it"
                                + (incident.getPart() == Part.gpu
                                        ? ": nvidia-smi --gpu-reset, or amd-smi reset --gpureset"
                                        : "")
                                + ". A reboot does it too.");
            case reboot ->
                action(
                        ActionKind.reboot,
                        "The fault of " + part
                                + " calls for a reboot. scontrol needs RebootProgram for that, and a node that answers; else cycle its power. A drain stays.",
                        "scontrol",
                        "reboot",
                        node);
            case inspect -> inspect(incident, node);
        };
    }

    static Action inspect(Incident incident, String node) {
        String which = Stream.of(
                        incident.getDevice(),
                        incident.getSerial() == null ? null : "serial number " + incident.getSerial())
                .filter(Objects::nonNull)
                .collect(Collectors.joining(", "));
        String named = which.isEmpty() ? "" : " (" + which + ")";
        return switch (incident.getPart()) {
            case gpu ->
                look(
                        "Inspect the GPU" + named
                                + ": its error counts, its power cables, its cooling and its seating.",
                        node,
                        "dmesg",
                        "-T",
                        "--level=err,warn");
            case memory ->
                look(
                        "Inspect the memory" + named + ". The BMC's event log names the module.",
                        node,
                        "ipmitool",
                        "sel",
                        "elist");
            case cpu ->
                look(
                        "Inspect the CPU" + named + ". The BMC's event log has its machine checks.",
                        node,
                        "ipmitool",
                        "sel",
                        "elist");
            case network ->
                look(
                        "Inspect the link" + named + ": its cable, its transceiver and the port of the switch.",
                        node,
                        "ip",
                        "-s",
                        "link");
            case disk ->
                look(
                        "Inspect the disk" + named
                                + " with smartctl, and see whether its file system is full or read-only.",
                        node,
                        "lsblk",
                        "-f");
            case filesystem ->
                look(
                        "Check the file system" + named + ": its server, the network to it, and the node's mounts.",
                        node,
                        "timeout",
                        "30",
                        "df",
                        "-h");
            case power ->
                look("Inspect the power supplies" + named + " and their feeds.", node, "ipmitool", "sdr", "elist");
            case cooling ->
                look(
                        "Inspect the cooling" + named + ": the fans, the airflow or the coolant.",
                        node,
                        "ipmitool",
                        "sdr",
                        "elist");
            case board ->
                look(
                        "Inspect the board and its PCIe slots" + named + ". Start with the BMC's event log.",
                        node,
                        "ipmitool",
                        "sel",
                        "elist");
            case software, other ->
                look("Read what the node logged before it failed.", node, "journalctl", "-p", "warning", "-n", "50");
        };
    }

    private static Action look(String reason, String node, String... command) {
        return action(
                ActionKind.investigate,
                reason,
                Stream.concat(Stream.of("ssh", node), Stream.of(command)).toArray(String[]::new));
    }

    private static Action action(ActionKind kind, String reason, String... command) {
        return new Action(kind, reason, List.of(command), List.of());
    }
}

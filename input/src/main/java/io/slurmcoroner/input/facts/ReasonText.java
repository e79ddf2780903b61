package io.slurmcoroner.input.facts;

import java.util.List;

/** What the text of a node's reason says, whoever set it and wherever it was read. */
public final class ReasonText {
    private static final List<String> KILL_FAILURES = List.of("Kill task failed", "Job step not running");
    private static final String JOINT = " : ";
    private static final String TIMED_OUT = "reboot timed out";
    private static final String ISSUED = "reboot issued";
    private static final String ASAP = "Reboot ASAP";
    private static final List<String> APPENDED = List.of("Not responding", ISSUED, TIMED_OUT, "reboot complete");
    private static final List<String> OF_REBOOTS =
            List.of(ASAP, "reboot requested", ISSUED, TIMED_OUT, "reboot complete");

    private ReasonText() {}

    /** Only Slurm's exact words mean one: "Kill task failed, do not resume" is somebody's own reason. */
    public static boolean isKillFailure(String text) {
        return KILL_FAILURES.contains(base(text));
    }

    /** Without what Slurm appends, also where sinfo has cut that short. */
    public static String base(String text) {
        String base = withoutAppended(text);
        for (String words : KILL_FAILURES) {
            String suffixed = words + " (JobId=";
            if (base.startsWith(suffixed) || (base.startsWith(words) && suffixed.startsWith(base))) {
                return words;
            }
        }
        return base;
    }

    private static String withoutAppended(String text) {
        String base = text.strip();
        base = base.endsWith(" :") ? base + " " : base;
        for (int joint = base.lastIndexOf(JOINT); joint > 0; joint = base.lastIndexOf(JOINT)) {
            String last = base.substring(joint + JOINT.length());
            if (APPENDED.stream().noneMatch(words -> words.startsWith(last))) {
                break;
            }
            base = base.substring(0, joint);
        }
        return base;
    }

    /** Slurm resets a reason's time and user when it appends to it. */
    public static boolean isAppendedTo(String text) {
        return !withoutAppended(text).equals(text.strip());
    }

    public static boolean saysRebootTimedOut(String text) {
        int timedOut = text.lastIndexOf(TIMED_OUT);
        return (timedOut == 0 || text.startsWith(JOINT, timedOut - JOINT.length()))
                && text.lastIndexOf(ISSUED) < timedOut;
    }

    public static boolean saysRebootIssued(String text) {
        return text.endsWith(JOINT + ISSUED);
    }

    /** Whether {@code scontrol reboot} wrote it. */
    public static boolean isOfReboot(String text) {
        return OF_REBOOTS.stream().anyMatch(base(text)::equalsIgnoreCase);
    }

    /** Such a drain came with the reboot, and goes with it. */
    public static boolean isOfRebootAsap(String text) {
        return base(text).equals(ASAP);
    }
}

package io.slurmcoroner.input.parse;

import io.slurmcoroner.input.facts.HostList;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What a file's name says about its lines.
 *
 * @param node from {@code slurmd-<node>.log} or {@code slurmd.<node>.log}, rotated or not
 */
public record LogName(Daemon daemon, @Nullable String node) {
    private static final LogName NOTHING = new LogName(Daemon.UNKNOWN, null);
    private static final String SLURMD = "slurmd";

    public static LogName of(@Nullable String path) {
        if (path == null) {
            return NOTHING;
        }
        String name = path.substring(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
        String node = nodeIn(name);
        String lower = name.toLowerCase(Locale.ROOT).replace("slurmdbd", "");
        boolean controller = lower.contains("slurmctl");
        boolean slurmd = lower.contains(SLURMD) || lower.contains("slurmstepd");
        if (node != null && !node.contains("slurmctl")) {
            return new LogName(Daemon.SLURMD, node);
        }
        if (controller != slurmd) {
            return new LogName(controller ? Daemon.SLURMCTLD : Daemon.SLURMD, null);
        }
        return !controller && isJobOutput(lower) ? new LogName(Daemon.JOB, null) : NOTHING;
    }

    private static @Nullable String nodeIn(String name) {
        int start = SLURMD.length() + 1;
        int end = name.lastIndexOf(".log");
        if (end <= start || !(name.startsWith("slurmd-") || name.startsWith("slurmd."))) {
            return null;
        }
        String node = name.substring(start, end);
        // Digits alone are a date or a rotation count.
        return HostList.isName(node) && node.chars().anyMatch(Character::isLetter) ? node : null;
    }

    private static boolean isJobOutput(String name) {
        boolean output = name.contains(".out") || name.contains(".err") || name.contains(".stderr");
        return output && (name.startsWith("slurm-") || name.startsWith("srun-"));
    }
}

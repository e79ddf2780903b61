package io.slurmcoroner.engine.rules;

import io.slurmcoroner.engine.explain.Catalogue;
import io.slurmcoroner.schemas.ReasonClass;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The figures that the rules of one cluster work with. All times are milliseconds.
 *
 * @param neighbour how near a reason line is to its state line
 * @param join how near a kill failure that names no job is to the line that does
 * @param returnProof how long after a drain a job's start proves that the node is back
 * @param silence how much controller log time without a sign resolves a job stuck in COMPLETING
 * @param kernelBefore how long before the kill a kernel line is evidence
 * @param kernelAfter how long after the verdict or resend a kernel line is evidence
 * @param aliases NodeName by shipper's host
 * @param reasonPatterns the site's own patterns, tried in order before the built-in ones
 */
public record Rules(
        Timeouts timeouts,
        long neighbour,
        long join,
        long returnProof,
        long silence,
        long kernelBefore,
        long kernelAfter,
        Storms storms,
        Planned planned,
        Repeats repeats,
        Pacing pacing,
        Retention retention,
        Map<String, String> aliases,
        List<ReasonPattern> reasonPatterns,
        Catalogue catalogue) {

    /** KillWait and UnkillableStepTimeout. One that is assumed is only Slurm's default. */
    public record Timeouts(long killWait, boolean killWaitAssumed, long unkillable, boolean unkillableAssumed) {
        /** With what Slurm has stated, in seconds, in place of what is only assumed. */
        public Timeouts orElse(@Nullable Integer statedKillWait, @Nullable Integer statedUnkillable) {
            return new Timeouts(
                    killWaitAssumed && statedKillWait != null ? 1000L * statedKillWait : killWait,
                    killWaitAssumed && statedKillWait == null,
                    unkillableAssumed && statedUnkillable != null ? 1000L * statedUnkillable : unkillable,
                    unkillableAssumed && statedUnkillable == null);
        }
    }

    /**
     * At least so many nodes, each starting within the gap of the one before.
     *
     * @param past how far back the cluster's own rate is taken
     * @param chance a chain is a storm only if that rate would give its size less than once in so long
     */
    public record Storms(int nodes, long gap, long past, long chance) {}

    /**
     * What the logs alone must guess of planned work.
     *
     * @param maintenance is found in the name of a reservation for maintenance
     * @param rebootWait how long a node may be down for a requested reboot
     */
    public record Planned(Pattern maintenance, long rebootWait) {}

    /** So many cancels within the window, of jobs between two ages that differ by at most the spread. */
    public record Repeats(int count, long window, long youngest, long oldest, long spread) {}

    /** How long the stream holds a suspicion back, and how often it revises a storm at most. */
    public record Pacing(long suspicionHold, long stormInterval) {
        /** How long a kill failure waits for the lines that name its job, so that a hang has one id. */
        public long joblessHold() {
            return Math.min(suspicionHold, 5000);
        }
    }

    /** How long state stays after it arrived: a line, an incident's evidence, and a running job's start. */
    public record Retention(long lateness, long incidents, long runningJobs) {}

    /** A drain reason in which the pattern is found has this class. */
    public record ReasonPattern(ReasonClass reasonClass, Pattern pattern) {}

    public static final Rules DEFAULTS = new Rules(
            new Timeouts(30_000, true, 60_000, true),
            Duration.ofSeconds(2).toMillis(),
            Duration.ofMinutes(2).toMillis(),
            Duration.ofMinutes(2).toMillis(),
            Duration.ofHours(24).toMillis(),
            Duration.ofMinutes(10).toMillis(),
            Duration.ofMinutes(5).toMillis(),
            new Storms(
                    3,
                    Duration.ofMinutes(10).toMillis(),
                    Duration.ofDays(7).toMillis(),
                    Duration.ofDays(30).toMillis()),
            new Planned(
                    Pattern.compile("(?i)(?<![a-z])maint|(?-i:(?<=[a-z])Maint)"),
                    Duration.ofHours(1).toMillis()),
            new Repeats(
                    5,
                    Duration.ofHours(24).toMillis(),
                    10_000,
                    Duration.ofMinutes(5).toMillis(),
                    3_000),
            new Pacing(90_000, 10_000),
            new Retention(
                    Duration.ofHours(48).toMillis(),
                    Duration.ofDays(400).toMillis(),
                    Duration.ofDays(90).toMillis()),
            Map.of(),
            List.of(),
            Catalogue.BUILT_IN);

    /** For a reader who waits for the final answer, and so needs nothing held back. */
    public Rules withoutPacing() {
        return with(timeouts, new Pacing(0, 0), catalogue);
    }

    public Rules with(Timeouts others) {
        return others.equals(timeouts) ? this : with(others, pacing, catalogue);
    }

    public Rules with(Catalogue other) {
        return with(timeouts, pacing, other);
    }

    private Rules with(Timeouts newTimeouts, Pacing newPacing, Catalogue newCatalogue) {
        return new Rules(
                newTimeouts,
                neighbour,
                join,
                returnProof,
                silence,
                kernelBefore,
                kernelAfter,
                storms,
                planned,
                repeats,
                newPacing,
                retention,
                aliases,
                reasonPatterns,
                newCatalogue);
    }

    public long killWait() {
        return timeouts.killWait();
    }

    public long unkillableTimeout() {
        return timeouts.unkillable();
    }

    /** How long Slurm waits for a cancelled step before it gives up. */
    public long patience() {
        return killWait() + unkillableTimeout();
    }

    /** The node that a host stands for when no line of its own says. */
    public String nodeOf(String host) {
        int dot = host.indexOf('.');
        boolean address = dot > 0 && host.chars().allMatch(c -> c == '.' || Character.isDigit(c));
        String name = dot > 0 && !address ? host.substring(0, dot) : host;
        return aliases.getOrDefault(host, aliases.getOrDefault(name, name));
    }
}

package io.slurmcoroner.connectors.doctor;

import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.input.snapshot.SlurmConfig;
import io.slurmcoroner.input.snapshot.Snapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whether one cluster has a fresh poll, and whether the settings agree with Slurm's. */
final class PollChecks {
    /** Five polls, at the default interval. */
    private static final Duration FRESH = Duration.ofMinutes(5);

    private long newest = Long.MIN_VALUE;
    private long previous = Long.MIN_VALUE;
    private long configAt = Long.MIN_VALUE;
    private SlurmConfig config = SlurmConfig.UNKNOWN;

    void add(Snapshot snapshot) {
        if (snapshot.series() != null && !snapshot.nodes().isEmpty() && snapshot.at() > newest) {
            previous = newest;
            newest = snapshot.at();
        }
        if (!snapshot.config().equals(SlurmConfig.UNKNOWN) && snapshot.at() >= configAt) {
            config = snapshot.config();
            configAt = snapshot.at();
        }
    }

    boolean polled() {
        return newest != Long.MIN_VALUE;
    }

    /** For a cluster on the log topic. */
    CheckResult freshness(Instant now) {
        if (!polled()) {
            return new CheckResult(
                    CheckResult.Grade.NOTE,
                    "No fresh poll: none is in the sample. Logs alone miss a drain from before they begin, and a reboot that times out.",
                    List.of(),
                    "Run `coroner poll` on the controller, under this cluster's name. On a busy topic, raise --sample.");
        }
        long age = now.toEpochMilli() - newest;
        // A site may poll less often, which its last two polls show.
        long interval = previous == Long.MIN_VALUE
                ? 0
                : Math.min(newest - previous, Duration.ofHours(1).toMillis());
        if (age > Math.max(FRESH.toMillis(), 2 * interval)) {
            return CheckResult.warning(
                    "No fresh poll: the newest is " + CheckResult.span(age) + " old, so what is out may have changed.",
                    "See why `coroner poll` has stopped: journalctl -u coroner-poll, on the controller.");
        }
        return -age > FRESH.toMillis()
                ? CheckResult.warning(
                        "The newest poll is dated " + CheckResult.span(age) + " ahead of this machine's clock.",
                        "Set the clock of the host on which `coroner poll` runs, or this one's.")
                : CheckResult.note("The newest poll is " + CheckResult.span(age) + " old.");
    }

    List<CheckResult> contradictions(Rules.Timeouts set) {
        List<CheckResult> found = new ArrayList<>();
        if (!set.killWaitAssumed()) {
            compare("kill-wait", set.killWait(), "KillWait", config.killWait(), found);
        }
        if (!set.unkillableAssumed()) {
            compare(
                    "unkillable-timeout",
                    set.unkillable(),
                    "UnkillableStepTimeout",
                    config.unkillableStepTimeout(),
                    found);
        }
        return found;
    }

    private static void compare(
            String setting, long millis, String key, @Nullable Integer seconds, List<CheckResult> found) {
        if (seconds != null && 1000L * seconds != millis) {
            found.add(CheckResult.warning(
                    "The setting " + setting + " is " + millis / 1000 + " s, but Slurm says " + key + " = " + seconds
                            + " s.",
                    "Delete the setting, and Slurm's figure is used."));
        }
    }
}

package io.slurmcoroner.cli.settings;

import io.slurmcoroner.connectors.poll.PollOptions;
import io.slurmcoroner.input.snapshot.Snapshot;
import java.time.Duration;
import java.util.List;

/** How Slurm is asked for the state of its nodes. */
public final class PollSettings {
    public static final Setting<Duration> INTERVAL = Setting.of("poll.interval", PollSettings::seconds, "60s");
    private static final Setting<Duration> TIMEOUT = Setting.of("poll.timeout", PollSettings::seconds, "30s");
    private static final Setting<String> SCONTROL = Setting.of("poll.scontrol", text -> text, "scontrol");
    private static final Setting<Boolean> USERS = Setting.of("poll.users", Setting::flag, "true");

    private static final Setting<Boolean> ACCOUNTING = Setting.of("poll.accounting", Setting::flag, "true");

    static final List<Setting<?>> ALL = List.of(INTERVAL, TIMEOUT, SCONTROL, USERS, ACCOUNTING);

    private PollSettings() {}

    public static PollOptions options(Settings settings) {
        String cluster = settings.get(RuleSettings.CLUSTER);
        return new PollOptions(
                // A name that nobody chose must not override the service's.
                settings.isGiven(RuleSettings.CLUSTER, cluster) ? cluster : Snapshot.UNNAMED,
                settings.find(RuleSettings.TIMEZONE, cluster).orElseThrow(),
                settings.get(SCONTROL),
                settings.get(INTERVAL),
                settings.get(TIMEOUT),
                settings.get(USERS),
                settings.get(ACCOUNTING));
    }

    private static Duration seconds(String text) {
        Duration time = Setting.duration(text);
        if (time.toSeconds() < 1 || time.toHours() >= 24) {
            throw new IllegalArgumentException("write a time from a second to under a day");
        }
        return time;
    }
}

package io.slurmcoroner.cli.settings;

import io.slurmcoroner.views.text.Times;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** How results are shown, and where the live view is served. */
public final class ViewSettings {
    private static final Setting<ZoneId> DISPLAY_TIMEZONE = Setting.of("display-timezone", Setting::zone, null);

    /** Empty stands for {@code off}. */
    public static final Setting<Optional<InetSocketAddress>> LISTEN =
            Setting.of("serve.listen", ServiceSettings::address, "127.0.0.1:9480");

    public static final Setting<Set<String>> HOSTS = Setting.of("serve.hosts", ViewSettings::hosts, null);
    public static final Setting<Duration> QUIET_AFTER = Setting.of("quiet-after", Setting::positiveDuration, "15m");

    static final List<Setting<?>> ALL = List.of(DISPLAY_TIMEZONE, LISTEN, HOSTS, QUIET_AFTER);

    private ViewSettings() {}

    private static Set<String> hosts(String text) {
        List<String> names = List.of(text.split("\\s*,\\s*|\\s+", -1));
        if (!names.stream().allMatch(name -> name.matches("[A-Za-z0-9._-]+|\\[[0-9A-Fa-f:]+]"))) {
            throw new IllegalArgumentException("write host names with no scheme or port, such as coroner.example.org");
        }
        return Set.copyOf(names);
    }

    public static Times times(Settings settings) {
        return settings.find(DISPLAY_TIMEZONE).map(Times::new).orElse(Times.UTC);
    }
}

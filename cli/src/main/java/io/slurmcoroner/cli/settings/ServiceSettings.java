package io.slurmcoroner.cli.settings;

import io.slurmcoroner.connectors.http.Endpoint;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Where the long-running commands can be watched, and the schema registry. */
public final class ServiceSettings {
    /** Empty stands for {@code off}. The default depends on the command. */
    public static final Setting<Optional<InetSocketAddress>> LISTEN =
            Setting.of("http.listen", ServiceSettings::address, null);

    /** What {@code run --local} follows besides the controller's log. */
    public static final Setting<List<Path>> FOLLOW = Setting.of("follow", Setting.listOf(Path::of), "");

    private static final ServerSettings REGISTRY = new ServerSettings("schema-registry");

    // A registry takes an API key as a user and a password.
    static final List<Setting<?>> ALL = Stream.concat(Stream.of(LISTEN, FOLLOW), REGISTRY.all().stream())
            .filter(setting -> !setting.key().contains("api-key"))
            .toList();

    private ServiceSettings() {}

    public static Optional<Endpoint> registry(Settings settings) {
        return REGISTRY.isSet(settings) ? Optional.of(REGISTRY.endpoint(settings)) : Optional.empty();
    }

    public static Optional<InetSocketAddress> address(String text) {
        if (text.equalsIgnoreCase("off")) {
            return Optional.empty();
        }
        Matcher parts = Pattern.compile("(\\[[0-9A-Fa-f:.]+]|[A-Za-z0-9.-]+):(\\d{1,5})")
                .matcher(text);
        if (!parts.matches() || Integer.parseInt(parts.group(2)) > 65535) {
            throw new IllegalArgumentException("write HOST:PORT, such as 127.0.0.1:9470, or off");
        }
        return Optional.of(InetSocketAddress.createUnresolved(parts.group(1), Integer.parseInt(parts.group(2))));
    }
}

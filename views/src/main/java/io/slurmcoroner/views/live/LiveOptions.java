package io.slurmcoroner.views.live;

import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How the live view is served.
 *
 * @param hosts the names by which it is reached, besides its own address and localhost
 * @param token what every request must hold; null only where nothing is private
 * @param patience how long a client may leave a reply unread
 */
public record LiveOptions(
        InetSocketAddress address,
        Set<String> hosts,
        @Nullable String token,
        TimeParser times,
        Duration patience) {

    public static final Duration PATIENCE = Duration.ofSeconds(20);
}

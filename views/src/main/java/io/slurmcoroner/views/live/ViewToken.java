package io.slurmcoroner.views.live;

import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** The secret that a request must hold: in its address, in the cookie that this sets, or as a bearer token. */
final class ViewToken {
    static final String PARAMETER = "token";

    private static final String BEARER = "Bearer ";
    private static final Duration REMEMBERED = Duration.ofDays(365);

    private final String secret;
    private final String cookie;

    /** A browser keeps cookies by host alone, so the name tells two views on one machine apart. */
    ViewToken(String secret, int port) {
        this.secret = URLEncoder.encode(secret, StandardCharsets.UTF_8);
        this.cookie = "coroner-" + port + "=";
    }

    String query() {
        return "?" + PARAMETER + "=" + secret;
    }

    /** A bearer token sets no cookie: a proxy that adds it has a login of its own, and its users must not learn it. */
    boolean admits(HttpExchange exchange) {
        Headers request = exchange.getRequestHeaders();
        String query = requireNonNullElse(exchange.getRequestURI().getRawQuery(), "");
        if (holds(Stream.of(query.split("&", -1)), PARAMETER + "=")) {
            boolean overTls = "https".equals(request.getFirst("X-Forwarded-Proto"));
            exchange.getResponseHeaders()
                    .set(
                            "Set-Cookie",
                            cookie + secret + "; Max-Age=" + REMEMBERED.toSeconds() + "; HttpOnly; SameSite=Lax"
                                    + (overTls ? "; Secure" : ""));
            return true;
        }
        return holds(values(request, "Authorization"), BEARER)
                || holds(values(request, "Cookie").flatMap(all -> Stream.of(all.split(";", -1))), cookie);
    }

    private static Stream<String> values(Headers request, String name) {
        return request.getOrDefault(name, List.of()).stream();
    }

    /** A token may come escaped or not, and is compared in a time that tells nothing of it. */
    private boolean holds(Stream<String> offers, String prefix) {
        byte[] escaped = secret.getBytes(StandardCharsets.UTF_8);
        byte[] plain = URLDecoder.decode(secret, StandardCharsets.UTF_8).getBytes(StandardCharsets.UTF_8);
        return offers.map(String::strip)
                .filter(offer -> offer.regionMatches(true, 0, prefix, 0, prefix.length()))
                .map(offer -> offer.substring(prefix.length()).strip().getBytes(StandardCharsets.UTF_8))
                .anyMatch(offer -> MessageDigest.isEqual(offer, escaped) || MessageDigest.isEqual(offer, plain));
    }
}

package io.slurmcoroner.connectors.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.slurmcoroner.connectors.http.ServerException.Obstacle;
import io.slurmcoroner.input.text.Text;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.charset.StandardCharsets;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import javax.net.ssl.SSLException;

/** Calls one JSON API. It follows no redirect, so credentials go only where the operator sent them. */
public final class Http {
    private static final ObjectMapper JSON = new ObjectMapper();

    private static final Duration CONNECT = Duration.ofSeconds(5);
    private static final Duration ANSWER = Duration.ofSeconds(30);
    private static final int MAX_REASON = 300;

    private final Endpoint endpoint;
    private final Duration timeout;
    private final BooleanSupplier stop;
    private final HttpClient client;

    /**
     * An answer. A body that is not JSON, such as a proxy's error page, is a missing node.
     *
     * @param retryAfter the pause that the server asked for, or zero
     */
    public record Reply(int status, JsonNode body, Duration retryAfter) {
        public Reply(int status, JsonNode body) {
            this(status, body, Duration.ZERO);
        }

        public boolean ok() {
            return status / 100 == 2;
        }

        public String errorType() {
            return body.at("/error/type").asText();
        }

        /** The server's reason on one short line. It can quote a document, and so a user's text. */
        public String describe() {
            String reason = body.path("error").isObject()
                    ? errorType() + ": " + body.at("/error/reason").asText()
                    : body.path("message").asText();
            reason = reason.replaceAll("[\\p{C}\\p{Zl}\\p{Zp}]", " ");
            return status + (reason.isEmpty() ? "" : " (" + Text.shorten(reason, MAX_REASON) + ")");
        }
    }

    public Http(Endpoint endpoint) {
        this(endpoint, () -> false);
    }

    /** A call gives up as soon as {@code stop} is true. */
    public Http(Endpoint endpoint, BooleanSupplier stop) {
        this(endpoint, CONNECT, ANSWER, stop);
    }

    /** A call gives up after {@code timeout}, or when its thread is interrupted, which it leaves set. */
    public Http(Endpoint endpoint, Duration timeout) {
        this(endpoint, timeout, timeout, () -> false);
    }

    private Http(Endpoint endpoint, Duration connect, Duration timeout, BooleanSupplier stop) {
        this.endpoint = endpoint;
        this.timeout = timeout;
        this.stop = stop;
        HttpClient.Builder builder =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(connect);
        if (endpoint.tls() != null) {
            builder.sslContext(endpoint.tls());
        }
        client = builder.build();
    }

    public Reply get(String path) throws ServerException {
        return send(request(path).GET(), BodyHandlers.ofByteArray());
    }

    public Reply send(String method, String path, JsonNode body) throws ServerException {
        byte[] bytes = body.toString().getBytes(StandardCharsets.UTF_8);
        return send(method, path, Map.of("Content-Type", "application/json"), bytes);
    }

    public Reply send(String method, String path, Map<String, String> headers, byte[] body) throws ServerException {
        HttpRequest.Builder request = request(path).method(method, HttpRequest.BodyPublishers.ofByteArray(body));
        headers.forEach(request::header);
        return send(request, BodyHandlers.ofByteArray());
    }

    /** Posts to the endpoint's own address, and does not keep the answer's body. */
    public Reply post(String json) throws ServerException {
        HttpRequest.Builder request =
                request("").header("Content-Type", "application/json").POST(HttpRequest.BodyPublishers.ofString(json));
        return send(request, BodyHandlers.replacing(new byte[0]));
    }

    private HttpRequest.Builder request(String path) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(endpoint.url() + path));
        if (endpoint.authorization() != null) {
            request.header("Authorization", endpoint.authorization());
        }
        return request.header("Accept", "application/json").header("User-Agent", "slurm-coroner");
    }

    private Reply send(HttpRequest.Builder request, HttpResponse.BodyHandler<byte[]> body) throws ServerException {
        // A request's own timeout ends with the headers, and a body can stall too.
        Future<HttpResponse<byte[]>> answer = client.sendAsync(request.build(), body);
        long startedAt = System.nanoTime();
        try {
            while (!stop.getAsBoolean() && System.nanoTime() - startedAt < timeout.toNanos()) {
                try {
                    HttpResponse<byte[]> response = answer.get(100, TimeUnit.MILLISECONDS);
                    return new Reply(response.statusCode(), parse(response.body()), retryAfter(response.headers()));
                } catch (TimeoutException e) {
                    // Look at the stop signal, then wait on.
                }
            }
        } catch (ExecutionException e) {
            throw noAnswer(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            answer.cancel(true);
        }
        throw new ServerException(Obstacle.UNREACHABLE, endpoint + " gave no answer in " + timeout.toSeconds() + " s");
    }

    private static Duration retryAfter(HttpHeaders headers) {
        return headers.firstValue("Retry-After")
                .filter(seconds -> seconds.matches("\\d{1,6}"))
                .map(seconds -> Duration.ofSeconds(Long.parseLong(seconds)))
                .orElse(Duration.ZERO);
    }

    private static JsonNode parse(byte[] body) {
        try {
            return JSON.readTree(body);
        } catch (IOException e) {
            return MissingNode.getInstance();
        }
    }

    private ServerException noAnswer(Throwable error) {
        boolean tls = false;
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
            tls |= cause instanceof SSLException;
            if (cause instanceof CertificateException) {
                return new ServerException(
                        Obstacle.REFUSED,
                        "the certificate of " + endpoint + " is not trusted (" + cause.getMessage() + "); "
                                + (endpoint.secret()
                                        ? "add its CA to Java's trust store"
                                        : "set " + endpoint.settings() + ".ca-file")
                                + ", and use a host name that the certificate holds");
            }
        }
        return new ServerException(
                Obstacle.UNREACHABLE,
                (tls ? "no TLS connection to " : "no answer from ") + endpoint + "; check that it is up, and the host,"
                        + " port and scheme in " + endpoint.urlSetting());
    }

    /** Explains an answer that is not the one wanted. */
    public ServerException trouble(String doing, Reply reply) {
        int status = reply.status();
        if (status == 401) {
            // The body stays out: a proxy may echo the credentials.
            return new ServerException(
                    Obstacle.REFUSED,
                    "%1$s wants other credentials (401); set %2$s.user and %2$s.password-file, or %2$s.api-key-file"
                            .formatted(endpoint, endpoint.settings()));
        }
        String message = "cannot " + doing + ": " + endpoint + " answered " + reply.describe();
        if (status == 408 || status == 429 || status >= 500) {
            return new ServerException(Obstacle.BUSY, message);
        }
        if (status == 403) {
            return new ServerException(Obstacle.REFUSED, message + "; docs/search.md lists the privileges needed");
        }
        boolean explained = reply.body().path("error").isObject();
        return new ServerException(Obstacle.REFUSED, message + (explained ? "" : "; check " + endpoint.urlSetting()));
    }
}

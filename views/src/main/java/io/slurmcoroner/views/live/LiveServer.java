package io.slurmcoroner.views.live;

import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.views.model.ReadModel;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves the read model over HTTP. It changes nothing, and answers only those who hold its token. */
public final class LiveServer implements AutoCloseable {
    /** Each open page holds one. The other threads stay free for requests. */
    static final int MOST_STREAMS = 64;

    private static final int MOST_THREADS = 2 * MOST_STREAMS;
    private static final Logger LOG = LoggerFactory.getLogger(LiveServer.class);

    private final ThreadPoolExecutor threads =
            new ThreadPoolExecutor(0, MOST_THREADS, 1, TimeUnit.MINUTES, new SynchronousQueue<>());
    private final Semaphore streams = new Semaphore(MOST_STREAMS);
    private final Set<String> hosts = new HashSet<>(Set.of("localhost", "127.0.0.1", "[::1]"));
    private final HttpServer server;
    private final String host;
    private final LiveRoutes routes;
    private final ChangeEvents events;
    private final StallGuard stalls;
    private final @Nullable ViewToken token;

    /** @throws Failure if it cannot listen there */
    public LiveServer(ReadModel model, LiveOptions options) {
        // By default a client that never finishes its request keeps a thread for ever.
        System.getProperties().putIfAbsent("sun.net.httpserver.maxReqTime", "10");
        host = options.address().getHostString();
        try {
            server = HttpServer.create(
                    new InetSocketAddress(host, options.address().getPort()), MOST_THREADS);
        } catch (IOException e) {
            throw Failure.of(
                    "cannot listen on " + host + ":" + options.address().getPort() + " (" + e.getMessage()
                            + "); give --listen another HOST:PORT",
                    e);
        }
        Stream.concat(Stream.of(host), options.hosts().stream())
                .forEach(name -> hosts.add(name.toLowerCase(Locale.ROOT)));
        token = options.token() == null
                ? null
                : new ViewToken(options.token(), server.getAddress().getPort());
        routes = new LiveRoutes(model, options.times());
        events = new ChangeEvents(model::coverage);
        stalls = new StallGuard(options.patience());
        model.incidents().onChange(events::add);
        model.incidents().onClear(events::reset);
        server.createContext("/", this::handle);
        server.setExecutor(threads);
        server.start();
    }

    public String url() {
        return "http://" + host + ":" + server.getAddress().getPort() + "/";
    }

    /** The address with the token. */
    public String link() {
        return token == null ? url() : url() + token.query();
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            Headers headers = exchange.getResponseHeaders();
            headers.set("Cache-Control", "no-store");
            headers.set("X-Content-Type-Options", "nosniff");
            headers.set("Referrer-Policy", "no-referrer");
            headers.set("Content-Security-Policy", "frame-ancestors 'none'");
            headers.set("Cross-Origin-Resource-Policy", "same-origin");
            boolean get = exchange.getRequestMethod().equals("GET");
            if (!isOurs(exchange)) {
                send(exchange, HttpReply.error(403, "this Host is not known here; add it to the setting serve.hosts"));
            } else if (token != null && !token.admits(exchange)) {
                headers.set("WWW-Authenticate", "Bearer");
                send(exchange, routes.refusal(exchange.getRequestURI()));
            } else if (!get && !exchange.getRequestMethod().equals("HEAD")) {
                headers.set("Allow", "GET, HEAD");
                send(exchange, HttpReply.error(405, "the live view is read-only"));
            } else if (get && "/api/v1/events".equals(exchange.getRequestURI().getPath())) {
                stream(exchange);
            } else {
                send(exchange, answer(exchange.getRequestURI()));
            }
        }
    }

    /** Any web page can point a name of its own at loopback, and the browser would then let it read the answers. */
    private boolean isOurs(HttpExchange exchange) {
        String asked = requireNonNullElse(exchange.getRequestHeaders().getFirst("Host"), "");
        String name = asked.toLowerCase(Locale.ROOT).replaceFirst(":\\d+$", "");
        return hosts.contains(name)
                || name.equals(exchange.getLocalAddress().getAddress().getHostAddress());
    }

    private HttpReply answer(URI address) {
        try {
            return routes.answer(address);
        } catch (RuntimeException e) {
            LOG.error("Cannot answer {}", address.toASCIIString(), e);
            return HttpReply.error(500, "this went wrong; the log of `coroner serve` says how");
        }
    }

    private void send(HttpExchange exchange, HttpReply reply) throws IOException {
        exchange.getResponseHeaders().set("Content-Type", reply.type());
        if (exchange.getRequestMethod().equals("HEAD")) {
            exchange.sendResponseHeaders(reply.status(), -1);
            return;
        }
        byte[] body = reply.body().getBytes(StandardCharsets.UTF_8);
        exchange.sendResponseHeaders(reply.status(), body.length);
        OutputStream client = stalls.guard(exchange.getResponseBody());
        client.write(body);
        client.flush();
    }

    private void stream(HttpExchange exchange) throws IOException {
        if (!streams.tryAcquire()) {
            exchange.getResponseHeaders().set("Retry-After", "10");
            send(exchange, HttpReply.error(503, "at most " + MOST_STREAMS + " clients can follow the events at once"));
            return;
        }
        try {
            exchange.getResponseHeaders().set("Content-Type", "text/event-stream; charset=utf-8");
            // nginx would otherwise hold events back.
            exchange.getResponseHeaders().set("X-Accel-Buffering", "no");
            exchange.sendResponseHeaders(200, 0);
            events.stream(
                    exchange.getRequestHeaders().getFirst("Last-Event-ID"),
                    new OutputStreamWriter(stalls.guard(exchange.getResponseBody()), StandardCharsets.UTF_8));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            streams.release();
        }
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
        stalls.close();
    }
}

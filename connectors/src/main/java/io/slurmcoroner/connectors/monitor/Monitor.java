package io.slurmcoroner.connectors.monitor;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.slurmcoroner.input.Failure;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A process's metrics and health, served as {@code /metrics}, {@code /live} and {@code /ready}. */
public final class Monitor implements AutoCloseable {
    private static final String TEXT = "text/plain; charset=utf-8";
    private static final String METRICS = "text/plain; version=0.0.4; charset=utf-8";
    private static final int THREADS = 4;

    private final PrometheusMeterRegistry meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    private volatile Supplier<Health> health = () -> Health.notReady("starting");
    private @Nullable HttpServer server;

    public Monitor() {
        new JvmMemoryMetrics().bindTo(meters);
        new UptimeMetrics().bindTo(meters);
        Gauge.builder("coroner.live", () -> health.get().live() ? 1 : 0)
                .description("Whether /live answers 200")
                .register(meters);
        Gauge.builder("coroner.ready", () -> health.get().ready() ? 1 : 0)
                .description("Whether /ready answers 200")
                .register(meters);
    }

    public MeterRegistry meters() {
        return meters;
    }

    public void report(Supplier<Health> newHealth) {
        health = newHealth;
    }

    public void listen(InetSocketAddress address, PrintWriter err) {
        // By default a client that never finishes its request keeps one of the threads for ever.
        System.getProperties().putIfAbsent("sun.net.httpserver.maxReqTime", "10");
        System.getProperties().putIfAbsent("sun.net.httpserver.maxRspTime", "30");
        String host = address.getHostString();
        try {
            server = HttpServer.create(new InetSocketAddress(host, address.getPort()), 0);
        } catch (IOException e) {
            throw Failure.of(
                    "cannot listen on " + host + ":" + address.getPort() + " (" + e.getMessage()
                            + "); give --http-listen another HOST:PORT, or off",
                    e);
        }
        server.createContext("/", this::answer);
        server.setExecutor(threads);
        server.start();
        err.println("Metrics: http://" + host + ":" + server.getAddress().getPort() + "/metrics");
        err.flush();
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            if (!Set.of("GET", "HEAD").contains(exchange.getRequestMethod())) {
                exchange.getResponseHeaders().set("Allow", "GET, HEAD");
                send(exchange, 405, TEXT, "only GET and HEAD\n");
                return;
            }
            Health now = health.get();
            switch (exchange.getRequestURI().getPath()) {
                case "/metrics" -> send(exchange, 200, METRICS, meters.scrape());
                case "/live" -> send(exchange, now.live() ? 200 : 503, TEXT, now.reason() + "\n");
                case "/ready" -> send(exchange, now.ready() ? 200 : 503, TEXT, now.reason() + "\n");
                default -> send(exchange, 404, TEXT, "there are /metrics, /live and /ready\n");
            }
        }
    }

    private static void send(HttpExchange exchange, int status, String type, String text) throws IOException {
        exchange.getResponseHeaders().set("Content-Type", type);
        if (exchange.getRequestMethod().equals("HEAD")) {
            exchange.sendResponseHeaders(status, -1);
            return;
        }
        byte[] body = text.getBytes(StandardCharsets.UTF_8);
        exchange.sendResponseHeaders(status, body.length);
        exchange.getResponseBody().write(body);
    }

    @Override
    public void close() {
        if (server != null) {
            server.stop(0);
        }
        threads.shutdown();
    }
}

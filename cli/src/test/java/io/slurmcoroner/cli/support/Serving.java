package io.slurmcoroner.cli.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.slurmcoroner.cli.Main;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** {@code coroner serve} on a free port, in this process. */
public final class Serving implements AutoCloseable {
    private static final Pattern ADDRESS = Pattern.compile("Live view: (http://\\S+)");

    private final StringWriter printed = new StringWriter();
    private final Thread thread;
    private final String url;

    public Serving(Object... arguments) {
        this(0, List.of(arguments));
    }

    /** On a port that others must know beforehand. */
    public static Serving at(int port, Object... arguments) {
        return new Serving(port, List.of(arguments));
    }

    private Serving(int port, List<Object> arguments) {
        String[] call = Stream.concat(
                        Stream.of("serve", "--listen=127.0.0.1:" + port),
                        arguments.stream().map(Object::toString))
                .toArray(String[]::new);
        thread = new Thread(() -> Main.run(call, new PrintWriter(printed), new PrintWriter(printed)));
        thread.start();
        await().atMost(Child.PATIENCE)
                .untilAsserted(() -> assertThat(printed.toString()).containsPattern(ADDRESS));
        url = urlIn(printed.toString());
    }

    /** The address that a command printed. */
    public static String urlIn(String output) {
        return ADDRESS.matcher(output).results().findFirst().orElseThrow().group(1);
    }

    /** Without the token. */
    public String url() {
        return url.replaceFirst("\\?.*", "");
    }

    /** The address that was printed. */
    public String link() {
        return url;
    }

    /** What this path answers to the holder of the token. */
    public JsonNode get(String path) throws IOException {
        return json(url()
                + path
                + (path.contains("?") ? "&" : "?")
                + URI.create(url).getRawQuery());
    }

    public static JsonNode json(String address) throws IOException {
        try (InputStream body = URI.create(address).toURL().openStream()) {
            return new ObjectMapper().readTree(body);
        }
    }

    @Override
    public void close() {
        thread.interrupt();
        await().atMost(Child.PATIENCE).until(() -> !thread.isAlive());
    }
}

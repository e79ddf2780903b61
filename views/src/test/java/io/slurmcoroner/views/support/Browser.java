package io.slurmcoroner.views.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.slurmcoroner.connectors.support.Programs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Headless Chromium, driven through chromedriver's WebDriver protocol on loopback. */
public final class Browser {
    public static final String ENTER = "\uE007";
    public static final String TAB = "\uE004";

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Pattern STARTED = Pattern.compile("started successfully on port (\\d+)");
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Process driver;
    private final String session;

    private static Browser shared;

    /** A start costs seconds, so all tests of a JVM share one, which ends with that JVM. */
    public static synchronized Browser shared() {
        if (shared == null) {
            try {
                shared = new Browser();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
        }
        return shared;
    }

    private Browser() throws IOException {
        Path chromium = Programs.require("chromium", "chromium-browser", "google-chrome");
        Path log = Files.createTempFile("chromedriver", ".log");
        log.toFile().deleteOnExit();
        driver = new ProcessBuilder(Programs.require("chromedriver").toString(), "--port=0")
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            Matcher started =
                    await().atMost(PATIENCE).until(() -> STARTED.matcher(Files.readString(log)), Matcher::find);
            String sessions = "http://127.0.0.1:" + started.group(1) + "/session";
            JsonNode created =
                    send("POST", sessions, Map.of("capabilities", Map.of("alwaysMatch", capabilities(chromium))));
            session = sessions + "/" + created.get("sessionId").asText();
        } catch (RuntimeException | AssertionError e) {
            stopDriver();
            throw e;
        }
    }

    private static Map<String, Object> capabilities(Path chromium) {
        List<String> flags = new ArrayList<>(List.of(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--disable-dev-shm-usage",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync"));
        if ("root".equals(System.getProperty("user.name"))) {
            // Chromium refuses to start as root with its sandbox on.
            flags.add("--no-sandbox");
        }
        return Map.of(
                "goog:chromeOptions", Map.of("binary", chromium.toString(), "args", flags),
                "goog:loggingPrefs", Map.of("browser", "ALL", "performance", "ALL"));
    }

    /** Opens the address at this width, and forgets what earlier pages logged. */
    public void open(String address, int width, String colourScheme) {
        leave();
        devTools(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", 900, "deviceScaleFactor", 1, "mobile", false));
        devTools(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", colourScheme))));
        console();
        requests();
        post("/url", Map.of("url", address));
    }

    /** A live page that stayed open would go on calling its server's port after the test. */
    public void leave() {
        post("/url", Map.of("url", "about:blank"));
    }

    public void type(String selector, String text) {
        post(element(selector) + "/value", Map.of("text", text));
    }

    public void click(String selector) {
        post(element(selector) + "/click", Map.of());
    }

    /** Presses a key on whatever has the focus. */
    public void press(String key) {
        List<Object> keys = List.of(Map.of("type", "keyDown", "value", key), Map.of("type", "keyUp", "value", key));
        post("/actions", Map.of("actions", List.of(Map.of("type", "key", "id", "keyboard", "actions", keys))));
    }

    /** Rests the mouse on the element. */
    public void hover(String selector) {
        List<Object> move = List.of(Map.of("type", "pointerMove", "origin", find(selector), "x", 0, "y", 0));
        post("/actions", Map.of("actions", List.of(Map.of("type", "pointer", "id", "mouse", "actions", move))));
    }

    /** Lays the page out as the browser does for paper, on a machine that is set to dark. */
    public void print() {
        evaluate("void dispatchEvent(new Event('beforeprint'))");
        devTools(
                "Emulation.setEmulatedMedia",
                Map.of("media", "print", "features", List.of(Map.of("name", "prefers-color-scheme", "value", "dark"))));
    }

    /** Goes to another view of the page that is open, which is much quicker than to open it again. */
    public void visit(String view) {
        post(
                "/execute/async",
                Map.of(
                        "script",
                        "history.pushState(null, '', arguments[0]); show('address').then(() => arguments[1]())",
                        "args",
                        List.of(view)));
    }

    public void back() {
        post("/back", Map.of());
    }

    public void reload() {
        post("/refresh", Map.of());
    }

    /** Waits until the texts of the elements that match pass the check. */
    public void awaitTexts(String selector, Consumer<List<String>> check) {
        await().atMost(Duration.ofMinutes(1))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(30))
                .untilAsserted(() -> check.accept(texts(selector)));
    }

    /** Waits until the elements that match hold this text among them. */
    public void awaitText(String selector, String text) {
        awaitTexts(selector, texts -> assertThat(String.join("\n", texts)).contains(text));
    }

    /** Presses the mouse at one distance from the element's middle and lets go at another. */
    public void drag(String selector, int fromX, int toX, int y) {
        JsonNode origin = find(selector);
        evaluate("document.querySelector('" + selector + "').scrollIntoView({block: 'center'})");
        List<Object> moves = List.of(
                Map.of("type", "pointerMove", "origin", origin, "x", fromX, "y", y),
                Map.of("type", "pointerDown", "button", 0),
                Map.of("type", "pointerMove", "origin", origin, "x", toX, "y", y),
                Map.of("type", "pointerUp", "button", 0));
        post("/actions", Map.of("actions", List.of(Map.of("type", "pointer", "id", "mouse", "actions", moves))));
    }

    /** The text of every element that matches. */
    public List<String> texts(String selector) {
        List<String> texts = new ArrayList<>();
        evaluate("[...document.querySelectorAll('" + selector + "')].map((each) => each.textContent)")
                .forEach(text -> texts.add(text.asText()));
        return texts;
    }

    public JsonNode evaluate(String expression) {
        return post("/execute/sync", Map.of("script", "return " + expression, "args", List.of()));
    }

    /** What the console has shown since the last call, refusals by the page's policy included. */
    public List<String> console() {
        return post("/se/log", Map.of("type", "browser")).findValuesAsText("message");
    }

    /** The addresses that the page has asked for since the last call, but for those that hold their own data. */
    public List<String> requests() {
        List<String> addresses = new ArrayList<>();
        for (String entry : post("/se/log", Map.of("type", "performance")).findValuesAsText("message")) {
            JsonNode event = parse(entry).get("message");
            if (event.get("method").asText().equals("Network.requestWillBeSent")) {
                addresses.add(event.at("/params/request/url").asText());
            }
        }
        return addresses.stream()
                .filter(address -> !address.startsWith("data:"))
                .toList();
    }

    private JsonNode find(String selector) {
        return post("/element", Map.of("using", "css selector", "value", selector));
    }

    private String element(String selector) {
        return "/element/" + find(selector).elements().next().asText();
    }

    private void devTools(String command, Map<String, Object> parameters) {
        post("/goog/cdp/execute", Map.of("cmd", command, "params", parameters));
    }

    private JsonNode post(String path, Map<String, Object> body) {
        return send("POST", session + path, body);
    }

    private JsonNode send(String method, String address, Map<String, Object> body) {
        HttpRequest request = HttpRequest.newBuilder(URI.create(address))
                .timeout(PATIENCE)
                .method(
                        method,
                        HttpRequest.BodyPublishers.ofString(
                                JSON.valueToTree(body).toString()))
                .build();
        try {
            HttpResponse<String> reply = http.send(request, HttpResponse.BodyHandlers.ofString());
            assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
            return parse(reply.body()).get("value");
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(address, e);
        }
    }

    private static JsonNode parse(String json) {
        try {
            return JSON.readTree(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void stopDriver() {
        driver.descendants().forEach(ProcessHandle::destroy);
        driver.destroy();
    }

    private void close() {
        try {
            send("DELETE", session, Map.of());
        } finally {
            stopDriver();
        }
    }
}

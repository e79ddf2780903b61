package io.slurmcoroner.views.web;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.views.text.ViewJson;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Joins the markup, style, scripts and data into one file. Log text enters only as JSON that holds no angle bracket,
 * and as escaped text; the policy lets nothing run or load but the script and style with these hashes.
 */
public final class ViewTemplate {
    private static final Pattern SLOT = Pattern.compile("\\{\\{(\\w+)}}");
    private static final List<String> SCRIPTS = List.of(
            "dom.js",
            "place.js",
            "address.js",
            "blocks.js",
            "chart.js",
            "list.js",
            "fleet.js",
            "out.js",
            "incident.js",
            "node.js",
            "job.js",
            "over-time.js",
            "review.js",
            "token.js");

    private final String style = resource("page.css");
    private final String script;
    private final String connections;

    private ViewTemplate(List<String> source, String connections) {
        this.script = Stream.of(SCRIPTS, source, List.of("app.js"))
                .flatMap(List::stream)
                .map(ViewTemplate::resource)
                .collect(Collectors.joining("\n", "'use strict';\n", ""));
        this.connections = connections;
    }

    /** The page that asks the server that it came from. */
    public static String live() {
        StringWriter page = new StringWriter();
        new ViewTemplate(List.of("live.js"), "'self'")
                .write(Map.of(), "`coroner status` prints the same as text.", new PrintWriter(page));
        return page.toString();
    }

    /** @param text the figures for a reader with no JavaScript */
    static void saved(Object data, String text, PrintWriter out) {
        new ViewTemplate(List.of("search.js", "saved.js"), "'none'").write(data, text, out);
    }

    private void write(Object data, String text, PrintWriter out) {
        Map<String, Runnable> slots = Map.of(
                "policy", () -> out.print(policy()),
                "style", () -> out.print(style),
                "script", () -> out.print(script),
                "text", () -> out.print(text.replace("&", "&amp;").replace("<", "&lt;")),
                "data", () -> ViewJson.forPages(data, out));
        String markup = resource("page.html");
        Matcher slot = SLOT.matcher(markup);
        int written = 0;
        while (slot.find()) {
            out.append(markup, written, slot.start());
            written = slot.end();
            requireNonNull(slots.get(slot.group(1)), slot.group()).run();
        }
        out.append(markup, written, markup.length()).flush();
    }

    private String policy() {
        return "default-src 'none'; style-src " + hash(style) + "; script-src " + hash(script) + "; connect-src "
                + connections
                + "; img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'";
    }

    private static String hash(String content) {
        try {
            byte[] digest = MessageDigest.getInstance("SHA-256").digest(content.getBytes(StandardCharsets.UTF_8));
            return "'sha256-" + Base64.getEncoder().encodeToString(digest) + "'";
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    /** A browser hashes what it has parsed, and parsing turns CRLF into LF. */
    private static String resource(String name) {
        try (InputStream bytes = requireNonNull(ViewTemplate.class.getResourceAsStream(name), name)) {
            return new String(bytes.readAllBytes(), StandardCharsets.UTF_8).replace("\r\n", "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

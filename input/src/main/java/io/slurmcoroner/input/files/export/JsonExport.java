package io.slurmcoroner.input.files.export;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.slurmcoroner.input.envelope.Carrier;
import io.slurmcoroner.input.envelope.Decoded;
import io.slurmcoroner.input.envelope.EnvelopeDecoder;
import io.slurmcoroner.input.envelope.EnvelopeOptions;
import io.slurmcoroner.input.envelope.LineSieve;
import io.slurmcoroner.input.envelope.RawLine;
import io.slurmcoroner.input.json.Json;
import io.slurmcoroner.input.json.JsonWalk;
import io.slurmcoroner.input.parse.Stamp;
import io.slurmcoroner.input.text.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * JSON in any layout: one object a line, one after another as {@code journalctl -o json-pretty} prints them, an array,
 * or a search's whole answer. It is read as a stream, so its size does not matter.
 */
public final class JsonExport implements Export.ExportReader {
    private static final Pattern START = Pattern.compile("\\s*(?:\\[\\s*)?\\{\\s*[\"/]");
    /** The keys under which search tools list their rows. Any other list, such as an incident's timeline, is no log. */
    private static final Set<String> LISTS =
            Set.of("hits", "results", "result", "rows", "values", "events", "messages", "logs", "entries", "data");

    private static final Set<String> HEADERS = Set.of("fields", "columns");
    /** Loki's rows come with no header. */
    private static final List<String> TIME_AND_LINE = List.of("time", "message");

    private static final int MOST_COLUMNS = 10_000;

    /** Not loaded for a file that only might have been JSON. */
    private static final class JsonParsers {
        static final JsonFactory FACTORY = new JsonFactoryBuilder(Json.FACTORY)
                .enable(JsonReadFeature.ALLOW_TRAILING_COMMA, JsonReadFeature.ALLOW_JAVA_COMMENTS)
                .build();
        static final EnvelopeDecoder OPEN_TELEMETRY =
                new EnvelopeDecoder(EnvelopeOptions.defaults("file"), LineSieve.EVERYTHING);

        private JsonParsers() {}
    }

    private final ExportColumns columns;

    public JsonExport(ExportColumns columns) {
        this.columns = columns;
    }

    static boolean begins(String text) {
        return START.matcher(text).lookingAt();
    }

    static boolean isObjectOnOneLine(String line, boolean cutOff) {
        return !cutOff && line.startsWith("{") && line.endsWith("}");
    }

    @Override
    public void read(InputStream text, RowSink rows) throws IOException {
        try (JsonParser json = JsonParsers.FACTORY.createParser(new InputStreamReader(text, StandardCharsets.UTF_8))) {
            try {
                new RowFinder(json, rows, 0).values();
            } catch (JsonProcessingException e) {
                // Jackson's message quotes the text.
                rows.unreadable(json.currentLocation().getLineNr(), "is broken or cut-off JSON, and ends the reading");
            }
        }
    }

    /** Reads one line of a file that has an object on each. Returns false if it is no JSON. */
    public boolean readLine(String line, long number, RowSink rows) {
        if (!begins(line)) {
            return false;
        }
        if (line.contains("\"resourceLogs\"") || line.contains("\"resource_logs\"")) {
            Decoded batch =
                    JsonParsers.OPEN_TELEMETRY.decode(line.getBytes(StandardCharsets.UTF_8), Carrier.of("file"));
            if (batch instanceof Decoded.Lines lines) {
                lines.lines()
                        .forEach(each -> rows.row(each, each.time() == null ? null : Stamp.of(each.time()), number));
                return true;
            }
        }
        try (JsonParser json = JsonParsers.FACTORY.createParser(line.replaceFirst(",\\s*$", ""))) {
            new RowFinder(json, rows, number - 1).values();
        } catch (IOException e) {
            ExportRow.lose(rows, number, line, "is broken or cut-off JSON");
        }
        return true;
    }

    /** The log line in a line that is one JSON object, as a container's log has them; else null. */
    public @Nullable RawLine lineIn(String object) {
        ExportRow row = begins(object) ? fill(new ExportRow(columns), object) : null;
        return row == null ? null : row.toLine();
    }

    /** The row with the fields of this object, or null if it is no JSON. */
    static @Nullable ExportRow fill(ExportRow row, String object) {
        try (JsonParser json = JsonParsers.FACTORY.createParser(object)) {
            json.nextToken();
            new RowFields(row, (key, outer) -> false).value(json, "");
            return row;
        } catch (IOException e) {
            return null;
        }
    }

    /** Reads an array as rows or as their header, and says whether it did. */
    private interface ListReader {
        boolean read(String key, ExportRow outer) throws IOException;
    }

    /** A field's name is its dotted path. */
    private static final class RowFields extends JsonWalk<String> {
        private final ExportRow row;
        private final ListReader lists;

        RowFields(ExportRow row, ListReader lists) {
            this.row = row;
            this.lists = lists;
        }

        @Override
        protected @Nullable String inner(String outer, String key, JsonParser json) throws IOException {
            if (json.hasToken(JsonToken.START_ARRAY) && lists.read(key, row)) {
                return null;
            }
            return outer.isEmpty() ? key : outer + "." + key;
        }

        @Override
        protected boolean isMessage(String name) {
            return row.isMessage(name);
        }

        @Override
        protected void offer(String name, String value) {
            row.offer(name, value);
        }
    }

    /** Finds the rows in a stream of values. */
    private final class RowFinder {
        private final JsonParser json;
        private final RowSink rows;
        private final long linesBefore;
        private List<String> header = TIME_AND_LINE;

        RowFinder(JsonParser json, RowSink rows, long linesBefore) {
            this.json = json;
            this.rows = rows;
            this.linesBefore = linesBefore;
        }

        void values() throws IOException {
            while (json.nextToken() != null) {
                if (json.hasToken(JsonToken.START_ARRAY)) {
                    list("rows", new ExportRow(columns));
                } else {
                    row(new ExportRow(columns));
                }
            }
        }

        private boolean list(String key, ExportRow outer) throws IOException {
            if (HEADERS.contains(key)) {
                header();
            } else if (LISTS.contains(key)) {
                while (json.nextToken() != JsonToken.END_ARRAY) {
                    row(json.hasToken(JsonToken.START_ARRAY) ? outer.inner() : new ExportRow(columns));
                }
            }
            return HEADERS.contains(key) || LISTS.contains(key);
        }

        private void row(ExportRow row) throws IOException {
            long number = linesBefore + json.currentTokenLocation().getLineNr();
            RowFields fields = new RowFields(row, this::list);
            if (json.hasToken(JsonToken.START_ARRAY)) {
                for (int cell = 0; json.nextToken() != JsonToken.END_ARRAY; cell++) {
                    fields.value(json, cell < header.size() ? header.get(cell) : "");
                }
            } else {
                fields.value(json, "");
            }
            row.send(rows, number);
        }

        /** Each column is its name, or an object that has one. */
        private void header() throws IOException {
            header = new ArrayList<>();
            int depth = json.getParsingContext().getNestingDepth();
            while (json.nextToken() != JsonToken.END_ARRAY
                    || json.getParsingContext().getNestingDepth() >= depth) {
                boolean isName =
                        json.currentName() == null || json.currentName().equals("name");
                if (json.hasToken(JsonToken.VALUE_STRING) && isName && header.size() < MOST_COLUMNS) {
                    header.add(Text.shorten(json.getText(), 200));
                }
            }
        }
    }
}

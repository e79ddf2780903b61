package io.slurmcoroner.input.snapshot.read;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.slurmcoroner.input.json.Json;
import io.slurmcoroner.input.parse.LineHead;
import io.slurmcoroner.input.text.Quoting;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A line of a command's output, without what mail, Markdown, grep or JSON have put around it.
 *
 * @param indent how many characters stood in front of it
 */
record PastedLine(String text, int indent) {

    private static final Pattern MARKUP_AT_END = Pattern.compile("(?:</(?:pre|code)>|<br ?/?>){1,3}$");
    /** grep's file and line, or the host that pdsh names, in front of a field; only a line number; a bullet or a clause. */
    private static final Pattern PREFIX = Pattern.compile(
            "[\\w./-]{1,200}:(?:\\d{1,9}:)?(?=\\s*+(?:NodeName|State|Reason|ReservationName|KillWait|Unkillable|ResumeTimeout)\\w*+\\s*+=)"
                    + "|\\d{1,9}[:\\t](?=[A-Za-z ])|(?:[-*]|[A-Za-z][A-Za-z ,']{0,99}:) (?=NodeName=\\S++ (?:Arch|CoresPerSocket)=)");
    /** Where Ansible has a command's output. Other fields of JSON may hold a log's line, which a user can write. */
    private static final Pattern STANDARD_OUTPUT =
            Pattern.compile("(?<!\\\\)\"(?:\\w{1,60}\\.)?stdout(?:_lines)?\": ?(?=[\"\\[])");

    private static final Pattern OUTPUT_FIELD = Pattern.compile("^\"msg\": ?(?=[\"\\[])|" + STANDARD_OUTPUT);

    private static final Pattern IN_BACKTICKS = Pattern.compile("`++([^`]++)`");

    /** None for a log's line, and several for a JSON string with line ends in it. */
    static List<PastedLine> in(PastedLine line) {
        String text = line.text();
        if (text.isEmpty() || isLogLine(text)) {
            return List.of();
        }
        Matcher field = OUTPUT_FIELD.matcher(text);
        if (text.contains("\":") && !ScontrolFields.KEY.matcher(text).lookingAt() && field.find()) {
            return strings(text.substring(field.end()));
        }
        if (text.startsWith("{") && !SinfoRow.LIST_ROW.matcher(text).lookingAt()) {
            return List.of();
        }
        boolean string = text.startsWith("\"") && (text.endsWith("\"") || text.endsWith("\",") || text.endsWith("\"]"));
        if (string || text.startsWith("[\"") || text.startsWith("[ \"")) {
            return strings(string ? "[" + text : text);
        }
        return text.indexOf('`') < 0 ? List.of(line) : backticked(line);
    }

    static boolean hasOutputField(String json) {
        return json.contains("stdout") && STANDARD_OUTPUT.matcher(json).find();
    }

    /** With only what stands in front of the line taken off. */
    static PastedLine unquoted(String saved) {
        int start = Quoting.end(saved, 0);
        Matcher prefix = PREFIX.matcher(saved).region(start, saved.length());
        if (prefix.lookingAt()) {
            start = Quoting.end(saved, prefix.end());
        }
        String text = saved.substring(start).strip();
        if (text.endsWith(">")) {
            text = MARKUP_AT_END.matcher(text).replaceFirst("");
        } else if (text.endsWith(" |") && saved.lastIndexOf('|', start) >= 0) {
            text = text.substring(0, text.length() - 1).strip();
        }
        return new PastedLine(text, start);
    }

    private static boolean isLogLine(String text) {
        return LineHead.of(text).beginsLogLine()
                && !SinfoRow.LIST_ROW.matcher(text).lookingAt()
                && text.contains(" ")
                && SlurmTime.ofLine(text, ZoneOffset.UTC) == null;
    }

    /** A line may open a block, close one, or quote some output in a sentence. A reason can hold backticks too. */
    private static List<PastedLine> backticked(PastedLine line) {
        String text = line.text();
        int start = 0;
        int end = text.length();
        while (start < end && text.charAt(start) == '`') {
            start++;
        }
        while (end > start && text.charAt(end - 1) == '`') {
            end--;
        }
        if (start == 1
                && end == text.length()
                && text.indexOf('`', start) > 0
                && SinfoRow.LIST_ROW.matcher(text).lookingAt()) {
            return List.of(line);
        }
        boolean output = ScontrolFields.KEY.matcher(text).lookingAt()
                || SinfoRow.LIST_ROW.matcher(text).lookingAt();
        List<String> quotes = output
                ? List.of()
                : IN_BACKTICKS
                        .matcher(text)
                        .results()
                        .map(quote -> quote.group(1))
                        .toList();
        if (quotes.isEmpty()) {
            int opening = output ? -1 : text.lastIndexOf('`', end - 1);
            quotes = List.of(text.substring(Math.min(Math.max(start, opening + 1), end), end));
        }
        return quotes.stream()
                .map(quote -> new PastedLine(quote.strip(), line.indent()))
                .filter(quote -> !quote.text().isEmpty() && !isLogLine(quote.text()))
                .toList();
    }

    /** The lines in a JSON string or a list of them, as far as it can be read. */
    private static List<PastedLine> strings(String json) {
        List<PastedLine> lines = new ArrayList<>();
        try (JsonParser parser = Json.FACTORY.createParser(json)) {
            boolean list = parser.nextToken() == JsonToken.START_ARRAY;
            JsonToken token = list ? parser.nextToken() : parser.currentToken();
            while (token == JsonToken.VALUE_STRING) {
                parser.getText()
                        .lines()
                        .map(PastedLine::unquoted)
                        .filter(line -> !line.text().isEmpty() && !isLogLine(line.text()))
                        .forEach(lines::add);
                token = list ? parser.nextToken() : null;
            }
        } catch (IOException endOfList) {
            // A list that spans lines is open at the end of each.
        }
        return lines;
    }
}

package io.slurmcoroner.input.envelope;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a record that is text. A syslog header stays on its line, for the parser; only Logstash's comes off here. */
final class TextEnvelope {
    private static final Pattern SYSLOG =
            Pattern.compile("<\\d{1,3}>|(?:\\d{4}-\\d\\d-\\d\\dT\\S{8,30}|[A-Z][a-z]{2} [ \\d]?\\d [\\d:.]{8,18}) \\w");
    private static final Pattern LOGSTASH = Pattern.compile("(\\d{4}-\\d\\d-\\d\\dT[\\d:.]{8,18}Z) %?\\{");
    private static final Pattern HOST_IN_MAP =
            Pattern.compile("[{ ,]\"?(host)?name\"? ?(?:=>?|:) ?\"?([\\w.:-]{1,253})");

    private TextEnvelope() {}

    static Decoded read(String text, LineBatch batch) {
        LineFields fields = new LineFields();
        Matcher logstash = LOGSTASH.matcher(text);
        if (!logstash.lookingAt()) {
            fields.offer(FieldTree.BODY, text);
            return batch.only(fields, hasSyslogHeader(text) ? EnvelopeFormat.SYSLOG_TEXT : EnvelopeFormat.TEXT);
        }
        fields.offer(new RankedRole(FieldRole.TIME, 0), logstash.group(1));
        int end = readHostMap(text, logstash.end() - 1, fields);
        fields.offer(FieldTree.BODY, text.substring(end).stripLeading());
        return batch.only(fields, EnvelopeFormat.LOGSTASH_TEXT);
    }

    static boolean hasSyslogHeader(String line) {
        return !line.startsWith("[") && SYSLOG.matcher(line).lookingAt();
    }

    /** Logstash prints the host as a map, in which the operating system has a name too. Returns the map's end. */
    private static int readHostMap(String text, int open, LineFields fields) {
        StringBuilder outermost = new StringBuilder();
        int depth = 0;
        int at = open;
        do {
            if (at == text.length()) {
                throw new UnreadableException("Logstash text that ends inside its host; use codec => json");
            }
            char c = text.charAt(at++);
            depth += c == '{' ? 1 : c == '}' ? -1 : 0;
            if (depth == 1) {
                outermost.append(c);
            }
        } while (depth > 0);
        for (Matcher host = HOST_IN_MAP.matcher(outermost); host.find(); ) {
            fields.offer(new RankedRole(FieldRole.HOST, host.group(1) == null ? 1 : 0), host.group(2));
        }
        return at;
    }
}

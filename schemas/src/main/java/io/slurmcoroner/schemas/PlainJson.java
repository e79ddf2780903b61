package io.slurmcoroner.schemas;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.CharacterEscapes;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.avro.Schema;
import org.apache.avro.specific.SpecificRecordBase;
import org.jspecify.annotations.Nullable;

/** Avro's own JSON wraps every nullable value in an object, which jq and people both dislike. */
final class PlainJson {
    private static final JsonFactory JSON = new JsonFactory().setCharacterEscapes(new TerminalEscapes());
    private static final DateTimeFormatter TIME =
            new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);

    private static final Map<Class<?>, List<SerializedString>> NAMES = new ConcurrentHashMap<>();

    private PlainJson() {}

    static String of(SpecificRecordBase record) {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = JSON.createGenerator(text)) {
            write(json, record);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    private static void write(JsonGenerator json, @Nullable Object value) throws IOException {
        if (value == null) {
            json.writeNull();
        } else if (value instanceof String || value instanceof Enum) {
            json.writeString(value.toString());
        } else if (value instanceof Instant time) {
            json.writeString(text(time));
        } else if (value instanceof Double fraction) {
            json.writeNumber(fraction);
        } else if (value instanceof Number number) {
            json.writeNumber(number.longValue());
        } else if (value instanceof Boolean flag) {
            json.writeBoolean(flag);
        } else if (value instanceof SpecificRecordBase record) {
            json.writeStartObject();
            List<SerializedString> names =
                    NAMES.computeIfAbsent(record.getClass(), type -> namesIn(record.getSchema()));
            for (int at = 0; at < names.size(); at++) {
                json.writeFieldName(names.get(at));
                write(json, record.get(at));
            }
            json.writeEndObject();
        } else if (value instanceof List<?> items) {
            json.writeStartArray();
            for (Object item : items) {
                write(json, item);
            }
            json.writeEndArray();
        } else {
            json.writeString(value.toString());
        }
    }

    private static List<SerializedString> namesIn(Schema schema) {
        return schema.getFields().stream()
                .map(field -> new SerializedString(field.name()))
                .toList();
    }

    /** By hand, because the formatter would take a quarter of the time of the whole record. */
    private static String text(Instant time) {
        LocalDateTime utc = LocalDateTime.ofEpochSecond(time.getEpochSecond(), time.getNano(), ZoneOffset.UTC);
        if (utc.getYear() < 0 || utc.getYear() > 9999) {
            return TIME.format(time);
        }
        char[] text = "0000-00-00T00:00:00.000Z".toCharArray();
        put(text, 3, utc.getYear());
        put(text, 6, utc.getMonthValue());
        put(text, 9, utc.getDayOfMonth());
        put(text, 12, utc.getHour());
        put(text, 15, utc.getMinute());
        put(text, 18, utc.getSecond());
        put(text, 22, utc.getNano() / 1_000_000);
        return new String(text);
    }

    private static void put(char[] text, int lastDigit, int number) {
        for (int at = lastDigit, rest = number; rest > 0; at--, rest /= 10) {
            text[at] = (char) ('0' + rest % 10);
        }
    }

    /** JSON allows DEL, C1 controls and direction overrides raw, but a terminal would obey them. */
    private static final class TerminalEscapes extends CharacterEscapes {
        private static final long serialVersionUID = 1;
        private final int[] ascii = standardAsciiEscapesForJSON();

        TerminalEscapes() {
            ascii[0x7f] = ESCAPE_STANDARD;
        }

        @Override
        public int[] getEscapeCodesForAscii() {
            return ascii;
        }

        @Override
        public @Nullable SerializableString getEscapeSequence(int c) {
            boolean obeyed = Character.isISOControl(c) || Character.getType(c) == Character.FORMAT;
            return obeyed ? new SerializedString(String.format("\\u%04X", c)) : null;
        }
    }
}

package io.slurmcoroner.input.snapshot.read;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The {@code Key=Value} fields of one record of scontrol. They end where free text begins, so nothing in a reason or a
 * comment is ever a field.
 */
final class ScontrolFields {
    static final Pattern KEY = Pattern.compile("(?<!\\S)([A-Z][A-Za-z_]{1,30})=");
    private static final Set<String> FREE_TEXT = Set.of("Reason", "Comment", "Extra");

    private record Value(String text, boolean whole) {}

    private final Map<String, Value> values = new HashMap<>();
    private @Nullable String reason;

    ScontrolFields(String record) {
        Matcher key = KEY.matcher(record);
        boolean more = key.find();
        while (more && !FREE_TEXT.contains(key.group(1))) {
            String name = key.group(1);
            int start = key.end();
            int end = start;
            while (end < record.length() && !Character.isWhitespace(record.charAt(end))) {
                end++;
            }
            more = key.find();
            boolean whole = more
                    && key.start() >= end
                    && record.substring(end, key.start()).isBlank();
            values.putIfAbsent(name, new Value(record.substring(start, end), whole));
        }
        if (more && key.group(1).equals("Reason")) {
            reason = record.substring(key.end());
        }
    }

    @Nullable
    String get(String key) {
        Value value = values.get(key);
        return value == null ? null : value.text();
    }

    /** Only if the next field follows it, which shows that the value was not cut off. */
    @Nullable
    String whole(String key) {
        Value value = values.get(key);
        return value == null || !value.whole() ? null : value.text();
    }

    Set<String> keys() {
        return values.keySet();
    }

    /** All that follows {@code Reason=}, later fields included. */
    @Nullable
    String fromReason() {
        return reason;
    }
}

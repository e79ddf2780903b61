package io.slurmcoroner.input.envelope;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the decoder cannot see in a record. A field is a dotted path, and wins over the fields that are known already.
 *
 * @param logTopic the shared log topic; a record of {@code logTopic.NAME} is from cluster NAME unless it says otherwise
 */
public record EnvelopeOptions(
        String logTopic,
        @Nullable String messageField,
        @Nullable String hostField,
        @Nullable String clusterField,
        @Nullable String fileField,
        @Nullable String timeField) {
    private static final Pattern PATH = Pattern.compile("[^.\\s]{1,64}(\\.[^.\\s]{1,64}){0,7}");

    public static EnvelopeOptions defaults(String logTopic) {
        return new EnvelopeOptions(logTopic, null, null, null, null, null);
    }

    /** Returns the text if it is a field's path. */
    public static String path(String text) {
        if (!PATH.matcher(text).matches()) {
            throw new IllegalArgumentException("write up to 8 JSON keys joined by dots, such as kubernetes.node");
        }
        return text;
    }
}

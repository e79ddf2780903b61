package io.slurmcoroner.engine.explain;

import io.slurmcoroner.input.text.Text;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/**
 * One known message.
 *
 * @param explains the failures that it can be the cause of: {@code job}, {@code hang} or the class of an outage
 * @param text null for routine chatter, and for a kernel line that tells of no error
 * @param device what its lines say of a device, if they are the kernel's
 */
record CatalogueEntry(
        String code,
        List<Wording> wordings,
        Set<String> explains,
        @Nullable String text,
        @Nullable String advice,
        List<String> examples,
        List<Choice> choices,
        DeviceLine.@Nullable Rule device) {

    /** Names that every text may use: who logged the line, and what the parser worked out from it. */
    static final String DAEMON = "daemon";

    static final String DETAIL = "detail";

    private static final int LONGEST_VALUE = 160;

    @Nullable
    Map<String, String> findIn(String line) {
        for (Wording wording : wordings) {
            Map<String, String> values = wording.findIn(line);
            if (values != null && choices.stream().allMatch(choice -> choice.allows(values))) {
                return values;
            }
        }
        return null;
    }

    static String fill(String text, Map<String, String> values) {
        return Wording.NAME
                .matcher(text)
                .replaceAll(name ->
                        Matcher.quoteReplacement(Text.shorten(values.getOrDefault(name.group(1), ""), LONGEST_VALUE)));
    }
}

package io.slurmcoroner.engine.explain;

import io.slurmcoroner.schemas.Part;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A catalogue entry's words for drain reasons.
 *
 * @param part the part that its words of the roles {@code NAMES} and {@code BROKEN} are about
 */
public record ReasonWords(String code, @Nullable Part part, Map<Role, List<Phrase>> phrases) {
    /** Each is a key of the catalogue. */
    public enum Role {
        /** It names the part, and other words must say that it is broken. */
        NAMES,
        /** It names the part and says that it is broken. */
        BROKEN,
        /** Something is broken. */
        TROUBLE,
        /** Something is broken, unless the reason tells of work. */
        DOUBT,
        /** The node is out for work or for somebody's use. */
        WORK,
        /** It only looks as if it named a part or a trouble. */
        IGNORE
    }

    /** Words in a row. With {@code open}, the last may go on in any way. */
    public record Phrase(List<String> words, boolean open) {
        static Phrase of(String text) {
            return new Phrase(wordsOf(text), text.endsWith("*"));
        }

        public boolean standsAt(List<String> text, int at) {
            for (int i = 0; i < words.size(); i++) {
                String found = at + i < text.size() ? text.get(at + i) : "";
                boolean mayGoOn = open && i == words.size() - 1;
                if (!(mayGoOn ? found.startsWith(words.get(i)) : found.equals(words.get(i)))) {
                    return false;
                }
            }
            return true;
        }
    }

    private static final Pattern WORD = Pattern.compile("\\p{L}+|\\p{N}+");

    /** In lower case, and with letters and digits apart, so that {@code GPU3} and {@code check_gpu} both hold "gpu". */
    public static List<String> wordsOf(String text) {
        return WORD.matcher(text.toLowerCase(Locale.ROOT))
                .results()
                .map(found -> found.group())
                .toList();
    }

    public List<Phrase> of(Role role) {
        return phrases.getOrDefault(role, List.of());
    }
}

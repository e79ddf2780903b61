package io.slurmcoroner.input.parse;

import io.slurmcoroner.input.envelope.LineSieve;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Message;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The kernel lines that a catalogue knows, which the sieve and the parser must let through beside their own. */
public final class KernelWordings {
    public static final KernelWordings NONE = new KernelWordings(Sieve::mayMatter, line -> null);

    /** What no shipper escapes. */
    private static final Pattern PLAIN = Pattern.compile("[ -~&&[^\"\\\\/<>&'=+]]{" + Sieve.MIN_KEYWORD + ",}");

    private final LineSieve sieve;
    private final Function<String, @Nullable Kind> kinds;

    private KernelWordings(LineSieve sieve, Function<String, @Nullable Kind> kinds) {
        this.sieve = sieve;
        this.kinds = kinds;
    }

    /** Each line that has a kind must hold one of the keywords. */
    public static KernelWordings of(Collection<String> keywords, Function<String, @Nullable Kind> kinds) {
        return new KernelWordings(Sieve.with(keywords), kinds);
    }

    /** The longest piece of these texts that a sieve can look for, or null if none is long enough. */
    public static @Nullable String keywordIn(List<String> texts) {
        return texts.stream()
                .flatMap(text -> PLAIN.matcher(text).results())
                .map(found -> found.group())
                .max(Comparator.comparingInt(String::length))
                .orElse(null);
    }

    /** For all lines, not only the kernel's. */
    public LineSieve sieve() {
        return sieve;
    }

    /** A kind of the parser's own says more than the catalogue's, unless it is only an error. */
    @Nullable
    Message read(String line, int start) {
        Message own = KernelLine.read(line, start);
        if (own != null && own.kind() != Kind.ERROR) {
            return own;
        }
        String text = ShapeValues.cut(line, start, line.length());
        Kind kind = sieve.mayMatter(text) ? kinds.apply(text) : null;
        return kind == null || (own != null && kind == Kind.ERROR) ? own : Message.of(kind, null, null);
    }
}

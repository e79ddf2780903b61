package io.slurmcoroner.cli.options;

import io.slurmcoroner.input.Failure;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The values of {@code --job}. One that is no id would match nothing, which reads as "no such incident". */
final class JobOption {
    private static final Pattern TYPED =
            Pattern.compile("(?i)(?:(?:Job|Step)Id=)?(\\d+(?:[_+]\\d+)?)(?:\\(\\d+\\))?(?:\\.\\w+)?");

    private JobOption() {}

    /** The ids as records hold them: a step stands for its job. */
    static List<String> ids(List<String> typed) {
        return typed.stream().map(JobOption::id).toList();
    }

    private static String id(String typed) {
        Matcher parts = TYPED.matcher(typed.strip());
        if (!parts.matches()) {
            throw Failure.usage(
                    "bad value for --job (\"" + typed + "\"): write 4101, 4100_3, or 4100 for a whole array");
        }
        return parts.group(1);
    }
}

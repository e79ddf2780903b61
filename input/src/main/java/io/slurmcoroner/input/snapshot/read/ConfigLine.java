package io.slurmcoroner.input.snapshot.read;

import io.slurmcoroner.input.snapshot.SlurmConfig;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a timeout from a line of {@code scontrol show config} or of slurm.conf. */
final class ConfigLine {
    /** scontrol pads the key and adds the unit, so a padded number with no unit was cut off. */
    private static final Pattern TIMEOUT = Pattern.compile("(?i)(KillWait|UnkillableStepTimeout|ResumeTimeout)"
            + "(?:\\s*+=\\s*+(\\d{1,6}) sec| ?= ?\"?(\\d{1,6})\"?(?=\\s*+(?:#|$|\\w+=)))");

    private ConfigLine() {}

    /** What was known, with this line's timeout in it; null if the line sets none. */
    static @Nullable SlurmConfig read(String line, SlurmConfig known) {
        Matcher timeout = TIMEOUT.matcher(line);
        if (!timeout.lookingAt()) {
            return null;
        }
        Integer seconds = Integer.valueOf(timeout.group(timeout.group(2) != null ? 2 : 3));
        return switch (timeout.group(1).toLowerCase(Locale.ROOT)) {
            case "killwait" -> new SlurmConfig(seconds, known.unkillableStepTimeout(), known.resumeTimeout());
            case "resumetimeout" -> new SlurmConfig(known.killWait(), known.unkillableStepTimeout(), seconds);
            default -> new SlurmConfig(known.killWait(), seconds, known.resumeTimeout());
        };
    }
}

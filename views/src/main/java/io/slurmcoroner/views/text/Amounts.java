package io.slurmcoroner.views.text;

import io.slurmcoroner.input.text.Text;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Figures as people read them. */
public final class Amounts {
    public static final String UNKNOWN = "unknown";

    private Amounts() {}

    public static String seconds(long seconds) {
        return Text.duration(seconds * 1000);
    }

    public static String hours(@Nullable Double hours) {
        if (hours == null) {
            return UNKNOWN;
        }
        if (hours > 0 && hours < 0.005) {
            return "<0.01";
        }
        return String.format(Locale.ROOT, hours == 0 || hours >= 100 ? "%,.0f" : hours >= 1 ? "%.1f" : "%.2f", hours);
    }
}

package io.slurmcoroner.input.text;

import io.slurmcoroner.input.facts.Fact;
import java.util.Locale;

/** How times and counts read in a sentence. */
public final class Text {
    private Text() {}

    /** Seconds up to five minutes, as Slurm's timeouts are set in seconds; then one larger unit. */
    public static String duration(long millis) {
        long seconds = Math.round(millis / 1000.0);
        if (seconds < 300) {
            return seconds + " s";
        }
        long minutes = Math.round(seconds / 60.0);
        if (minutes < 120) {
            return minutes + " min";
        }
        long hours = Math.round(minutes / 60.0);
        return hours < 72 ? hours + " h" : Math.round(hours / 24.0) + " days";
    }

    /** The same for how long something took, where {@code 0 s} would mislead. */
    public static String took(long millis) {
        return millis >= 0 && millis < 1000 ? "under a second" : duration(millis);
    }

    /** Such as {@code 1 node} or {@code 5,000 nodes}. */
    public static String count(long count, String noun) {
        return number(count) + " " + noun + (count == 1 ? "" : "s");
    }

    public static String number(long number) {
        return number < 1000 ? Long.toString(number) : String.format(Locale.ROOT, "%,d", number);
    }

    public static String step(String step) {
        return !step.isEmpty() && Character.isDigit(step.charAt(0)) ? "step " + step : "the " + step + " step";
    }

    public static String quote(Fact fact) {
        return "\"" + shorten(fact.line().text(), 240) + "\"";
    }

    public static String shorten(String text, int most) {
        if (text.length() <= most) {
            return text;
        }
        return text.substring(0, Character.isLowSurrogate(text.charAt(most)) ? most - 1 : most) + "...";
    }
}

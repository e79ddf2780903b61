package io.slurmcoroner.engine.explain;

import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.Part;
import io.slurmcoroner.schemas.Remedy;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the catalogue makes of a kernel line about a device or a file server.
 *
 * @param remedy what a fault calls for; on a mend, the most that it stands for
 * @param names all that the line calls the device, the most exact first: a port, and then its adapter
 */
public record DeviceLine(
        Weight weight,
        @Nullable Part part,
        @Nullable Remedy remedy,
        List<String> names,
        @Nullable String serial) {
    private static final Pattern PCI_ADDRESS =
            Pattern.compile("(?:PCI:)?(\\p{XDigit}{4,8}:\\p{XDigit}{2}:\\p{XDigit}{2})(?:\\.\\d)?");
    private static final int LONGEST_NAME = 80;

    /** What an entry says of all its lines. */
    record Rule(
            Weight weight, @Nullable Part part, @Nullable Remedy remedy) {
        DeviceLine of(Map<String, String> gaps) {
            List<String> names = Stream.of("device", "adapter")
                    .map(gap -> gaps.getOrDefault(gap, ""))
                    .filter(name -> !name.isEmpty())
                    .map(DeviceLine::plain)
                    .toList();
            String serial = gaps.getOrDefault("serial", "");
            // A board without a number has zeros or "N/A" in its place.
            boolean numbered = serial.chars().anyMatch(c -> c >= '1' && c <= '9');
            return new DeviceLine(weight, part, remedy, names, numbered ? Text.shorten(serial, LONGEST_NAME) : null);
        }
    }

    /** Drivers print one card's address with and without its function. */
    private static String plain(String name) {
        Matcher address = PCI_ADDRESS.matcher(name);
        return address.matches() ? address.group(1).toLowerCase(Locale.ROOT) : Text.shorten(name, LONGEST_NAME);
    }

    public @Nullable String device() {
        return names.isEmpty() ? null : names.get(0);
    }
}

package io.slurmcoroner.input.summary;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * The zone in which the times of files are read where they state none, and how that is known.
 *
 * @param stated the offsets that the input states elsewhere, if they speak against this zone
 */
public record LogZone(ZoneId zone, Basis basis, List<ZoneOffset> stated) {
    /** For input whose zone needs no mention. */
    public static final LogZone KNOWN = new LogZone(ZoneOffset.UTC, Basis.KNOWN, List.of());

    /** How the zone is known. */
    public enum Basis {
        /** The operator gave it, the input bears out this machine's, or every time states its own. */
        KNOWN,
        /** The rest of the input states it, and it is not this machine's. */
        LEARNED,
        /** It is this machine's, and nothing says that it is the logs'. */
        ASSUMED
    }

    public boolean isContradicted() {
        return !stated.isEmpty();
    }

    /** What a reader of the result must know about the zone, as whole sentences. */
    public Optional<String> text() {
        String read = "Times that state no zone were read as " + name(zone);
        if (isContradicted()) {
            return Optional.of(read + (basis == Basis.ASSUMED ? ", which is assumed" : "") + ", but other lines state "
                    + stated.stream().map(LogZone::name).collect(Collectors.joining(" and "))
                    + ". Give the --timezone of the logs.");
        }
        return switch (basis) {
            case KNOWN -> Optional.empty();
            case LEARNED -> Optional.of(read + ", which the other lines state.");
            case ASSUMED -> Optional.of(read + ", which is assumed; --timezone gives another.");
        };
    }

    /** The same in a few words that follow a sentence, or none. */
    public String shortText() {
        return switch (basis) {
            case KNOWN -> "";
            case LEARNED -> " Their zone is " + name(zone) + ".";
            case ASSUMED -> " Their zone is assumed to be " + name(zone) + ".";
        };
    }

    private static String name(ZoneId zone) {
        return zone.normalized().equals(ZoneOffset.UTC)
                ? "UTC"
                : zone instanceof ZoneOffset ? "UTC" + zone : zone.getId();
    }
}

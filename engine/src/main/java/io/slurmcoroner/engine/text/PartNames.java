package io.slurmcoroner.engine.text;

import io.slurmcoroner.schemas.Part;
import org.jspecify.annotations.Nullable;

/** A part with its device, in an operator's words. */
public final class PartNames {
    private PartNames() {}

    /** As it stands after "part: ". */
    public static String of(Part part, @Nullable String device) {
        return device == null
                ? Terms.of(part)
                : device.startsWith(Terms.of(part)) ? device : Terms.of(part) + " (" + device + ")";
    }

    /** As it stands after "likely cause: " or "points at ". */
    public static String inSentence(Part part, @Nullable String device) {
        String name = switch (part) {
            case gpu, cpu, disk, filesystem -> "a " + Terms.of(part);
            case memory, network, power, cooling, board, software -> "the " + Terms.of(part);
            case other -> "a part that this release has no name for";
        };
        return device == null ? name : name + " (" + device + ")";
    }
}

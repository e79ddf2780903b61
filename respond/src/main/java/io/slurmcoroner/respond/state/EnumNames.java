package io.slurmcoroner.respond.state;

import java.util.Locale;

/** How a constant is written in records, labels and keys. */
public final class EnumNames {
    private EnumNames() {}

    public static String of(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}

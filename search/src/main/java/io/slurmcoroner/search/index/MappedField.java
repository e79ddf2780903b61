package io.slurmcoroner.search.index;

import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Stream;

/** One searchable field. The types are those that every supported server has. */
public record MappedField(String name, Type type) {
    /** Named as in a mapping. */
    public enum Type {
        KEYWORD,
        TEXT,
        DATE,
        LONG,
        DOUBLE,
        BOOLEAN;

        public String mappingName() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static Stream<MappedField> of(Type type, String... names) {
        return Arrays.stream(names).map(name -> new MappedField(name, type));
    }
}

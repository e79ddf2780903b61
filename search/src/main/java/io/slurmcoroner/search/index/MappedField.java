package io.slurmcoroner.search.index;

import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.avro.Schema;

/** One searchable field. The types are those that every supported server has. */
public record MappedField(String name, Type type) {
    /** Sentences, which are searched by their words. Any other string is searched whole. */
    private static final Pattern SENTENCE =
            Pattern.compile(".*\\.(line|text|reason|because|summary|advice|detail|in_favour|job\\.name)");

    /** Numbers that name something. */
    private static final Pattern NAME = Pattern.compile(".*[._](id|ids|uid)");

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

    /** The fields of a value with this schema. A server cannot change the type of a field that it has. */
    static Stream<MappedField> of(String path, Schema schema) {
        return switch (schema.getType()) {
            case RECORD -> schema.getFields().stream().flatMap(field -> of(path + "." + field.name(), field.schema()));
            case UNION -> of(path, schema.getTypes().get(1));
            case ARRAY -> of(path, schema.getElementType());
            case BOOLEAN -> of(Type.BOOLEAN, path);
            case FLOAT, DOUBLE -> of(Type.DOUBLE, path);
            case INT, LONG -> {
                Type number = NAME.matcher(path).matches() ? Type.KEYWORD : Type.LONG;
                yield of(schema.getLogicalType() == null ? number : Type.DATE, path);
            }
            default -> of(SENTENCE.matcher(path).matches() ? Type.TEXT : Type.KEYWORD, path);
        };
    }

    /** Where it stands in a mapping, as a JSON pointer. */
    String pointer() {
        return "/properties/" + name.replace(".", "/properties/");
    }
}

package io.slurmcoroner.input.json;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.cfg.CoercionAction;
import com.fasterxml.jackson.databind.cfg.CoercionInputShape;
import com.fasterxml.jackson.databind.cfg.EnumFeature;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.type.LogicalType;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Binds a record to a format that other programs may write too: its components in snake case, a {@code long} as a time,
 * and nothing for null or false. A refusal names the field, and quotes nothing of it.
 */
public final class RecordJson<T> {
    /** Not loaded until there is a record. */
    private static final class Lenient {
        static final ObjectMapper MAPPER = builder().build();

        private Lenient() {}
    }

    private final String format;
    private final Class<T> type;
    private final ObjectMapper mapper;

    /**
     * @param format such as {@code poll/1}
     * @param mixIns for a record, the annotations that say where it differs from the format
     */
    public RecordJson(String format, Class<T> type, Map<Class<?>, Class<?>> mixIns) {
        this.format = format;
        this.type = type;
        JsonMapper.Builder strict = builder()
                .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
                .visibility(PropertyAccessor.IS_GETTER, Visibility.NONE)
                .defaultPropertyInclusion(JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, null))
                .withConfigOverride(
                        boolean.class,
                        flag -> flag.setInclude(JsonInclude.Value.construct(JsonInclude.Include.NON_DEFAULT, null)))
                .addModule(IsoTimes.module())
                .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                .enable(
                        DeserializationFeature.FAIL_ON_TRAILING_TOKENS,
                        DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
                .enable(EnumFeature.WRITE_ENUMS_TO_LOWERCASE)
                .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
                // A mistyped "drain":"yes" must not read as false.
                .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
                .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
                .withCoercionConfig(
                        LogicalType.Textual,
                        text -> Arrays.stream(CoercionInputShape.values())
                                .forEach(shape -> text.setCoercion(shape, CoercionAction.Fail)));
        mixIns.forEach(strict::addMixIn);
        mapper = strict.build();
    }

    /** For the records of a format that is not ours. A missing list is empty. */
    public static ObjectMapper lenient() {
        return Lenient.MAPPER;
    }

    private static JsonMapper.Builder builder() {
        return JsonMapper.builder()
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .defaultSetterInfo(JsonSetter.Value.forContentNulls(Nulls.FAIL))
                .withConfigOverride(
                        List.class, list -> list.setSetterInfo(JsonSetter.Value.construct(Nulls.AS_EMPTY, Nulls.FAIL)));
    }

    public byte[] write(T record) {
        ObjectNode json = mapper.createObjectNode().put("format", format);
        json.setAll(mapper.<ObjectNode>valueToTree(record));
        return json.toString().getBytes(StandardCharsets.UTF_8);
    }

    /** Fields that it does not know are passed over, so that the format can grow. */
    public T read(byte[] bytes, int mostBytes) {
        check(bytes.length <= mostBytes, "it is over " + (mostBytes >> 10) + " KiB");
        try {
            JsonNode json = mapper.readTree(bytes);
            check(format.equals(json.path("format").textValue()), "its format is not " + format);
            dropBlanks(json);
            return mapper.treeToValue(json, type);
        } catch (IOException e) {
            throw refusal(
                    e instanceof MismatchedInputException wrong
                                    && !wrong.getPath().isEmpty()
                            ? fieldOf(wrong) + " must be " + described(wrong.getTargetType())
                            : "it is not one whole JSON object with distinct fields");
        }
    }

    /** Binding leaves a missing field null, whatever the record declares. */
    public void require(String field, @Nullable Object value) {
        check(value != null, field + " is missing");
    }

    public void limit(String field, @Nullable String text, int most) {
        check(text == null || text.length() <= most, field + " must be a text of at most " + most + " characters");
    }

    public void check(boolean holds, String why) {
        if (!holds) {
            throw refusal(why);
        }
    }

    /** A script's empty variable says nothing. */
    private static void dropBlanks(JsonNode json) {
        json.properties()
                .removeIf(field -> field.getValue().isTextual()
                        && field.getValue().asText().isBlank());
        json.forEach(RecordJson::dropBlanks);
    }

    private IllegalArgumentException refusal(String why) {
        return new IllegalArgumentException(
                (format.startsWith("a") ? "not " : "not a ") + format.substring(0, format.indexOf('/')) + ": " + why);
    }

    private static String fieldOf(JsonMappingException e) {
        return e.getPath().stream()
                .map(JsonMappingException.Reference::getFieldName)
                .filter(Objects::nonNull)
                .reduce("it", (outer, inner) -> inner);
    }

    private static String described(@Nullable Class<?> type) {
        if (type != null && type.isEnum()) {
            return Arrays.stream(type.getEnumConstants())
                    .map(symbol -> symbol.toString().toLowerCase(Locale.ROOT))
                    .collect(Collectors.joining(", ", "one of ", ""));
        }
        return switch (type == null ? "" : type.getSimpleName()) {
            case "boolean", "Boolean" -> "true or false";
            case "int", "Integer", "long", "Long" -> "a whole number, 0 or more";
            case "Instant" -> "a time such as 2026-03-05T10:00:00Z";
            case "String" -> "a text";
            case "ArrayList" -> "a list";
            default -> "given as the format documents it";
        };
    }
}

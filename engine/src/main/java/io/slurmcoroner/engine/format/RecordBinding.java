package io.slurmcoroner.engine.format;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.input.facts.StoredAs;
import java.io.IOException;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.Encoder;
import org.jspecify.annotations.Nullable;

/**
 * Ties a Java record to the Avro schema that follows from its components, so that the rules' own records need no
 * generated twins. A reference is a union with null and every field has a default, so a new field needs no migration.
 * The simple names of the types, their components and their symbols are part of the stored format.
 */
final class RecordBinding {
    private static final String NAMESPACE = "state";
    private static final Map<Class<?>, RecordBinding> NAMED = new HashMap<>();
    private static final Map<Class<?>, Schema.Type> SIMPLE = Map.of(
            long.class, Schema.Type.LONG,
            Long.class, Schema.Type.LONG,
            int.class, Schema.Type.INT,
            Integer.class, Schema.Type.INT,
            boolean.class, Schema.Type.BOOLEAN,
            String.class, Schema.Type.STRING,
            ByteBuffer.class, Schema.Type.BYTES);

    private final Schema schema;
    private final Schema.Type form;
    private final Class<?> type;
    /** A record's components, a union's branches after null, or a list's one item. */
    private final RecordBinding[] parts;

    private final Field[] fields;
    private final Object[] symbols;
    private final @Nullable Constructor<?> constructor;

    private RecordBinding(Schema schema, Class<?> type, RecordBinding... parts) {
        this.schema = schema;
        this.type = type;
        this.parts = parts;
        form = schema.getType();
        symbols = type.isEnum() ? type.getEnumConstants() : new Object[0];
        fields = new Field[form == Schema.Type.RECORD ? parts.length : 0];
        try {
            Class<?>[] types = new Class<?>[fields.length];
            for (int i = 0; i < fields.length; i++) {
                fields[i] = type.getDeclaredField(schema.getFields().get(i).name());
                fields[i].setAccessible(true);
                types[i] = fields[i].getType();
            }
            constructor = form == Schema.Type.RECORD ? type.getDeclaredConstructor(types) : null;
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(type + " is no record", e);
        }
        if (constructor != null) {
            constructor.setAccessible(true);
        }
    }

    static synchronized RecordBinding of(Class<?> type) {
        RecordBinding known = NAMED.get(type);
        if (known == null) {
            Schema.Type simple = SIMPLE.get(type);
            known = simple != null
                    ? new RecordBinding(Schema.create(simple), type)
                    : type.isEnum() ? ofEnum(type) : ofRecord(type);
            NAMED.put(type, known);
        }
        return known;
    }

    private static RecordBinding ofEnum(Class<?> type) {
        List<String> names = new ArrayList<>();
        for (Object symbol : type.getEnumConstants()) {
            String name = ((Enum<?>) symbol).name();
            try {
                names.add(storedName(type.getField(name), name));
            } catch (NoSuchFieldException e) {
                throw new IllegalArgumentException(type + " is no enum", e);
            }
        }
        return new RecordBinding(
                Schema.createEnum(storedName(type, type.getSimpleName()), null, NAMESPACE, names), type);
    }

    private static String storedName(AnnotatedElement element, String name) {
        StoredAs stored = element.getAnnotation(StoredAs.class);
        return stored == null ? name : stored.value();
    }

    private static RecordBinding ofRecord(Class<?> type) {
        RecordComponent[] components = type.getRecordComponents();
        RecordBinding[] parts = new RecordBinding[components.length];
        List<Schema.Field> fields = new ArrayList<>();
        for (int i = 0; i < parts.length; i++) {
            parts[i] = ofComponent(components[i].getGenericType());
            fields.add(new Schema.Field(components[i].getName(), parts[i].schema, null, parts[i].defaultValue()));
        }
        return new RecordBinding(
                Schema.createRecord(storedName(type, type.getSimpleName()), null, NAMESPACE, false, fields),
                type,
                parts);
    }

    private static RecordBinding ofComponent(Type generic) {
        if (generic instanceof ParameterizedType list) {
            RecordBinding item = ofComponent(list.getActualTypeArguments()[0]);
            return new RecordBinding(Schema.createArray(item.schema), List.class, item);
        }
        Class<?> type = (Class<?>) generic;
        if (type.isPrimitive()) {
            return of(type);
        }
        Class<?>[] types = type.isInterface() ? type.getPermittedSubclasses() : new Class<?>[] {type};
        // The compiler chooses the order of a sealed type's subclasses, and the schema must not depend on it.
        Arrays.sort(types, Comparator.comparing(each -> storedName(each, each.getSimpleName())));
        RecordBinding[] branches = new RecordBinding[types.length];
        List<Schema> schemas = new ArrayList<>(List.of(Schema.create(Schema.Type.NULL)));
        for (int i = 0; i < types.length; i++) {
            branches[i] = of(types[i]);
            schemas.add(branches[i].schema);
        }
        return new RecordBinding(Schema.createUnion(schemas), Object.class, branches);
    }

    private Object defaultValue() {
        return switch (form) {
            case LONG, INT -> 0;
            case BOOLEAN -> false;
            case ARRAY -> List.of();
            default -> Schema.Field.NULL_DEFAULT_VALUE;
        };
    }

    Schema schema() {
        return schema;
    }

    @SuppressWarnings("EnumOrdinal") // The schema names each symbol, and Avro resolves them by name.
    void write(Encoder out, Object value) throws IOException, ReflectiveOperationException {
        switch (form) {
            case LONG -> out.writeLong((Long) value);
            case INT -> out.writeInt((Integer) value);
            case BOOLEAN -> out.writeBoolean((Boolean) value);
            case STRING -> out.writeString((String) value);
            case BYTES -> out.writeBytes((ByteBuffer) value);
            case ENUM -> out.writeEnum(((Enum<?>) value).ordinal());
            case UNION -> writeUnion(out, value);
            case ARRAY -> writeList(out, (List<?>) value);
            default -> writeRecord(out, value);
        }
    }

    private void writeUnion(Encoder out, @Nullable Object value) throws IOException, ReflectiveOperationException {
        if (value == null) {
            out.writeIndex(0);
            return;
        }
        int branch = parts.length - 1;
        while (branch > 0 && parts[branch].type != value.getClass()) {
            branch--;
        }
        out.writeIndex(branch + 1);
        parts[branch].write(out, value);
    }

    private void writeList(Encoder out, List<?> items) throws IOException, ReflectiveOperationException {
        out.writeArrayStart();
        out.setItemCount(items.size());
        for (int i = 0; i < items.size(); i++) {
            parts[0].write(out, items.get(i));
        }
        out.writeArrayEnd();
    }

    private void writeRecord(Encoder out, Object value) throws IOException, ReflectiveOperationException {
        for (int i = 0; i < parts.length; i++) {
            switch (parts[i].form) {
                case LONG -> out.writeLong(fields[i].getLong(value));
                case UNION -> parts[i].writeUnion(out, fields[i].get(value));
                default -> parts[i].write(out, fields[i].get(value));
            }
        }
    }

    @Nullable
    Object read(Decoder in) throws IOException, ReflectiveOperationException {
        return switch (form) {
            case LONG -> in.readLong();
            case INT -> in.readInt();
            case BOOLEAN -> in.readBoolean();
            case STRING -> in.readString();
            case BYTES -> in.readBytes(null);
            case ENUM -> symbols[in.readEnum()];
            case UNION -> {
                int index = in.readIndex();
                yield index == 0 ? null : parts[index - 1].read(in);
            }
            case ARRAY -> readList(in);
            default -> readRecord(in);
        };
    }

    private List<?> readList(Decoder in) throws IOException, ReflectiveOperationException {
        List<@Nullable Object> items = new ArrayList<>();
        for (long count = in.readArrayStart(); count > 0; count = in.arrayNext()) {
            for (long i = 0; i < count; i++) {
                items.add(parts[0].read(in));
            }
        }
        return items;
    }

    private Object readRecord(Decoder in) throws IOException, ReflectiveOperationException {
        @Nullable Object[] values = new Object[parts.length];
        for (int i = 0; i < parts.length; i++) {
            values[i] = parts[i].read(in);
        }
        return requireNonNull(constructor).newInstance(values);
    }
}

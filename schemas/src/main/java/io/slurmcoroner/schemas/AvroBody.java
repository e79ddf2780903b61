package io.slurmcoroner.schemas;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.io.Encoder;
import org.jspecify.annotations.Nullable;

/**
 * Writes a record's fields to Avro's encoder. Avro's own writer gives the same bytes, but looks for a conversion at every
 * field, which is most of its time.
 */
final class AvroBody {
    private AvroBody() {}

    @SuppressWarnings("EnumOrdinal") // A generated enum has its schema's order.
    static void write(Encoder out, Schema schema, Object value) throws IOException {
        switch (schema.getType()) {
            case STRING -> out.writeString(value.toString());
            case LONG -> out.writeLong(value instanceof Instant time ? time.toEpochMilli() : (Long) value);
            case INT -> out.writeInt((Integer) value);
            case BOOLEAN -> out.writeBoolean((Boolean) value);
            case DOUBLE -> out.writeDouble((Double) value);
            case ENUM -> out.writeEnum(((Enum<?>) value).ordinal());
            case ARRAY -> writeList(out, schema.getElementType(), (List<?>) value);
            case RECORD -> writeRecord(out, schema.getFields(), (IndexedRecord) value);
            default -> throw new IllegalArgumentException("no record has a field of type " + schema);
        }
    }

    private static void writeRecord(Encoder out, List<Schema.Field> fields, IndexedRecord record) throws IOException {
        for (int at = 0; at < fields.size(); at++) {
            writeField(out, fields.get(at), record.get(at));
        }
    }

    /** Every union here is null or one type. */
    private static void writeField(Encoder out, Schema.Field field, @Nullable Object value) throws IOException {
        Schema schema = field.schema();
        if (!schema.isUnion()) {
            write(out, schema, requireNonNull(value, field.name()));
        } else if (value == null) {
            out.writeIndex(0);
        } else {
            out.writeIndex(1);
            write(out, schema.getTypes().get(1), value);
        }
    }

    private static void writeList(Encoder out, Schema item, List<?> items) throws IOException {
        out.writeArrayStart();
        out.setItemCount(items.size());
        for (Object each : items) {
            write(out, item, each);
        }
        out.writeArrayEnd();
    }
}

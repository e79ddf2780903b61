package io.slurmcoroner.schemas;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.specific.SpecificDatumReader;
import org.apache.avro.specific.SpecificRecordBase;
import org.apache.avro.util.ClassSecurityValidator;

/**
 * Reads and writes one type of record as it stands on its topic. Safe to share between threads.
 *
 * <p>A record is read with the schema of its writer. Those of this and all earlier releases are built in; for a later
 * release's, see {@link #resolving}.
 */
public final class Codec<T extends SpecificRecordBase> {
    static {
        // Avro refuses to build generated classes that it has not been told to trust.
        ClassSecurityValidator.setGlobal(ClassSecurityValidator.composite(
                ClassSecurityValidator.getGlobal(),
                type -> type.getPackageName().equals(Codec.class.getPackageName())));
    }

    private static final int SINGLE_OBJECT_HEADER = 10;
    private static final int CONFLUENT_HEADER = 5;
    private static final int MOST_HEADERS = 1000;

    public static final Codec<Incident> INCIDENTS = new Codec<>(Incident.getClassSchema(), header -> null);
    public static final Codec<KillRecord> KILLS = new Codec<>(KillRecord.getClassSchema(), header -> null);
    public static final Codec<RefusedCancel> REFUSALS = new Codec<>(RefusedCancel.getClassSchema(), header -> null);

    private final Schema schema;
    private final WriterSchemas later;
    private final byte[] header;
    private final byte[] format;

    private final SpecificDatumReader<T> reader;
    private final Map<String, List<BodyReader<T>>> byHeader = new ConcurrentHashMap<>();

    private interface BodyReader<T> {
        T read(BinaryDecoder body) throws IOException;
    }

    private Codec(Schema schema, WriterSchemas later) {
        this.schema = schema;
        this.later = later;
        header = headerOf(schema);
        format = schema.getField("format").defaultVal().toString().getBytes(StandardCharsets.UTF_8);

        reader = new SpecificDatumReader<>(schema, schema, Model.INSTANCE);
    }

    /** A codec that also reads what later releases write, with the schemas that it finds there. */
    public Codec<T> resolving(WriterSchemas schemas) {
        return new Codec<>(schema, schemas);
    }

    private static byte[] headerOf(Schema writers) {
        return ByteBuffer.allocate(SINGLE_OBJECT_HEADER)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put((byte) 0xC3)
                .put((byte) 0x01)
                .putLong(SchemaNormalization.parsingFingerprint64(writers))
                .array();
    }

    private static byte[] headerOf(int schemaId) {
        return ByteBuffer.allocate(CONFLUENT_HEADER)
                .put((byte) 0)
                .putInt(schemaId)
                .array();
    }

    /** The key under which {@link WriterSchemas} looks for the schema of what {@link #encode} writes. */
    public String schemaKey() {
        return HexFormat.of().formatHex(header);
    }

    /** The same for {@link #encodeForRegistry}. */
    public static String schemaKey(int schemaId) {
        return HexFormat.of().formatHex(headerOf(schemaId));
    }

    public Schema schema() {
        return schema;
    }

    /** The record in Avro's single-object encoding. */
    public byte[] encode(T record) {
        return encode(header, record);
    }

    /** The record in Confluent's wire format, under the id that a registry gave to {@link #schema()}. */
    public byte[] encodeForRegistry(T record, int schemaId) {
        return encode(headerOf(schemaId), record);
    }

    private byte[] encode(byte[] prefix, T record) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(2048);
        bytes.writeBytes(prefix);
        BinaryEncoder encoder = EncoderFactory.get().binaryEncoder(bytes, null);
        try {
            AvroBody.write(encoder, schema, record);
            encoder.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    /**
     * Reads either encoding.
     *
     * @throws IllegalArgumentException if the bytes are not a record of this type
     */
    public T decode(byte[] bytes) {
        boolean singleObject = bytes.length > 1 && bytes[0] == header[0] && bytes[1] == header[1];
        int body = singleObject ? SINGLE_OBJECT_HEADER : CONFLUENT_HEADER;
        // The format string follows its one length byte.
        int end = body + 1 + format.length;
        if (bytes.length < end
                || !(singleObject || bytes[0] == 0)
                || !Arrays.equals(bytes, body + 1, end, format, 0, format.length)) {
            throw new IllegalArgumentException("not an Avro " + schema.getName() + "; check the topic's name");
        }
        Exception damage = null;
        for (BodyReader<T> candidate : readersFor(Arrays.copyOf(bytes, body))) {
            try {
                BinaryDecoder in = DecoderFactory.get().binaryDecoder(bytes, body, bytes.length - body, null);
                T record = candidate.read(in);
                if (in.isEnd()) {
                    return record;
                }
                damage = new IOException("it is longer than its schema");
            } catch (IOException
                    | AvroRuntimeException
                    | IndexOutOfBoundsException
                    | IllegalArgumentException
                    | UnsupportedOperationException e) {
                damage = e;
            }
        }
        throw new IllegalArgumentException(
                "a damaged " + schema.getName() + (singleObject ? "" : ", or one of a later release") + ": " + damage,
                damage);
    }

    private List<BodyReader<T>> readersFor(byte[] writers) {
        if (Arrays.equals(writers, header)) {
            return List.of(body -> reader.read(null, body));
        }
        if (byHeader.size() > MOST_HEADERS) {
            byHeader.clear();
        }
        return byHeader.computeIfAbsent(
                HexFormat.of().formatHex(writers),
                key -> schemasFor(writers, key).stream().map(this::readerOf).toList());
    }

    private List<Schema> schemasFor(byte[] writers, String key) {
        List<Schema> released = new ArrayList<>(ReleasedSchemas.ALL);
        released.removeIf(each -> !each.getFullName().equals(schema.getFullName()));
        Schema named = released.stream()
                .filter(each -> Arrays.equals(headerOf(each), writers))
                .findFirst()
                .orElseGet(() -> later.find(key));
        if (named != null) {
            return List.of(named);
        }
        if (writers.length == SINGLE_OBJECT_HEADER) {
            throw new IllegalArgumentException("a later release wrote this " + schema.getName()
                    + "; upgrade this reader, or give it the schema " + key + " from the schemas topic");
        }
        // With no registry to ask for the id, the writer's is the newest schema that takes up the whole body.
        Collections.reverse(released);
        return released;
    }

    @SuppressWarnings("unchecked") // The record is built by this codec's schema.
    private BodyReader<T> readerOf(Schema writers) {
        if (OldRecords.needConversion(writers)) {
            GenericDatumReader<GenericRecord> old = new GenericDatumReader<>(writers);
            return body -> (T) OldRecords.convert(old.read(null, body), schema);
        }
        SpecificDatumReader<T> resolving = new SpecificDatumReader<>(writers, schema, Model.INSTANCE);
        return body -> resolving.read(null, body);
    }

    /** The record as one line of plain JSON: no union wrappers, and times in UTC with milliseconds. */
    public String toJson(T record) {
        return PlainJson.of(record);
    }

    /** Reads what {@link #toJson} of any release wrote, and converts it as {@link #decode} would. */
    public T fromJson(JsonNode json) {
        GenericRecord written = PlainJsonReader.read(json, schema);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            new GenericDatumWriter<>(written.getSchema())
                    .write(written, EncoderFactory.get().directBinaryEncoder(bytes, null));
            return readerOf(written.getSchema()).read(DecoderFactory.get().binaryDecoder(bytes.toByteArray(), null));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

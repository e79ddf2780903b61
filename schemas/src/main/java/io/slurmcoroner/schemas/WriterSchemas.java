package io.slurmcoroner.schemas;

import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Finds the schema that a later release wrote a record with. The service keeps them in {@link Topics#schemas()}. */
@FunctionalInterface
public interface WriterSchemas {
    /**
     * Null if it is not known.
     *
     * @param header the bytes before the record's body, in lower-case hex: they hold a fingerprint or a registry's id
     */
    @Nullable
    Schema find(String header);
}

package io.slurmcoroner.schemas;

import java.util.ArrayList;
import org.apache.avro.Schema;
import org.apache.avro.data.TimeConversions;
import org.apache.avro.specific.SpecificData;
import org.jspecify.annotations.Nullable;

/** How the records look in Java. */
final class Model extends SpecificData {
    static final Model INSTANCE = new Model();

    private Model() {
        super(Model.class.getClassLoader());
        addLogicalTypeConversion(new TimeConversions.TimestampMillisConversion());
    }

    /** Avro's own list throws in {@code equals} if an element holds a time. */
    @Override
    public Object newArray(@Nullable Object old, int size, Schema schema) {
        return new ArrayList<>();
    }
}

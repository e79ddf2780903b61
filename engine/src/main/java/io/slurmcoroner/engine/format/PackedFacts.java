package io.slurmcoroner.engine.format;

import io.slurmcoroner.input.facts.Fact;
import java.nio.ByteBuffer;
import java.util.List;

/** Facts as bytes. Most are never looked at again, and as bytes they take a third of the room and no decoding. */
public record PackedFacts(ByteBuffer bytes) {
    private static final StoredFormat<Facts> FORMAT = StoredFormat.of(Facts.class);

    /** What the bytes hold. */
    public record Facts(List<Fact> all) {}

    public static PackedFacts of(List<Fact> facts) {
        return new PackedFacts(ByteBuffer.wrap(FORMAT.encode(new Facts(facts), 0)));
    }

    public int size() {
        return bytes.remaining();
    }

    public List<Fact> unpack() {
        return FORMAT.decode(bytes.array(), bytes.arrayOffset()).all();
    }
}

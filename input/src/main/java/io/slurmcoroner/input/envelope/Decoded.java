package io.slurmcoroner.input.envelope;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one record turned out to be. A reason never quotes the record. */
public sealed interface Decoded {
    /**
     * The lines that passed the sieve.
     *
     * @param noise how many more lines of the batch the sieve held back
     * @param refused why other lines of the batch could not be read; the record is then a dead letter as well
     */
    record Lines(
            EnvelopeFormat format,
            List<RawLine> lines,
            int noise,
            @Nullable String refused) implements Decoded {
        public Lines(EnvelopeFormat format, List<RawLine> lines) {
            this(format, lines, 0, null);
        }
    }

    /** A sound record with so many lines, none of which matters. */
    record Noise(int count) implements Decoded {
        static final Noise ONE = new Noise(1);
    }

    /** A record for the dead-letter topic. */
    record Unreadable(String reason) implements Decoded {}
}

package io.slurmcoroner.input.envelope;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers the lines of one record. A line that cannot be read does not take the others with it. */
final class LineBatch {
    private final LineSieve sieve;
    private final RecordOrigin origin;
    private final List<LineFields> waiting = new ArrayList<>();
    private final List<RawLine> lines = new ArrayList<>();
    private int count;
    private int noise;
    private @Nullable String refused;

    LineBatch(LineSieve sieve, RecordOrigin origin) {
        this.sieve = sieve;
        this.origin = origin;
    }

    /** The result for a record that is one line. */
    Decoded only(LineFields fields, EnvelopeFormat format) {
        return mayMatter(fields) ? new Decoded.Lines(format, List.of(RawLines.of(fields, origin))) : Decoded.Noise.ONE;
    }

    void add(LineFields fields) {
        countLine();
        try {
            if (mayMatter(fields)) {
                waiting.add(fields);
            } else {
                noise++;
            }
        } catch (UnreadableException e) {
            refused = e.reason();
        }
    }

    void addNoise() {
        countLine();
        noise++;
    }

    /** Completes the lines added since the last call with what they share, which may come after them. */
    void finish(LineFields shared) {
        for (LineFields fields : waiting) {
            fields.inherit(shared);
            try {
                lines.add(RawLines.of(fields, origin));
            } catch (UnreadableException e) {
                refused = e.reason();
            }
        }
        waiting.clear();
    }

    boolean isEmpty() {
        return count == 0;
    }

    Decoded result(EnvelopeFormat format) {
        if (!lines.isEmpty()) {
            return new Decoded.Lines(format, List.copyOf(lines), noise, refused);
        }
        return refused == null ? new Decoded.Noise(noise) : new Decoded.Unreadable(refused);
    }

    private boolean mayMatter(LineFields fields) {
        byte[] line = RawLines.oneLine(fields.get(FieldRole.MESSAGE)).getBytes(StandardCharsets.UTF_8);
        return line.length > 0 && sieve.mayMatter(line, 0, line.length);
    }

    private void countLine() {
        if (++count > EnvelopeLimits.BATCH_LINES) {
            throw new UnreadableException(
                    "a batch of over " + EnvelopeLimits.BATCH_LINES + " lines; lower the collector's batch size");
        }
    }
}

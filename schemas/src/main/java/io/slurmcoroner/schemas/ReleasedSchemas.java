package io.slurmcoroner.schemas;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.avro.Schema;

/** Every schema under which a release has written a record. A test holds that today's are among them. */
final class ReleasedSchemas {
    /** One schema on each line, oldest first. Lines are only ever added. */
    static final String RESOURCE = "released-schemas.jsonl";

    static final List<Schema> ALL = load();

    private ReleasedSchemas() {}

    private static List<Schema> load() {
        try (InputStream in = requireNonNull(ReleasedSchemas.class.getResourceAsStream(RESOURCE))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .map(line -> new Schema.Parser().parse(line))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

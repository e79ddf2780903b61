package io.slurmcoroner.cli.index;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;

/** OpenSearch with no security, as its zip has no such plugin. */
@Tag("server")
class OpenSearchTest extends RealServerStories {
    @Override
    SearchServer unpack() throws IOException {
        return new SearchServer("opensearch");
    }

    @Override
    List<String> credentials() {
        return List.of();
    }
}

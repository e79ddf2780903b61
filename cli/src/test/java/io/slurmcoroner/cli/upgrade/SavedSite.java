package io.slurmcoroner.cli.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.slurmcoroner.cli.support.Coroner;
import io.slurmcoroner.connectors.support.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * All that a release left behind, as {@link ReleaseRecorder} saved it: its {@code data-dir} with the embedded broker's
 * topics, the data of its search server, and lists of what it had published and sent.
 */
record SavedSite(Path folder) {
    private static final ObjectMapper JSON = new ObjectMapper();

    /** A record that waited between two stages. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record HopRecord(String topic, int partition, byte[] key, byte[] value) {}

    static SavedSite unpack(String release, Path folder) throws IOException {
        tar("-xzf", archive(release), "--no-same-owner", "--same-permissions", "-C", folder);
        return new SavedSite(folder);
    }

    void pack(String release) throws IOException {
        Files.createDirectories(archive(release).getParent());
        tar("-czf", archive(release), "--sort=name", "--owner=0", "--group=0", "-C", folder, "data", "search", "lists");
    }

    private static Path archive(String release) {
        return Coroner.ROOT.resolve("cli/src/test/resources/releases/" + release + ".tar.gz");
    }

    private static void tar(Object... arguments) throws IOException {
        Process tar = new ProcessBuilder(Stream.concat(Stream.of(Programs.require("tar")), Stream.of(arguments))
                        .map(Object::toString)
                        .toList())
                .start();
        assertThat(tar.onExit().join().exitValue()).isZero();
    }

    Path searchData() {
        return folder.resolve("search");
    }

    /** The last revisions, as the release printed them. */
    List<JsonNode> incidents() throws IOException {
        return read("incidents", JsonNode.class);
    }

    /** What the webhook got. */
    List<JsonNode> pages() throws IOException {
        return read("pages", JsonNode.class);
    }

    List<HopRecord> hops() throws IOException {
        return read("hops", HopRecord.class);
    }

    private <T> List<T> read(String list, Class<T> type) throws IOException {
        return JSON.readerForListOf(type).readValue(file(list).toFile());
    }

    void write(String list, List<?> values) throws IOException {
        Files.createDirectories(file(list).getParent());
        JSON.writeValue(file(list).toFile(), values);
    }

    private Path file(String list) {
        return folder.resolve("lists").resolve(list + ".json");
    }
}

package io.slurmcoroner.topology.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.engine.support.Story;
import io.slurmcoroner.schemas.Codec;
import java.util.Base64;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.avro.specific.SpecificRecordBase;
import org.junit.jupiter.api.Test;

/** Records that a release has published must open in every later one. */
class TopicRecordsTest {
    @Test
    void incidentsOfFormat1Open() {
        assertOpen(
                Codec.INCIDENTS,
                () -> Stream.of("storm", "repeated-kills", "probe", "lost-node")
                        .flatMap(name -> Story.sample(name).incidents().stream().limit(2))
                        .toList());
    }

    @Test
    void killRecordsOfFormat1Open() {
        assertOpen(Codec.KILLS, () -> Story.sample("clean-cancel").kills());
    }

    @Test
    void refusalsOfFormat1Open() {
        assertOpen(
                Codec.REFUSALS,
                () -> new Story()
                        .controller(0, "error: Security violation, REQUEST_KILL_JOB RPC for JobId=7 from uid 1002")
                        .analyze()
                        .refusals());
    }

    /** Each line of the fixture is a record's bytes and its JSON. Later fields may follow those that it had. */
    private static <T extends SpecificRecordBase> void assertOpen(Codec<T> codec, Supplier<List<T>> today) {
        String stored = Released.text(
                codec.schema().getName() + "-1.txt",
                () -> today.get().stream()
                        .map(record -> Base64.getEncoder().encodeToString(codec.encode(record)) + " "
                                + codec.toJson(record) + "\n")
                        .collect(Collectors.joining()));

        assertThat(stored.lines()).isNotEmpty().allSatisfy(line -> {
            int space = line.indexOf(' ');
            T record = codec.decode(Base64.getDecoder().decode(line.substring(0, space)));
            assertThat(codec.toJson(record)).startsWith(line.substring(space + 1, line.length() - 1));
        });
    }
}

package io.slurmcoroner.topology.stream;

import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.input.envelope.EnvelopeOptions;
import io.slurmcoroner.input.parse.ParseOptions;
import io.slurmcoroner.schemas.SchemaIds;
import io.slurmcoroner.schemas.Topics;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that the topology is built from.
 *
 * @param partitions of the topics between the stages; it cannot change under one application id
 * @param jobcompTopic the topic of Slurm's job completion records, if there is one
 * @param rules by cluster
 * @param schemaIds for Confluent's wire format; null for Avro's single-object encoding
 */
public record TopologyOptions(
        Topics topics,
        String applicationId,
        int partitions,
        @Nullable String jobcompTopic,
        EnvelopeOptions envelopes,
        ParseOptions parsing,
        Function<String, Rules> rules,
        @Nullable SchemaIds schemaIds) {

    /** Every topic that Decode reads. */
    public Pattern inputs() {
        Stream<String> others =
                Stream.of(jobcompTopic, topics.notes(), topics.backfill()).filter(Objects::nonNull);
        return Pattern.compile(Stream.concat(Stream.of(topics.allLogs().pattern()), others.map(Pattern::quote))
                .collect(Collectors.joining("|")));
    }

    /** The topic that Kafka Streams makes for a hop of this name. */
    public String hopTopic(String hop) {
        return applicationId + "-" + hop + "-repartition";
    }

    /** The topic that Kafka Streams makes for a store of this name. */
    public String changelog(String store) {
        return applicationId + "-" + store + "-changelog";
    }
}

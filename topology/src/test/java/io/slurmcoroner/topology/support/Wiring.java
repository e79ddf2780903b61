package io.slurmcoroner.topology.support;

import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.support.Story;
import io.slurmcoroner.input.envelope.EnvelopeOptions;
import io.slurmcoroner.schemas.Topics;
import io.slurmcoroner.topology.stream.TopologyOptions;

/** The topology's options as tests need them. */
public final class Wiring {
    private Wiring() {}

    public static TopologyOptions options(Topics topics, String applicationId, int partitions) {
        return new TopologyOptions(
                topics,
                applicationId,
                partitions,
                "jobs",
                EnvelopeOptions.defaults(topics.logs()),
                Story.PARSING,
                cluster -> Rules.DEFAULTS,
                null);
    }
}

package io.slurmcoroner.topology.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.slurmcoroner.schemas.Topics;
import io.slurmcoroner.topology.metrics.StreamMeters;
import io.slurmcoroner.topology.stream.CoronerTopology;
import io.slurmcoroner.topology.stream.TopologyOptions;
import io.slurmcoroner.topology.support.Wiring;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class TopologyNamesTest {
    /** A renamed store or inner topic, or a sub-topology with another number, would orphan what users have stored. */
    @Test
    void theStoresAndTopicsAreThoseThatWereReleased() {
        Topics topics = new Topics("slurm");
        TopologyOptions options = Wiring.options(topics, "slurm-coroner", 4);

        String today = CoronerTopology.build(options, new StreamMeters(new SimpleMeterRegistry()))
                        .describe()
                        .toString()
                        // An input holds no state, so one may be added.
                        .replace("|" + Pattern.quote(topics.backfill()), "")
                        .replaceAll("extractor class: [^)]*", "topic: by record")
                        .lines()
                        .filter(line -> line.matches(".*(Sub-topology|topic|stores: \\[\\w).*"))
                        .map(String::strip)
                        .filter(line -> !line.contains("stores: []"))
                        .collect(Collectors.joining("\n", "", "\n"))
                + String.join("\n", topics.incidents(), topics.incidentsJson(), topics.kills(), topics.refusals(), "");

        assertThat(today).isEqualTo(Released.text("topology-2.txt", () -> today));
    }
}

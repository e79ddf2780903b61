package io.slurmcoroner.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.slurmcoroner.engine.analysis.Findings;
import io.slurmcoroner.engine.state.HeapByteStore;
import io.slurmcoroner.engine.support.Stages;
import io.slurmcoroner.engine.support.Story;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Topics;
import io.slurmcoroner.topology.metrics.StreamMeters;
import io.slurmcoroner.topology.stream.CoronerTopology;
import io.slurmcoroner.topology.stream.Output;
import io.slurmcoroner.topology.stream.TopicOutbox;
import io.slurmcoroner.topology.stream.TopologyOptions;
import io.slurmcoroner.topology.support.Wiring;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The state that 0.1.0 wrote for a story with something in every table, and with much of it still going on. */
class ConversionTest {
    private static final HexFormat HEX = HexFormat.of();

    private final TopologyOptions options = Wiring.options(new Topics("slurm"), "test", Stages.PARTITIONS);
    private final Map<String, HeapByteStore> scratch = new HashMap<>();
    private final List<Output> outputs = new ArrayList<>();

    /** The lines that gave the fixture. */
    private static Story before() {
        Story story = new Story()
                .hang("a1", 0, 7, 1001)
                .hang("a2", 10, 8, 1002)
                .node(
                        "nid3",
                        110,
                        "[9.0] error: *** STEP 9.0 STEPD TERMINATED ON a3 AT 2026-03-05T10:01:50 DUE TO JOB NOT ENDING WITH SIGNALS ***")
                .node(
                        "a1",
                        89,
                        "coroner-probe: job=7 step=batch pid=12 state=D wchan=request_wait_answer stack=fuse_open comm=cat")
                .syslog("a2", 0, "kernel: nfs: server fs1 not responding, still trying")
                .syslog("a4", 0, "slurmstepd[11]: error: *** JOB 10 ON a4 CANCELLED AT 2026-03-05T10:00:00 ***")
                .launch("a4", 600, 11, 1001)
                .resend(70, 12, "a5")
                .controller(0, "sched: Allocate JobId=40_1(41) NodeList=a6 #CPUs=1 Partition=batch")
                .request(5, 13, 1002)
                .controller(
                        5,
                        "_slurm_rpc_kill_job: job_str_signal() uid=1002 JobId=13 sig=9 returned: Access/permission denied");
        IntStream.range(0, 4).forEach(i -> story.start(100 * i, 20 + i, "a7").request(100 * i + 20, 20 + i, 1005));
        return story;
    }

    /** Lines that make sense only with that state. */
    private static Story after(Story story) {
        return story.state(900, "a1", "IDLE")
                .done("a2", 100.5, 8, "batch")
                .drain(110, "a3", "Kill task failed")
                .syslog("a4", 700, "slurmstepd[11]: done with job")
                .request(800, 40, 1001)
                .start(400, 24, "a7")
                .request(420, 24, 1005)
                .start(90_000, 30, "a2");
    }

    @BeforeEach
    void load() throws IOException {
        for (String line : Files.readAllLines(Path.of("src/test/resources/released/state-1.txt"))) {
            String[] parts = line.split(" ", -1);
            store(parts[0]).put(HEX.parseHex(parts[1]), HEX.parseHex(parts[2]));
        }
    }

    @Test
    void everyIncidentIsPublishedOnceAsTodaysRulesFindItWithAHigherRevision() {
        convert();

        assertThat(incidents())
                .extracting(ConversionTest::gist)
                .containsExactlyInAnyOrderElementsOf(
                        before().incidents().stream().map(ConversionTest::gist).toList());
        assertThat(incidents())
                .allSatisfy(incident -> assertThat(incident.getRevision()).isGreaterThan(Story.NOW.toEpochMilli()));
        assertThat(incidents().get(0).getKind()).isEqualTo(IncidentKind.storm);
    }

    @Test
    void halfToldStoriesFinish() {
        convert();
        Stages stages = new Stages();
        for (int partition = 0; partition < Stages.PARTITIONS; partition++) {
            stages.stores()
                    .get(partition)
                    .entries()
                    .putAll(store(Conversion.scratchName(CoronerTopology.SESSIONIZE_STORE, partition))
                            .entries());
            stages.stores()
                    .get(Stages.PARTITIONS + partition)
                    .entries()
                    .putAll(store(Conversion.scratchName(CoronerTopology.CORRELATE_STORE, partition))
                            .entries());
        }
        stages.commit();
        stages.crash();

        stages.feed(after(new Story())).settle();

        Findings findings = new Findings();
        Stream.concat(incidents().stream(), stages.revisions().stream()).forEach(findings::send);
        List<Incident> expected = after(before()).incidents();
        assertThat(expected).hasSize(7);
        assertThat(findings.incidents())
                .extracting(ConversionTest::gist)
                .containsExactlyElementsOf(
                        expected.stream().map(ConversionTest::gist).toList());
        assertThat(stages.findings().kills())
                .extracting(kill -> kill.getJob().getDisplayId())
                .contains("40_1");
    }

    @Test
    void aDamagedRowBecomesADeadLetterAndTheRestIsUpgraded() {
        store("facts").put(Format1.keyOfJob("lab", 999), new byte[] {1, 127, 0, 0, 0, 99});

        convert();

        assertThat(outputs)
                .filteredOn(output -> output.topic().equals("slurm.dead-letters"))
                .hasSize(1);
        assertThat(incidents()).hasSameSizeAs(before().incidents());
    }

    private void convert() {
        TopicOutbox outbox = new TopicOutbox(options, new StreamMeters(new SimpleMeterRegistry()), "correlate");
        Conversion conversion = new Conversion(options, this::store, outbox, Story.NOW.toEpochMilli());
        conversion.evaluate();
        conversion.publish(() -> outbox.drain(outputs::add));
    }

    private HeapByteStore store(String name) {
        return scratch.computeIfAbsent(name, unused -> new HeapByteStore());
    }

    private List<Incident> incidents() {
        return outputs.stream()
                .filter(output -> output.topic().equals("slurm.incidents"))
                .map(output -> Codec.INCIDENTS.decode(output.value().array()))
                .toList();
    }

    private static List<Object> gist(Incident incident) {
        return Arrays.asList(
                incident.getId(),
                incident.getStatus(),
                incident.getConfidence(),
                incident.getJob(),
                incident.getStormId(),
                incident.getProcesses(),
                incident.getTimeline());
    }
}

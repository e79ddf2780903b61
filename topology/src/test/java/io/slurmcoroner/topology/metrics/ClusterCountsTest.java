package io.slurmcoroner.topology.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MockClock;
import io.micrometer.core.instrument.simple.SimpleConfig;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.slurmcoroner.engine.hop.ToCorrelate;
import io.slurmcoroner.engine.state.ByteStore;
import io.slurmcoroner.engine.state.EncodedState;
import io.slurmcoroner.engine.state.HeapByteStore;
import io.slurmcoroner.engine.state.State;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Part;
import io.slurmcoroner.schemas.Status;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ClusterCountsTest {
    private final MockClock clock = new MockClock();
    private final MeterRegistry registry = new SimpleMeterRegistry(SimpleConfig.DEFAULT, clock);
    private final ClusterGauges gauges = new ClusterGauges(registry);
    private final ByteStore store = new HeapByteStore();
    private final State state = new EncodedState(store);
    private ClusterCounts counts;

    @BeforeEach
    void start() {
        clock.add(Duration.ofDays(20_000));
        counts = gauges.join(state);
    }

    @Test
    void anIncidentCountsOnceUnderItsLatestKindWhileItIsOpen() {
        publish("hpc", IncidentKind.stuck_completing, Status.open);
        publish("hpc", IncidentKind.stuck_completing, Status.open);
        assertThat(open(IncidentKind.stuck_completing)).isEqualTo(1);

        publish("hpc", IncidentKind.unkillable_step, Status.open);
        assertThat(open(IncidentKind.stuck_completing)).isZero();
        assertThat(open(IncidentKind.unkillable_step)).isEqualTo(1);

        publish("hpc", IncidentKind.unkillable_step, Status.resolved);
        publish("hpc", IncidentKind.unkillable_step, Status.withdrawn);
        assertThat(open(IncidentKind.unkillable_step)).isZero();
    }

    @Test
    void partsAndVictimsFollowTheLatestRevisionAndLeaveStormsOut() {
        counts.published(hurting("one", IncidentKind.node_outage, null, 1));
        counts.published(hurting("one", IncidentKind.node_outage, Part.gpu, 3));
        counts.published(hurting("storm", IncidentKind.storm, Part.gpu, 3));

        assertThat(registry.get("coroner.parts.open").gauges())
                .filteredOn(gauge -> gauge.value() != 0)
                .extracting(gauge -> gauge.getId().getTag("part") + " " + gauge.value())
                .containsExactly("gpu 1.0");
        assertThat(registry.get("coroner.victims.open").gauges())
                .filteredOn(gauge -> gauge.value() != 0)
                .extracting(gauge -> gauge.getId().getTag("part") + " " + gauge.value())
                .containsExactly("gpu 3.0");
    }

    private static Incident hurting(String id, IncidentKind kind, Part part, int victims) {
        Incident incident = new Incident();
        incident.setId(id);
        incident.setCluster("hpc");
        incident.setKind(kind);
        incident.setStatus(Status.open);
        incident.setPart(part);
        incident.setVictimCount(victims);
        return incident;
    }

    @Test
    void theFiguresLeaveWithTheTaskAndComeBackFromItsStore() {
        publish("hpc", IncidentKind.node_outage, Status.open);
        controllerLine(false);
        state.save((key, error) -> {
            throw error;
        });
        gauges.leave(counts);
        assertThat(registry.getMeters()).isEmpty();

        clock.add(Duration.ofHours(2));
        gauges.join(new EncodedState(store));
        assertThat(open(IncidentKind.node_outage)).isEqualTo(1);
        assertThat(age().value()).isEqualTo(7200);
    }

    @Test
    void backfillDoesNotMakeAControllerHeard() {
        controllerLine(true);
        assertThat(age()).isNull();

        controllerLine(false);
        clock.addSeconds(90);
        controllerLine(true);
        assertThat(age().value()).isEqualTo(90);
    }

    @Test
    void aControllerThatWasNeverHeardIsSilentFromItsNodesFirstLine() {
        for (int i = 0; i < 3; i++) {
            counts.arrived("hpc", new ToCorrelate.LogProgress(0, false, true), clock.wallTime());
            clock.addSeconds(60);
        }
        assertThat(age().value()).isEqualTo(180);
    }

    @Test
    void aRetiredClusterIsForgottenAfterThirtyDays() {
        controllerLine(false);
        clock.add(Duration.ofDays(29));
        counts.forgetRetired(clock.wallTime());
        assertThat(age()).isNotNull();

        clock.add(Duration.ofDays(2));
        counts.forgetRetired(clock.wallTime());
        assertThat(registry.getMeters()).isEmpty();
    }

    @Test
    void clustersPastTheCapShareOneLabel() {
        for (int i = 0; i < ClusterCounts.MOST_CLUSTERS + 20; i++) {
            publish("c" + i, IncidentKind.storm, Status.open);
        }
        publish("c110", IncidentKind.storm, Status.resolved);

        var storms = registry.get("coroner.incidents.open").tag("kind", "storm");
        assertThat(storms.gauges()).hasSize(ClusterCounts.MOST_CLUSTERS + 1);
        assertThat(storms.tag("cluster", ClusterCounts.OTHERS).gauge().value()).isEqualTo(19);
    }

    private void publish(String cluster, IncidentKind kind, Status status) {
        Incident incident = new Incident();
        incident.setId("one");
        incident.setCluster(cluster);
        incident.setKind(kind);
        incident.setStatus(status);
        counts.published(incident);
    }

    private void controllerLine(boolean backfill) {
        counts.arrived("hpc", new ToCorrelate.LogProgress(clock.wallTime(), !backfill, false), clock.wallTime());
    }

    private double open(IncidentKind kind) {
        return registry.get("coroner.incidents.open")
                .tags("cluster", "hpc", "kind", kind.name())
                .gauge()
                .value();
    }

    private Gauge age() {
        return registry.find("coroner.controller.line.age").gauge();
    }
}

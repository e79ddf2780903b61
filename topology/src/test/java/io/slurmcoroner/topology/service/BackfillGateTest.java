package io.slurmcoroner.topology.service;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each test begins when one turn of backfill has been read, and more waits. */
class BackfillGateTest {
    private static final TopicPartition BACKFILL = new TopicPartition("slurm.logs-backfill", 0);
    private static final TopicPartition LIVE = new TopicPartition("slurm.logs", 0);

    private final MockConsumer<byte[], byte[]> consumer = new MockConsumer<>("earliest");
    private boolean stagesBehind;
    private long now;
    private final BackfillGate gate = new BackfillGate(consumer, BACKFILL.topic(), () -> stagesBehind, () -> now);

    @BeforeEach
    void readOneTurn() {
        consumer.assign(List.of(BACKFILL, LIVE));
        consumer.updateBeginningOffsets(Map.of(BACKFILL, 0L, LIVE, 0L));
        add(BACKFILL, 0, BackfillGate.FIRST_TURN_BYTES);
        assertThat(poll()).containsExactly(BACKFILL);
        add(BACKFILL, 1, 100);
    }

    private void add(TopicPartition partition, long offset, int bytes) {
        consumer.addRecord(new ConsumerRecord<>(partition.topic(), 0, offset, null, new byte[bytes]));
        consumer.updateEndOffsets(Map.of(partition, offset + 1));
    }

    private List<TopicPartition> poll() {
        return List.copyOf(gate.around(() -> consumer.poll(Duration.ZERO)).partitions());
    }

    private void rest() {
        now += BackfillGate.REST.toNanos();
    }

    @Test
    void theNextTurnWaitsUntilTheLastCanHaveShownAsLag() {
        assertThat(poll()).isEmpty();
        rest();
        assertThat(poll()).containsExactly(BACKFILL);
    }

    @Test
    void afterASlowTurnTheNextIsSmaller() {
        now += 4 * BackfillGate.TURN.toNanos();
        add(BACKFILL, 2, BackfillGate.FIRST_TURN_BYTES / 4);
        assertThat(poll()).containsExactly(BACKFILL);
        add(BACKFILL, 3, 100);
        assertThat(poll()).isEmpty();
    }

    @Test
    void afterAQuickTurnTheNextIsLarger() {
        rest();
        add(BACKFILL, 2, BackfillGate.FIRST_TURN_BYTES);
        assertThat(poll()).containsExactly(BACKFILL);
        add(BACKFILL, 3, 100);
        assertThat(poll()).containsExactly(BACKFILL);
    }

    @Test
    void aLiveLineGoesFirst() {
        rest();
        add(LIVE, 0, 100);

        assertThat(poll()).containsExactly(LIVE);
        assertThat(poll()).containsExactly(BACKFILL);
    }

    @Test
    void soDoesWhatTheStagesHaveLeftToDo() {
        rest();
        stagesBehind = true;
        assertThat(poll()).isEmpty();
        stagesBehind = false;
        assertThat(poll()).containsExactly(BACKFILL);
    }

    @Test
    void streamsFindsPausedWhatItPausedAndNothingElse() {
        poll();
        assertThat(consumer.paused()).isEmpty();

        consumer.schedulePollTask(() -> gate.pausedByOthers(List.of(BACKFILL)));
        poll();
        poll();
        assertThat(consumer.paused()).containsExactly(BACKFILL);
    }
}

package io.slurmcoroner.engine.state;

import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.engine.support.CountingStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class LastKeysTest {
    private final CountingStore store = new CountingStore();

    private static Key key(TableName table, String cluster, long number) {
        return table.key().and(cluster).and(number);
    }

    private static List<Key> scan(ByteStore store, Key from, Key to) {
        List<Key> keys = new ArrayList<>();
        store.scan(from.bytes(), to.past().bytes(), false, (key, value) -> keys.add(new Key(key)));
        return keys;
    }

    @Test
    void itAnswersAsItsStoreDoesAlsoAfterARestart() {
        Random random = new Random(1);
        LastKeys known = new LastKeys(store);
        for (int step = 0; step < 3000; step++) {
            TableName table = random.nextBoolean() ? TableName.JOBS : TableName.NODES;
            String cluster = List.of("", "a", "ab").get(random.nextInt(3));
            Key key = key(table, cluster, step / 20 + random.nextInt(10));
            Key to = random.nextBoolean() ? key(table, cluster, key.lastNumber() + 3) : table.key();
            assertThat(known.get(key.bytes())).isEqualTo(store.get(key.bytes()));
            assertThat(scan(known, key, to)).isEqualTo(scan(store, key, to));
            known.put(key.bytes(), random.nextInt(3) == 0 ? null : new byte[] {(byte) step});
            known = random.nextInt(100) == 0 ? new LastKeys(store) : known;
        }
    }

    @Test
    void aNewJobCostsNoRead() {
        LastKeys known = new LastKeys(store);
        for (long job = 1; job <= 100; job++) {
            assertThat(known.get(key(TableName.JOBS, "a", job).bytes())).isNull();
            known.put(key(TableName.JOBS, "a", job).bytes(), new byte[1]);
        }

        assertThat(List.of(store.reads, store.scans)).containsExactly(0, 1);
    }
}

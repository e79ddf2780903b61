package io.slurmcoroner.respond.decide;

import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** Since when something has held for each key: from the first of an unbroken row of decisions that asked. */
final class Stopwatches<K> {
    private Map<K, Instant> running = new HashMap<>();
    private Map<K, Instant> asked = new HashMap<>();

    Instant since(K key, Instant now) {
        return asked.computeIfAbsent(key, unused -> running.getOrDefault(key, now));
    }

    void reset(K key) {
        running.remove(key);
    }

    /** Ends a decision. */
    void stopUnasked() {
        running = asked;
        asked = new HashMap<>();
    }
}

package io.slurmcoroner.input.notes;

import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.input.notes.OperatorNote.Verb;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SilenceTest {
    private static OperatorNote silence(String nodes, long at, long until) {
        return new OperatorNote("hpc", at, "ana", Verb.SILENCE, null, null, null, nodes, until);
    }

    private static OperatorNote end(String nodes, long at) {
        return new OperatorNote("hpc", at, "ben", Verb.END_SILENCE, null, null, null, nodes, null);
    }

    private static Silence window(long from, long until) {
        return new Silence(from, until, "ana", null);
    }

    @Test
    void anEndCutsShortOnlyItsOwnNodes() {
        assertThat(Silence.byNode(List.of(silence("cn[1-2]", 10, 100), end("cn[2-3]", 40))))
                .isEqualTo(Map.of("cn1", List.of(window(10, 100)), "cn2", List.of(window(10, 40))));
    }

    @Test
    void anEndCutsEveryEarlierSilenceButLengthensNoneAndSparesLaterOnes() {
        assertThat(Silence.windows(List.of(
                        silence("cn1", 1, 5),
                        silence("cn1", 10, 100),
                        silence("cn1", 20, 200),
                        end("cn1", 40),
                        silence("cn1", 40, 60))))
                .containsExactly(window(1, 5), window(10, 40), window(20, 40), window(40, 60));
    }

    @Test
    void orderRepeatsAndOtherVerbsChangeNothing() {
        List<OperatorNote> notes = List.of(
                silence("cn[1-3]", 10, 100), silence("cn2", 10, 50), end("cn[2-3]", 70), silence("cn3", 80, 90));
        List<OperatorNote> mixed = new ArrayList<>(notes);
        mixed.addAll(notes);
        mixed.add(new OperatorNote("hpc", 20, "ana", Verb.ACK, null, "x", null, null, null));
        Random chance = new Random(1);
        for (int round = 0; round < 50; round++) {
            Collections.shuffle(mixed, chance);
            assertThat(Silence.byNode(mixed)).hasSize(3).isEqualTo(Silence.byNode(notes));
        }
    }
}

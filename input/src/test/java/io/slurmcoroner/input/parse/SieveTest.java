package io.slurmcoroner.input.parse;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SieveTest {
    @Test
    void everyKeptWordingPassesAtAnyPositionAndHoweverJsonEscapesIt() {
        for (String[] row : Lines.table("wordings.tsv")) {
            String escaped = row[1].replaceAll("[\"/<>&'=+]", "\\\\u003f");
            for (int shift = 0; shift < 4 && !row[2].equals("not needed"); shift++) {
                assertThat(Sieve.mayMatter(" ".repeat(shift) + escaped))
                        .as(row[1])
                        .isTrue();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "[7352.batch] debug:  Handling REQUEST_STATE",
                "[7352.batch] debug:  _handle_terminate for StepId=7352.batch uid=0",
                "debug:  sched: Running job scheduler for default depth.",
                "debug:  Waiting for job 7352's prolog to complete"
            })
    void commonNoiseIsHeldBack(String line) {
        assertThat(Sieve.mayMatter(line)).isFalse();
    }

    @Test
    void onlyTheGivenRangeCounts() {
        byte[] bytes = "..done with job..".getBytes(StandardCharsets.UTF_8);
        assertThat(Sieve.mayMatter(bytes, 2, 15)).isTrue();
        assertThat(Sieve.mayMatter(bytes, 3, 15)).isFalse();
        assertThat(Sieve.mayMatter(bytes, 2, 14)).isFalse();
    }
}

package io.slurmcoroner.input.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PollJsonTest {
    private static final byte[] KEY = PollJson.KEY.getBytes(UTF_8);
    private static final Snapshot POLL = new Snapshot(
            "hpc",
            1_772_705_700_123L,
            "1/1",
            List.of(
                    NodeSnapshot.inService("cn[02-40]", true, 4),
                    new NodeSnapshot(
                            "cn01", true, true, false, false, "a \"b\"\n|[", "root", 1_772_700_000_000L, true, 0)),
            List.of(new Reservation("march", "cn[01-40]", 1_772_800_000_000L, 1_772_900_000_000L, true)),
            true,
            new SlurmConfig(30, null, 600),
            List.of(new UserName(4_294_967_294L, "nobody")));

    @Test
    void aPollIsReadAsItWasWritten() {
        byte[] value = PollJson.write(POLL);

        assertThat(PollJson.isPoll(KEY, value)).isTrue();
        assertThat(PollJson.read(value, "default")).isEqualTo(POLL);
    }

    @Test
    void aShippedLineThatHoldsAPollIsNone() {
        byte[] value = PollJson.write(POLL);

        assertThat(PollJson.isPoll("cn01".getBytes(UTF_8), value)).isFalse();
        assertThat(PollJson.isPoll(null, value)).isFalse();
        assertThat(PollJson.isPoll(KEY, ("{\"message\":" + new String(value, UTF_8) + "}").getBytes(UTF_8)))
                .isFalse();
        assertThat(PollJson.isPoll(KEY, null)).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            poll/1       | poll/2             | its format is not poll/1
            "drain":true | "drain":"yes"      | drain must be true or false
            "gpus":4     | "gpus":-4          | gpus must be a whole number
            cn[02-40]    | cn[02-40           | a bracket is not closed
            cn[02-40]    | cn[1-100000]       | its nodes hold over 100000 names
            "at":"2026   | "at":"yesterday    | at must be a time
            "nobody"}]}  | "nobody"}          | not one whole JSON object
            """)
    void aDamagedPollIsRefusedWithTheCause(String good, String bad, String cause) {
        byte[] value =
                new String(PollJson.write(POLL), UTF_8).replace(good, bad).getBytes(UTF_8);

        assertThat(PollJson.isPoll(KEY, value)).isTrue();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> PollJson.read(value, "default"))
                .withMessageContaining(cause);
    }
}

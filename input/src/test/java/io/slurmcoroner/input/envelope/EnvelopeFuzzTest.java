package io.slurmcoroner.input.envelope;

import com.code_intelligence.jazzer.junit.FuzzTest;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.provider.MethodSource;

/** To fuzz: {@code JAZZER_FUZZ=1 ./mvnw -Dquick -pl engine -am test '-Dtest=EnvelopeFuzzTest#any*'}. */
class EnvelopeFuzzTest {
    static List<byte[]> seeds() {
        return DecoderPromises.seeds();
    }

    /** Runs the seeds, and with JAZZER_FUZZ=1 fuzzes from them. */
    @MethodSource("seeds")
    @FuzzTest(maxDuration = "10m")
    void anyBytesKeepTheDecodersPromises(byte[] value) {
        DecoderPromises.check(value);
    }

    @Test
    void everyTruncationAndManyMutationsKeepThemToo() {
        Random random = new Random(3);
        byte[] marks = "{}[]\",:\\u0\n\0".getBytes(StandardCharsets.UTF_8);
        for (byte[] seed : seeds()) {
            for (int at = 0; at < seed.length; at++) {
                DecoderPromises.check(Arrays.copyOf(seed, at));
                byte[] mutated = seed.clone();
                mutated[at] = random.nextBoolean() ? marks[random.nextInt(marks.length)] : (byte) random.nextInt();
                DecoderPromises.check(mutated);
            }
        }
    }
}

package io.slurmcoroner.input.summary;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class LoggedPeriodTest {
    private static final long HOUR = 3_600_000;

    private static LoggedPeriod of(List<Long> hours) {
        LoggedPeriod period = LoggedPeriod.NONE;
        for (long hour : hours) {
            period = period.with(hour * HOUR, hour * HOUR);
        }
        return period;
    }

    @Test
    void theSilencesOfOverADayAreTheSameInAnyOrderAndHoweverTheLinesAreSplit() {
        List<Long> hours = new ArrayList<>(List.of(0L, 24L, 49L, 60L, 80L, 800L, 801L));
        Random random = new Random(1);
        for (int round = 0; round < 200; round++) {
            Collections.shuffle(hours, random);
            int cut = random.nextInt(hours.size());

            assertThat(of(hours.subList(0, cut)).with(of(hours.subList(cut, hours.size()))))
                    .isEqualTo(new LoggedPeriod(
                            7,
                            0,
                            801 * HOUR,
                            List.of(
                                    new LoggedPeriod.Stretch(24 * HOUR, 49 * HOUR),
                                    new LoggedPeriod.Stretch(80 * HOUR, 800 * HOUR))));
        }
    }
}

package io.slurmcoroner.views.review;

import static io.slurmcoroner.views.support.Examples.KILLED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.KillRecord;
import io.slurmcoroner.schemas.KillSequence;
import io.slurmcoroner.views.model.ReadModel;
import io.slurmcoroner.views.model.TimeRange;
import io.slurmcoroner.views.support.Examples;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TimeToDieTest {
    private static final Incident HANG = Examples.hang("cn01", 4101, KILLED);

    /** One clean kill for each of the seconds, and twenty more that took a second. */
    private static List<KillRecord> kills(int... seconds) {
        return IntStream.range(0, 20 + seconds.length)
                .mapToObj(i -> Examples.cleanKill(i, Duration.ofSeconds(i < seconds.length ? seconds[i] : 1)))
                .toList();
    }

    private static TimeToDie of(List<Incident> hangs, List<KillRecord> kills) {
        ReadModel model = Examples.fromLogs(KILLED, Examples.hours(1), hangs, kills);
        return Review.of(model, TimeRange.ALWAYS).timeToDie().get(0);
    }

    private static Incident gaveUp(Instant firstKillLine, Instant verdict) {
        Incident hang = Examples.hang("cn01", 4101, KILLED);
        hang.setSteps(List.of(new KillSequence("0", "cn01", firstKillLine, null, null, verdict, verdict)));
        return hang;
    }

    @Test
    void stepsThatEndLateBesideOnesThatAreGivenUpSpeakForALongerTimeout() {
        assertThat(of(List.of(HANG), kills(75)).reading())
                .startsWith("Raise UnkillableStepTimeout")
                .contains("1 other step");
    }

    @Test
    void stepsThatEndAtOnceOrNeverSpeakForKeepingIt() {
        assertThat(of(List.of(HANG), kills(31)).reading())
                .startsWith("Keep")
                .contains("all 21 others ended within 31 s");
        assertThat(of(List.of(), kills(75)).verdict()).isEqualTo(TimeToDie.Verdict.KEEP);
    }

    @Test
    void withNoCleanKillsItCannotTellAndSaysWhichLogsItNeeds() {
        assertThat(of(List.of(HANG), List.of()).reading())
                .startsWith("Cannot tell")
                .contains("slurmd logs");
    }

    @Test
    void aWaitThatTheAssumedTimeoutsDoNotExplainIsSaidNotToFit() {
        TimeToDie times = of(List.of(gaveUp(KILLED, KILLED.plusSeconds(240))), kills(75));

        assertThat(times.timeouts()).contains("60 s (assumed)");
        assertThat(times.reading())
                .startsWith("Cannot tell")
                .contains("assumed, and Slurm's wait of 240 s does not fit them");
    }

    @Test
    void aHangOfNinetySecondsIsInItsBinWithNoKillLineOfItsOwnOrWithItsVerdictCutToTheSecond() {
        Instant verdict = KILLED.plusMillis(89_200);

        for (Incident hang : List.of(gaveUp(verdict, verdict), gaveUp(KILLED, verdict))) {
            KillRecord itsKill = Examples.cleanKill(4101, Duration.ZERO);
            itsKill.setSequences(hang.getSteps());
            assertThat(of(List.of(hang), List.of(itsKill)).bins())
                    .filteredOn(bin -> bin.ended() + bin.gaveUp() > 0)
                    .extracting(TimeToDie.Bin::range, TimeToDie.Bin::ended, TimeToDie.Bin::gaveUp)
                    .containsExactly(tuple("90 s or more", 0L, 1L));
        }
    }

    @Test
    void oneStepInAllIsTooFewToTell() {
        assertThat(of(List.of(), List.of(Examples.cleanKill(1, Duration.ofSeconds(1))))
                        .reading())
                .startsWith("Cannot tell")
                .contains("too few to tell");
    }

    @Test
    void stepsThatOutlastTheTimeoutsWithNoVerdictAreNamed() {
        Incident neverEnded = gaveUp(KILLED, null);
        neverEnded.setKind(IncidentKind.stuck_completing);
        neverEnded.setLastEvidenceAt(KILLED.plusSeconds(400));

        assertThat(of(List.of(neverEnded), kills(300)).reading())
                .startsWith("Cannot tell")
                .contains("2 steps outlasted both timeouts with no verdict: 0.batch on cn01, 4101.0 on cn01.");
    }
}

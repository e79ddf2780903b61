package io.slurmcoroner.engine.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.engine.support.Polled;
import io.slurmcoroner.engine.support.SnapshotSoup;
import io.slurmcoroner.engine.support.Soup;
import io.slurmcoroner.engine.support.Story;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.LostCause;
import io.slurmcoroner.schemas.LostTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;

class LostTimeTest {
    private static List<LostTime> lost(Story story) {
        return story.incidents().stream()
                .flatMap(incident -> incident.getLost().stream())
                .sorted(Comparator.comparing(LostTime::getFrom))
                .toList();
    }

    @Test
    void aHangCostsItsTimeInCompletingAndThenItsOutage() {
        assertThat(lost(new Story().hang("a1", 0, 7, 1001).state(500, "a1", "IDLE")))
                .containsExactly(
                        new LostTime(LostCause.completing, Story.at(0), Story.at(90)),
                        new LostTime(LostCause.outage, Story.at(90), Story.at(500)));
    }

    @Test
    void completingRunsFromTheKillAndNotFromTheFirstResend() {
        Story story = new Story()
                .start(-600, 7, "a1")
                .request(0, 7, 1001)
                .resend(364, 7, "a1")
                .controller(380, "cleanup_completing: JobId=7 completion process took 380 seconds");

        assertThat(lost(story)).containsExactly(new LostTime(LostCause.completing, Story.at(0), Story.at(380)));
    }

    @Test
    void theControllersOwnFigureDatesAKillThatNoLineShows() {
        Story story = new Story()
                .resend(364, 7, "a1")
                .controller(380, "cleanup_completing: JobId=7 completion process took 380 seconds");

        assertThat(lost(story)).containsExactly(new LostTime(LostCause.completing, Story.at(0), Story.at(380)));
    }

    @Test
    void anOutageInsideAMaintenanceLeavesNoUnplannedRest() {
        Story story = new Story()
                .controller(0, Polled.reservationLine("Created", "maint", "a1", 0, 3600))
                .drain(100.25, "a1", "NHC: disk")
                .state(500.75, "a1", "IDLE");

        assertThat(lost(story))
                .containsExactly(new LostTime(LostCause.maintenance, Story.at(100.25), Story.at(500.75)));
        assertThat(story.incident().getCountsAgainstNode()).isFalse();
    }

    @Property(tries = 60, seed = "3", shrinking = ShrinkingMode.OFF)
    void noMomentOfANodeIsBookedTwice(@ForAll long seed) {
        Random chance = new Random(seed);
        Map<List<String>, List<LostTime>> byNode = new HashMap<>();
        for (Incident incident : SnapshotSoup.addTo(Soup.of(chance), chance).incidents()) {
            byNode.computeIfAbsent(incident.getNodes(), node -> new ArrayList<>())
                    .addAll(incident.getLost());
        }
        for (List<LostTime> lost : byNode.values()) {
            lost.sort(Comparator.comparing(LostTime::getFrom));
            for (int i = 1; i < lost.size(); i++) {
                assertThat(lost.get(i - 1).getUntil())
                        .isBeforeOrEqualTo(lost.get(i).getFrom());
            }
        }
    }
}

package io.slurmcoroner.views.model;

import static io.slurmcoroner.views.support.Examples.KILLED;
import static io.slurmcoroner.views.support.Examples.hours;
import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.engine.feed.FeedState;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.views.support.Examples;
import io.slurmcoroner.views.text.Times;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What the views say when something between Slurm and the topics has gone quiet. */
class TopicSourceTest {
    private static final Instant NOW = Examples.hours(10);
    private static final Instant LONG_AGO = Examples.hours(1);
    private static final Map<String, Instant> JUST_NOW = Map.of("lab", NOW.minusSeconds(5));

    private static Coverage coverage(FeedState feed, Incident incident) {
        TopicSource source = new TopicSource(
                "slurm",
                Clock.fixed(NOW, ZoneOffset.UTC),
                () -> feed,
                List::of,
                () -> 0,
                Duration.ofMinutes(15),
                Set.of());
        return new ReadModel(source, Times.UTC)
                .with(List.of(incident), List.of())
                .coverage();
    }

    private static List<String> gaps(FeedState feed) {
        return coverage(feed, Examples.hang("cn01", 4101, KILLED)).gaps().stream()
                .map(gap -> (gap.serious() ? "! " : "") + gap.text())
                .toList();
    }

    private static FeedState running(Instant watchedSince, Map<String, Instant> lines, Map<String, Instant> polls) {
        return new FeedState.KafkaThere(
                "g", FeedState.ServiceState.RUNNING, 0, new FeedState.Arrivals(watchedSince, lines, polls));
    }

    @Test
    void withAllAliveThereIsNothingToSay() {
        assertThat(gaps(running(KILLED, JUST_NOW, JUST_NOW))).isEmpty();
    }

    @Test
    void logsThatStopAreSeriousUnlessPollsStillCome() {
        assertThat(gaps(running(KILLED, Map.of("lab", LONG_AGO), Map.of())).get(0))
                .startsWith("! No log line has come from cluster lab since 2026-03-05 11:15:02 UTC");
        assertThat(gaps(running(KILLED, Map.of(), JUST_NOW)))
                .singleElement()
                .asString()
                .startsWith("No log line has come from cluster lab in the last 15 min");
    }

    @Test
    void pollsThatStopAreSeriousButASiteNeedNotPoll() {
        assertThat(gaps(running(KILLED, JUST_NOW, Map.of("lab", LONG_AGO))))
                .singleElement()
                .asString()
                .startsWith("! No poll has come from cluster lab since");
        assertThat(gaps(running(KILLED, JUST_NOW, Map.of())))
                .singleElement()
                .asString()
                .startsWith("No poll has come");
    }

    @Test
    void aReaderThatMayNotLookOrHasNotLookedLongEnoughSaysThatItCannotTell() {
        assertThat(gaps(new FeedState.KafkaThere("g", FeedState.ServiceState.HIDDEN, 0, null)))
                .hasSize(2)
                .allMatch(gap -> gap.contains("Cannot tell whether"))
                .anyMatch(gap -> gap.startsWith("! "));
        assertThat(gaps(running(NOW.minusSeconds(60), Map.of(), Map.of())))
                .singleElement()
                .asString()
                .startsWith("Cannot tell whether the logs of cluster lab");
    }

    @Test
    void aLiveClustersTimeRunsToNowAndABackfilledOnesStopsAtItsEvidence() {
        Incident drain = Examples.drain("cn01", "fan", KILLED, null);
        assertThat(coverage(new FeedState.Unchecked(), drain).end("lab")).isEqualTo(NOW);

        drain.setHistorical(true);

        assertThat(coverage(new FeedState.Unchecked(), drain).end("lab")).isEqualTo(KILLED);
        assertThat(coverage(running(KILLED, JUST_NOW, JUST_NOW), drain).end("lab"))
                .isEqualTo(NOW);
    }

    @Test
    void aServiceThatIsBehindIsNoAllClear() {
        FeedState.Arrivals arrivals = new FeedState.Arrivals(KILLED, JUST_NOW, JUST_NOW);

        assertThat(gaps(new FeedState.KafkaThere("g", FeedState.ServiceState.RUNNING, 200_000, arrivals)))
                .singleElement()
                .asString()
                .startsWith("! The service is 200,000 records behind");
    }

    @Test
    void theTimeBetweenABackfillAndTheFirstLiveLineIsNotCovered() {
        Incident old = Examples.drain("cn01", "fan", hours(-2000), hours(-1999));
        old.setHistorical(true);
        Coverage coverage = coverage(running(KILLED, JUST_NOW, JUST_NOW), old);

        assertThat(coverage.covers(new TimeRange(hours(-1000), hours(-300)))).isEqualTo(Coverage.Covered.NONE);
        assertThat(coverage.covers(new TimeRange(hours(1), null))).isEqualTo(Coverage.Covered.ALL);
    }
}

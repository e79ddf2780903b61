package io.slurmcoroner.views.web;

import static io.slurmcoroner.views.support.Examples.KILLED;
import static io.slurmcoroner.views.support.Examples.hours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.slurmcoroner.input.snapshot.NodeSnapshot;
import io.slurmcoroner.input.snapshot.SlurmConfig;
import io.slurmcoroner.input.snapshot.Snapshot;
import io.slurmcoroner.schemas.Current;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.KillRecord;
import io.slurmcoroner.schemas.Note;
import io.slurmcoroner.schemas.NoteKind;
import io.slurmcoroner.schemas.OutageState;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.schemas.ResumeCode;
import io.slurmcoroner.views.live.LiveOptions;
import io.slurmcoroner.views.live.LiveServer;
import io.slurmcoroner.views.model.ReadModel;
import io.slurmcoroner.views.model.RecordFilter;
import io.slurmcoroner.views.model.TimeRange;
import io.slurmcoroner.views.review.Review;
import io.slurmcoroner.views.status.ClusterStatus;
import io.slurmcoroner.views.support.Browser;
import io.slurmcoroner.views.support.Examples;
import io.slurmcoroner.views.terminal.ReviewText;
import io.slurmcoroner.views.text.Times;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The live view in a real browser, as people use it: with changes arriving, on paper and on a phone. */
@Tag("server")
class PagesInUseTest {
    private static final String LONG_NAME = "gpu-queue-dy-p4d24xlarge-12";

    private static Browser browser;

    private final ReadModel model = Examples.fromLogs(hours(-500), hours(10), List.of(), List.of());
    private final LiveServer server = Examples.serve(model, LiveOptions.PATIENCE);

    @BeforeAll
    static void startBrowser() {
        browser = Browser.shared();
    }

    @AfterEach
    void stop() {
        browser.leave();
        server.close();
    }

    private void open(String view, int width, String heading) {
        browser.open(server.url() + "#/" + view, width, "dark");
        browser.awaitText("h1", heading);
    }

    private void hangs(int count) {
        IntStream.rangeClosed(1, count).forEach(i -> model.incidents().put(Examples.hang("cn" + i, i, KILLED)));
    }

    private static double measure(String selector, String side) {
        return browser.evaluate("document.querySelector('" + selector + "').getBoundingClientRect()." + side)
                .asDouble();
    }

    @Test
    void everySectionOfTheTextIsOnTheReviewsPage() {
        KillRecord slow = Examples.cleanKill(7, Duration.ofSeconds(3));
        slow.setCompletingSeconds(100L);
        model.with(List.of(Examples.gpuFault("gpu1", hours(-300), hours(-299), 7)), List.of(slow));

        open("review", 1280, "node-hours");

        ClusterStatus status = ClusterStatus.of(model, RecordFilter.NONE);
        String text = Examples.printed(
                layout -> new ReviewText(layout, Times.UTC).print(Review.of(model, TimeRange.ALWAYS), status));
        // A section's title follows a blank line, and is not indented. What is out has a tab of its own.
        List<String> titles = Pattern.compile("\n\n(\\S.*)")
                .matcher(text)
                .results()
                .map(title -> title.group(1))
                .takeWhile(title -> !title.equals(status.headline()))
                .toList();

        assertThat(titles).contains("Slow clean-ups", "Hours lost by part", "Repair list");
        assertThat(browser.texts("h2")).containsAll(titles);
    }

    @Test
    void aDateFindsAWordOnWhatSearchTakesAndTheListHasAPeriodOfItsOwn() {
        model.incidents().put(Examples.drain("cn01", "fan", hours(-72), hours(-70)));
        model.incidents().put(Examples.drain("cn02", "disk", KILLED, hours(1)));
        open("incidents?q=2026-03-05", 1280, "0 of 2");
        assertThat(browser.texts(".empty").get(0)).contains("For a date, use Since and Until");

        open("incidents", 1280, "2 incidents");
        browser.type("[name=from]", "03052026");

        browser.awaitText(".chip", "from 2026-03-05 00:00:00");
        assertThat(browser.texts(".row .sentence")).containsExactly("cn02 drained: disk");
    }

    @Test
    void theRowUnderTheMouseStaysWhenOneAboveItResolvesAndBackReturnsTheFocus() {
        hangs(3);
        String row = "[data-key=\"lab cn3\"]";
        open("out", 1280, "3 nodes");
        browser.hover(row);
        browser.evaluate("void document.querySelector('" + row + " a').focus()");
        double before = measure(row, "top");

        model.incidents().put(Examples.returned(Examples.hang("cn1", 1, KILLED), hours(1)));
        browser.awaitText("h1", "2 nodes");
        assertThat(measure(row, "top")).isCloseTo(before, within(1.0));
        assertThat(browser.texts("a:focus")).containsExactly("cn3");

        browser.type(row + " a.node", Browser.ENTER);
        browser.awaitText("h1", "cn3 is");
        browser.back();
        browser.awaitText("a:focus", "cn3");
    }

    @Test
    void anAckStillShowsAfterANoteAndARefusalIsNotGreen() {
        Incident hang = Examples.hang("cn01", 1, KILLED);
        hang.setResume(Examples.refusal(ResumeCode.operator));
        hang.setNotes(List.of(
                new Note(hours(1), "alice", NoteKind.ack, "on my way"),
                new Note(hours(2), "bob", NoteKind.note, "do not resume")));
        model.incidents().put(hang);
        open("out", 1280, "1 node");

        assertThat(browser.texts(".line .said").get(0))
                .contains("acknowledged by alice", "noted by bob", "do not resume");
        assertThat(colour(".line .said")).isEqualTo(colour("h1"));
        browser.visit("#/incidents");
        assertThat(browser.texts(".tags").get(0)).contains("acknowledged", "has a note");
        browser.visit("#/node/cn01");
        assertThat(browser.texts(".verdict")).containsExactly("Do not resume it.");
        assertThat(List.of(colour(".verdict"), colour(".said"))).containsOnly(colour("h1"));
    }

    private static String colour(String selector) {
        return browser.evaluate("getComputedStyle(document.querySelector('" + selector + "')).color")
                .asText();
    }

    @Test
    void aCountOfRepeatsInACutTimelineSaysThatThereMayBeMore() {
        Incident hang = Examples.hang("cn01", 1, KILLED);
        hang.setTruncated(List.of("timeline"));
        model.incidents().put(hang);
        open("incident/" + hang.getId(), 1280, "drained");

        assertThat(browser.texts(".evidence").get(0)).contains("at least 15 times", "Too long to keep whole: timeline");
    }

    @Test
    void aNodesPageSaysHowFarBackItCanSeeAndDrawsEachPartsFaultsAndReturns() {
        model.with(
                List.of(
                        Examples.gpuFault("gpu1", KILLED, hours(1)),
                        Examples.fault("gpu1", ReasonClass.not_responding, hours(3), null),
                        Examples.hang("gpu10", 1, KILLED)),
                List.of());
        open("node/gpu1", 1280, "gpu1");

        assertThat(browser.texts(".about").get(0)).contains("since 2026-02-12 14:15:02 UTC; nothing earlier is known");
        assertThat(browser.evaluate("chart.nodes.map((row) => row.node)"))
                .extracting(JsonNode::asText)
                .containsExactly("GPU", "not responding");
        assertThat(browser.texts(".legend span")).containsExactly("out for a fault", "back in service");
        assertThat(browser.texts(".vendor code").get(0)).contains("serial 1324");
    }

    @Test
    void theTimeOfAChangedReasonAndTheLengthOfTheOutageAreBothLabelled() {
        Incident drain = Examples.drain("cn01", "investigating", KILLED, null);
        drain.setCurrent(new Current(OutageState.down, "RMA 1234", null, hours(6), hours(6), ReasonClass.other));
        model.incidents().put(drain);
        open("out", 1280, "1 node");

        assertThat(browser.texts(".since > *")).containsExactly("reason set 2026-03-05 16:15", "out 10 h");
    }

    @Test
    void oneStepIsTooFewToJudgeTheTimeoutByAndAStepThatOutlastsItIsNamed() {
        model.kills().put(Examples.cleanKill(7, Duration.ofSeconds(3)));
        open("review", 1280, "node-hours");
        assertThat(browser.texts(".time-to-die").get(0))
                .contains("too few to tell")
                .doesNotContain("Keep");

        model.kills().put(Examples.cleanKill(8, Duration.ofSeconds(400)));
        browser.visit("#/review");
        assertThat(browser.texts(".time-to-die").get(0))
                .contains("no verdict: 8.batch on cn01")
                .doesNotContain("Keep");
    }

    @Test
    void whenTheServerIsGoneTheLastListStaysMarkedAsOldAndWithNothingToCopy() {
        hangs(2);
        open("out", 1280, "2 nodes");
        assertThat(browser.texts("[data-action=copy]")).hasSize(1);

        server.close();
        browser.click("a.node");
        browser.awaitText("h1", "cannot be shown");
        browser.back();

        browser.awaitText("#alarms", "This is old");
        assertThat(browser.texts("a.node")).containsExactly("cn1", "cn2");
        assertThat(browser.texts("[data-action=copy]")).isEmpty();
    }

    @Test
    void paperGetsEveryRowOnWhite() {
        hangs(36);
        open("incidents", 1280, "36 incidents");
        assertThat(browser.texts(".row")).hasSize(25);

        browser.print();

        assertThat(browser.texts(".row")).hasSize(36);
        assertThat(browser.evaluate("getComputedStyle(document.body).backgroundColor")
                        .asText())
                .isEqualTo("rgb(255, 255, 255)");
        JsonNode stretch = browser.evaluate(
                "chart.canvas.clientWidth / chart.canvas.clientHeight / (chart.canvas.width / chart.canvas.height)");
        assertThat(stretch.asDouble()).isCloseTo(1, within(0.02));
    }

    @Test
    void onASmallPhoneALongNameLeavesRoomForItsTimeAndTheFirstCommandIsNearTheTop() {
        model.incidents().put(Examples.hang(LONG_NAME, 1, KILLED));
        model.incidents().put(Examples.returned(Examples.hang(LONG_NAME, 2, hours(-200)), hours(-100)));
        model.incidents().put(Examples.gpuFault(LONG_NAME, hours(-90), hours(-80), 7));

        open("out", 320, "1 node");
        assertThat(measure(".since", "height")).isLessThan(40);
        open("incident/hang-" + LONG_NAME + "-1", 320, "drained");
        assertThat(measure(".paste", "top")).isLessThan(600);
        for (String view : List.of("review", "review?since=2026-03-01T00:00:00Z")) {
            open(view, 320, "node-hours");
            assertThat(browser.evaluate("document.documentElement.scrollWidth").asInt())
                    .isLessThanOrEqualTo(320);
        }
    }

    @Test
    void theReviewsFieldsAreLabelledAndItsLastDaysAreThoseOfTheLogs() {
        open("review", 1280, "node-hours");

        assertThat(browser.texts(".periods label")).containsExactly("Since", "Until");
        assertThat(browser.evaluate("document.querySelectorAll('.periods a')[1].hash")
                        .asText())
                .isEqualTo("#/review?since=2026-02-26+20%3A15");
    }

    @Test
    void aFleetOfTenThousandShowsEachChangeInItsPlaceAndCostsAnElementOnlyForWhatIsWrong() {
        Snapshot all = new Snapshot(
                "lab",
                0,
                null,
                List.of(NodeSnapshot.inService("cn[1-10000]", false, null)),
                List.of(),
                false,
                SlurmConfig.UNKNOWN,
                List.of());
        ReadModel fleet = new ReadModel(model.source().withFleetsIn(List.of(all)), Times.UTC);
        fleet.incidents().put(Examples.hang("cn202", 1, KILLED));
        try (LiveServer live = Examples.serve(fleet, LiveOptions.PATIENCE)) {
            browser.open(live.url(), 1280, "light");
            browser.awaitText(".fleet", "10,000 nodes, from cn1 to cn10000, 200 to a row");

            fleet.incidents().put(Examples.broken("cn10000", KILLED));
            browser.awaitText(".broken .paste", "NodeName=cn10000");

            assertThat(
                            browser.evaluate(
                                    "[...document.querySelectorAll('.cells a')].map((a) => `${a.className} ${a.style.gridRowStart} ${a.style.gridColumnStart}`)"))
                    .extracting(JsonNode::asText)
                    .containsExactly("mark-fault 2 2", "mark-broken 50 200");
            assertThat(browser.texts(".first-names span")).startsWith("cn1", "cn1001");
            assertThat(browser.texts(".fleet .legend span"))
                    .containsExactly("1 broken, in service", "1 out for a fault", "9,998 not known to be out");

            fleet.incidents().put(Examples.returned(Examples.hang("cn202", 1, KILLED), hours(1)));
            fleet.incidents().put(Examples.drain("cn7", "<img src=x.png>", KILLED, null));
            browser.awaitText(".line", "cn7");
            assertThat(browser.evaluate("[...document.querySelectorAll('.cells a')].map((a) => a.title)"))
                    .extracting(JsonNode::asText)
                    .containsExactly("cn7: <img src=x.png>", "cn10000: broken and still in service");
            assertThat(browser.texts("img")).isEmpty();
            assertThat(browser.evaluate("document.querySelectorAll('*').length").asInt())
                    .isLessThan(250);
        }
    }

    @Test
    void eachFigureOfTheReviewLeadsToItsIncidentsInItsPeriod() {
        model.with(
                List.of(
                        Examples.gpuFault("gpu1", KILLED, hours(1), 7),
                        Examples.gpuFault("gpu2", hours(-300), hours(-299), 8),
                        Examples.fault("gpu3", ReasonClass.not_responding, KILLED, hours(1))),
                List.of());
        open("out", 1280, "node");
        for (String link : List.of(
                ".parts td a",
                ".lost-time td a",
                ".totals div:last-child a",
                ".changes td a",
                ".changes table + table td a",
                ".time-to-return tr:nth-child(2) a",
                ".costliest td a")) {
            browser.visit("#/review?since=2026-03-01T00:00:00Z");
            browser.click(link);

            browser.awaitText("h1", "1 of 3");
            assertThat(browser.texts(".row .sentence").get(0)).as(link).startsWith("gpu1 ");
        }
    }
}

package io.slurmcoroner.views.web;

import static io.slurmcoroner.views.support.Examples.KILLED;
import static io.slurmcoroner.views.support.Examples.hours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.slurmcoroner.engine.why.AskedJob;
import io.slurmcoroner.engine.why.JobAnswer;
import io.slurmcoroner.engine.why.JobHistory;
import io.slurmcoroner.input.summary.InputSummary;
import io.slurmcoroner.input.summary.LoggedPeriod;
import io.slurmcoroner.input.summary.UnreadFile;
import io.slurmcoroner.schemas.Current;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.KillRecord;
import io.slurmcoroner.schemas.OutageState;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.views.live.LiveOptions;
import io.slurmcoroner.views.live.LiveServer;
import io.slurmcoroner.views.model.JobLookup;
import io.slurmcoroner.views.model.ReadModel;
import io.slurmcoroner.views.model.TimeRange;
import io.slurmcoroner.views.support.Browser;
import io.slurmcoroner.views.support.Examples;
import io.slurmcoroner.views.text.Times;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The saved page in a real browser. Every test ends by checking that it logged nothing and fetched nothing. */
@Tag("server")
class WebViewTest {
    private static final int DESKTOP = 1280;
    private static final int PHONE = 360;
    private static final String ROWS = ".row .sentence";

    @TempDir
    static Path folder;

    private static Browser browser;
    private String page;

    @BeforeAll
    static void startBrowser() {
        browser = Browser.shared();
    }

    @AfterEach
    void theConsoleIsEmptyAndOnlyThePageWasLoaded() {
        assertThat(browser.console()).isEmpty();
        assertThat(browser.requests()).containsOnly(page);
    }

    private void save(ReadModel model, TimeRange period) throws IOException {
        Path file = Files.createTempFile(folder, "report", ".html");
        try (PrintWriter out = new PrintWriter(Files.newBufferedWriter(file))) {
            SavedView.write(model, period, KILLED, out);
        }
        page = file.toUri().toString();
    }

    private void open(ReadModel model, String view) throws IOException {
        save(model, TimeRange.ALWAYS);
        browser.open(page + view, DESKTOP, "light");
        browser.awaitTexts("h1", headings -> assertThat(headings).hasSize(1));
    }

    private void open(List<Incident> incidents, String view) throws IOException {
        open(Examples.fromLogs(incidents), view);
    }

    private static void awaitNodesListed(String... nodes) {
        browser.awaitTexts(
                ROWS,
                rows -> assertThat(rows)
                        .extracting(row -> row.split(" ", -1)[0])
                        .containsExactly(nodes));
    }

    private static String address() {
        return browser.evaluate("location.hash").asText();
    }

    private static List<Incident> threeIncidents() {
        return List.of(
                Examples.returned(Examples.hang("cn01", 4101, KILLED), hours(10)),
                Examples.hang("cn02", 4102, hours(9)),
                Examples.drain("gpu7", "fan swap", KILLED, hours(1)));
    }

    private static List<Incident> many(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> Examples.hang("cn" + i % 900, 100_000 + i, KILLED.minusSeconds(600L * i)))
                .toList();
    }

    @Test
    void onlyNodesAgainstWhichNothingIsKnownCanBeCopiedAndEachHasItsPresentReason() throws IOException {
        Incident held = Examples.held(Examples.drain("gpu001", "investigating", KILLED, null), "administrator");
        held.setCurrent(
                new Current(OutageState.down, "RMA 1234 DO NOT RESUME", null, hours(6), hours(6), ReasonClass.other));
        List<Incident> all = new ArrayList<>(Examples.storm(3));
        all.addAll(List.of(held, Examples.hang("cn01", 1, KILLED), Examples.hang("cn02", 2, KILLED)));

        open(all, "");

        assertThat(browser.texts(".paste code")).containsExactly("cn[01-02]");
        assertThat(browser.texts(".group.storm .group-head").get(0)).contains("Do not resume", "n[1-3]");
        assertThat(browser.texts(".held .group").get(0))
                .containsSubsequence("Do not resume", "DOWN", "RMA 1234 DO NOT RESUME", "2026-03-05 16:15");
    }

    @Test
    void inputThatCouldShowNothingNeverLooksLikeAHealthyCluster() throws IOException {
        LoggedPeriod logged = new LoggedPeriod(5, KILLED.toEpochMilli(), hours(1).toEpochMilli());
        UnreadFile unread = UnreadFile.skipped("ctl.log", "it cannot be read");

        open(Examples.from(new InputSummary(1, 3, LoggedPeriod.NONE, LoggedPeriod.NONE, List.of(unread))), "");
        assertThat(browser.texts(".title").get(0))
                .contains("Cannot tell", "Read 3 lines in 1 file", "ctl.log: skipped");
        assertThat(browser.texts("#alarms").get(0)).contains("No line is a known line");

        open(Examples.from(new InputSummary(1, 5, LoggedPeriod.NONE, logged, List.of())), "#/review");
        assertThat(browser.texts("#alarms").get(0)).contains("no controller log");
        assertThat(browser.texts("h1").get(0)).contains("not covered");

        save(Examples.fromLogs(threeIncidents()), new TimeRange(hours(20), null));
        browser.open(page, DESKTOP, "light");
        browser.awaitText("h1", "Cannot tell what this period cost");
        assertThat(browser.texts("footer").get(0)).contains("2026-03-05 10:15 to 20:15 UTC");
    }

    @Test
    void filterZoomAndIncidentEachHaveAnAddressThatSurvivesAReloadAndBackGoesOneStep() throws IOException {
        open(threeIncidents(), "#/incidents");

        browser.type("[name=q]", "sigkill");
        awaitNodesListed("cn02", "cn01");
        browser.drag("canvas", -200, 200, 0);
        awaitNodesListed("cn01");
        browser.drag("canvas", 0, 0, -8);
        browser.awaitText(".log", "JOB 4101 STEPD TERMINATED");
        assertThat(address()).isEqualTo("#/incident/hang-cn01-4101");

        browser.back();
        browser.reload();
        awaitNodesListed("cn01");
        assertThat(browser.texts(".chip")).hasSize(2);
        browser.back();
        awaitNodesListed("cn02", "cn01");
        assertThat(browser.evaluate("document.querySelector('[name=q]').value").asText())
                .isEqualTo("sigkill");
        browser.back();
        awaitNodesListed("cn02", "cn01", "gpu7");

        browser.click("[name=status] option[value=open]");
        awaitNodesListed("cn02");
        assertThat(address()).isEqualTo("#/incidents?status=open");
    }

    @Test
    void aSearchFindsTheMemberOfAStormAndTheStormShowsAllItsMembers() throws IOException {
        open(Examples.storm(30), "#/incidents?q=7012");
        awaitNodesListed("n12");

        browser.click(".row");
        browser.awaitText(".links", "Its storm");
        browser.click(".links > a[href*=storm]");
        browser.awaitText(".links", "Show its members");
        browser.click(".links > a");

        browser.awaitText("h1", "30 of 31 incidents");
    }

    @Test
    void theSavedPageAndTheLiveViewFindWholeNamesIdsHostListsAndLabelsAlike() throws IOException {
        Incident listsOthers = Examples.drain("b013", "launch of 12001 beside cn1: failure", hours(1), hours(2));
        List<Incident> all = new ArrayList<>(List.of(
                Examples.hang("cn1", 1200, hours(5)),
                Examples.hang("cn10", 12001, hours(4)),
                Examples.fault("b010", ReasonClass.launch_failure, hours(3), hours(4)),
                Examples.drain("b012", "fan", hours(2), hours(3)),
                listsOthers));
        all.addAll(Examples.storm(3));
        ReadModel model = Examples.fromLogs(all);
        Map<String, String> expected = new HashMap<>(Map.of(
                "q=cn1",
                "cn1",
                "q=1200",
                "cn1",
                "q=b[010-012]",
                "b010 b012",
                "q=CN1,b012",
                "cn1 b012",
                "q=Launch+Failure",
                "b010",
                "q=sigkill+cn10",
                "cn10",
                "q=c[1-2]",
                "",
                "storm=storm-1&q=n[2-9]",
                "n3 n2",
                "faults=1&status=resolved&cluster=lab",
                "b010",
                "kind=node_outage&from=" + (hours(2).toEpochMilli() + 1) + "&to=" + hours(3).toEpochMilli(),
                "b012"));
        expected.putAll(Map.of(
                "q=b0*",
                "b010 b012 b013",
                "q=cn",
                "cn1 cn10",
                "q=b010+b011+b012",
                "b010 b012",
                "q=1200.batch",
                "cn1",
                "q=12001",
                "cn10 b013",
                "q=7002",
                "n2",
                "q=???",
                "",
                "q=2026-03-05",
                ""));
        String night = "&from=" + hours(3).plusSeconds(1).toEpochMilli() + "&to=" + hours(5).toEpochMilli();
        expected.putAll(Map.of(
                "node=n2",
                "n2",
                "when=began" + night,
                "cn10",
                "when=ended" + night,
                "b010",
                "when=lasted&q=cn" + night,
                "cn10"));
        save(model, TimeRange.ALWAYS);

        try (LiveServer live = Examples.serve(model, LiveOptions.PATIENCE)) {
            for (String base : List.of(live.url(), page)) {
                browser.open(base + "#/incidents", DESKTOP, "light");
                expected.forEach((query, nodes) -> {
                    browser.visit("#/incidents?" + query);
                    browser.awaitText("h1", "of 9 incidents");
                    awaitNodesListed(nodes.isEmpty() ? new String[0] : nodes.split(" ", -1));
                });
            }
        }
    }

    @Test
    void aLinkOnTheRepairListGivesAsManyAsItsFaultsAndEmptyColumnsAreLeftOut() throws IOException {
        open(
                List.of(
                        Examples.fault("cn1", ReasonClass.launch_failure, hours(1), hours(2)),
                        Examples.fault("cn1", ReasonClass.launch_failure, hours(3), hours(4)),
                        Examples.drain("cn1", "firmware", hours(5), hours(6))),
                "#/review");
        assertThat(browser.texts(".repairs td")).containsExactly("cn1", "2", "0");

        browser.click(".repairs a");

        awaitNodesListed("cn1", "cn1");
    }

    @Test
    void theReviewCountsToTheEndOfTheLogsAndReadsTheTimeoutsThatItOnlyAssumes() throws IOException {
        Incident hang = Examples.returned(Examples.hang("cn02", 1, KILLED), KILLED.plusSeconds(240));
        hang.getSteps().get(0).setGaveUpAt(KILLED.plusSeconds(240));
        List<Incident> incidents = List.of(hang, Examples.fault("cn01", ReasonClass.not_responding, KILLED, null));

        open(Examples.fromLogs(KILLED, hours(240), incidents, List.of()), "#/review");

        assertThat(browser.texts("h1")).containsExactly("240 node-hours lost to faults");
        assertThat(browser.texts(".lost-time").get(0)).contains("job in COMPLETING");
        assertThat(browser.texts(".time-to-die").get(0))
                .contains("Cannot tell", "240 s does not fit them", "60 s (assumed)", "90 s or more01");
    }

    @Test
    void aKillThatOnlyTheControllerLoggedIsToScaleThoughItsNodeReturnsDaysLater() throws IOException {
        Incident hang = Examples.returned(Examples.hang("cn01", 4101, KILLED), hours(48));
        hang.setSteps(List.of());
        hang.setStartedAt(KILLED.plusSeconds(204));
        hang.getOutage().setStartedAt(hang.getStartedAt());

        open(List.of(hang), "#/incident/" + hang.getId());

        assertThat(browser.texts(".moments .offset")).containsExactly("0 s", "+204 s", "+204 s", "+48 h");
        assertThat(browser.evaluate(
                        "[...document.querySelectorAll('.moment')].map((dot) => parseFloat(dot.style.left))"))
                .extracting(JsonNode::asInt)
                .containsExactly(0, 75, 75, 100);
    }

    @Test
    void aReasonHoldingHtmlStaysTextInEveryView() throws IOException {
        Incident drain = Examples.drain("cn01", Examples.HOSTILE, KILLED, null);
        drain.setId("lab:cn01:outage/1?#");
        open(List.of(drain), "");

        for (String link : List.of("a.node", ".links a", "nav a:nth-child(2)")) {
            browser.awaitText("main", Examples.HOSTILE);
            String before = browser.texts("h1").get(0);
            browser.click(link);
            browser.awaitTexts("h1", now -> assertThat(now).doesNotContain(before));
            assertThat(browser.texts("main").get(0)).contains(Examples.HOSTILE);
            assertThat(browser.texts("img")).isEmpty();
        }
    }

    @Test
    void thePolicyStopsMarkupEvenIfTheScriptWereToWriteIt() throws IOException {
        open(List.of(), "");

        browser.evaluate("void setTimeout(() => { document.body.innerHTML = '<b>markup</b>'; })");

        await().atMost(Duration.ofMinutes(1))
                .until(browser::console, lines -> lines.toString().contains("TrustedHTML"));
        assertThat(browser.texts("b")).isEmpty();
        browser.console();
    }

    @Test
    void thousandsOfIncidentsCanBeFilteredAndKeepThePageSmall() throws IOException {
        List<Incident> incidents = new ArrayList<>(Examples.storm(1999));
        incidents.addAll(many(2000));
        open(incidents, "#/incidents");

        assertThat(browser.texts(".title").get(0)).contains("4,000 incidents", "1,999 are folded");
        assertThat(browser.texts(ROWS).get(0)).isEqualTo("Steps would not die on 1999 nodes");
        assertThat(browser.evaluate("document.querySelectorAll('*').length").asInt())
                .isLessThan(1000);

        browser.type("[name=q]", "101321");
        awaitNodesListed("cn421");
    }

    @Test
    void theKeyboardZoomsAndKeepsItsPlaceAfterShowMore() throws IOException {
        open(many(30), "#/incidents");

        browser.type("button.more", Browser.ENTER);
        browser.awaitTexts(
                ".row:focus",
                focused -> assertThat(focused).singleElement().asString().contains("cn25 "));
        browser.press(Browser.TAB);
        assertThat(browser.texts(".row:focus").get(0)).contains("cn26 ");

        browser.type("[data-action=zoom-in]", Browser.ENTER);
        browser.awaitText(".chip", "until");
        assertThat(browser.texts("button:focus")).containsExactly("+");
    }

    @Test
    void onAPhoneInTheDarkNothingRunsOffTheSideAndEveryControlFitsAFinger() throws IOException {
        List<Incident> incidents = new ArrayList<>(threeIncidents());
        incidents.add(Examples.drain("cn09", "x".repeat(300), null, null));
        save(Examples.fromLogs(incidents), TimeRange.ALWAYS);

        for (String view : List.of("out", "incidents?q=sigkill", "incident/hang-cn02-4102", "node/cn02", "review")) {
            browser.open(page + "#/" + view, PHONE, "dark");
            browser.awaitTexts("h1", headings -> assertThat(headings).hasSize(1));

            assertThat(browser.evaluate("document.documentElement.scrollWidth").asInt())
                    .as(view)
                    .isLessThanOrEqualTo(PHONE);
            assertThat(browser.evaluate(
                            "[...document.querySelectorAll('button, input, select, nav a, .chip, .row, a.node')]"
                                    + ".map((each) => each.getBoundingClientRect().height)"))
                    .as(view)
                    .allMatch(height -> height.asDouble() >= 44);
        }
        assertThat(browser.evaluate("getComputedStyle(document.body).backgroundColor")
                        .asText())
                .isEqualTo("rgb(21, 23, 26)");
    }

    @Test
    void aPeriodAfterTheLogsEndIsNotCoveredInEveryTab() throws IOException {
        save(
                Examples.fromLogs(List.of(Examples.drain("cn01", "fan", KILLED, hours(1)))),
                new TimeRange(hours(20), null));

        for (String view : List.of("out", "incidents", "review")) {
            browser.open(page + "#/" + view, DESKTOP, "light");
            browser.awaitText("main", "not covered");
            assertThat(browser.texts("#period").get(0)).contains("from 2026-03-06 06:15 UTC");
            assertThat(browser.texts("main").get(0)).doesNotContain("0 incidents", "is known", "0 node-hours");
        }
    }

    @Test
    void aMonthsPageLinksOnlyToWhatItHoldsAndSaysThatItHoldsOnlyThatMonth() throws IOException {
        Incident before = Examples.gpuFault("gpu1", hours(-9), hours(-8), 76);
        Incident relapse = Examples.gpuFault("gpu1", hours(1), null, 77);
        relapse.setRelapseOf(before.getId());
        save(
                Examples.fromLogs(List.of(
                        before,
                        relapse,
                        Examples.drain("cn01", "fan", KILLED, hours(1)),
                        Examples.drain("cn02", "disk", hours(8), hours(9)))),
                new TimeRange(KILLED, hours(5)));

        browser.open(page + "#/out", DESKTOP, "light");
        Set<String> seen = new HashSet<>(Set.of("#/out"));
        for (Deque<String> ahead = new ArrayDeque<>(seen); !ahead.isEmpty(); ) {
            String view = ahead.remove();
            browser.visit(view);
            assertThat(browser.texts("main, #period").toString())
                    .as(view)
                    .contains("holds the period 2026-03-05 10:15 to 15:15 UTC")
                    .doesNotContain("No such incident", "No incident is known", "cannot be shown", "does not tell");
            browser.evaluate("[...document.querySelectorAll('a:not(.stacks a, .chips a)')].map((a) => a.hash)")
                    .forEach(link -> {
                        if (seen.add(link.asText())) {
                            ahead.add(link.asText());
                        }
                    });
        }
        assertThat(seen).contains("#/job/77", "#/node/gpu1", "#/review");

        browser.visit("#/incidents?q=cn02");
        browser.awaitText(".empty", "in the period 2026-03-05 10:15 to 15:15 UTC");
    }

    @Test
    void aSearchForAJobSaysSoIfAnIncidentHasVictimsThatItDoesNotList() throws IOException {
        Incident fault = Examples.gpuFault("gpu1", KILLED, null, 77);
        fault.setVictimCount(500);
        ReadModel model = Examples.fromLogs(List.of(fault));
        save(model, TimeRange.ALWAYS);
        try (LiveServer live = Examples.serve(model, LiveOptions.PATIENCE)) {
            for (String base : List.of(live.url(), page)) {
                browser.open(base + "#/incidents?q=78", DESKTOP, "light");
                browser.awaitText(".unlisted", "can miss");
                browser.visit("#/incidents?q=77");
                awaitNodesListed("gpu1");
                assertThat(browser.texts(".unlisted")).isEmpty();
                browser.click(".row");
                browser.awaitText(".victims", "It ended 500 jobs");
            }
        }
    }

    @Test
    void aJobsPageHasTheAnswerOfWhyAndTheFaultsOfAllItsNodes() throws IOException {
        Incident hang = Examples.hang("cn01", 4101, KILLED);
        KillRecord kill = Examples.cleanKill(4101, Duration.ofSeconds(90));
        kill.setHostlist("cn[01-02]");
        List<Incident> incidents = List.of(
                hang, Examples.drain("cn02", "fan", KILLED, hours(1)), Examples.drain("cn03", "fan", KILLED, hours(1)));
        JobLookup records = JobLookup.of(List.of(kill, Examples.cleanKill(9, Duration.ZERO)), List.of());
        JobAnswer why = JobAnswer.of(
                JobHistory.gather(
                        AskedJob.parse("4101"), records.kills(), JobHistory.Records.of(incidents), records.refusals()),
                JobAnswer.Basis.TOPICS,
                Times.UTC::full);
        ReadModel model = Examples.fromLogs(incidents).withJobs(records);
        save(model, TimeRange.ALWAYS);
        try (LiveServer live = Examples.serve(model, LiveOptions.PATIENCE)) {
            for (String base : List.of(live.url(), page)) {
                browser.open(base + "#/job/4101", DESKTOP, "light");
                browser.awaitText(".verdict", "Job 4101 was cancelled");

                assertThat(browser.texts(".paragraph > p"))
                        .containsExactlyElementsOf(why.paragraphs().get(0).sentences());
                assertThat(browser.evaluate("chart.nodes.map((row) => row.node)"))
                        .extracting(JsonNode::asText)
                        .containsExactly("job 4101", "cn01", "cn02");
            }
        }
    }

    @Test
    void aVictimLinksToItsJobAndBackAndHostileTextStaysTextOnTheWay() throws IOException {
        Incident fault = Examples.gpuFault("gpu1", KILLED, null, 77);
        fault.setDevice(Examples.HOSTILE);
        open(List.of(fault, Examples.gpuFault("gpu1", hours(-5), hours(-4))), "#/review");
        assertThat(browser.texts(".repairs").get(0)).contains(Examples.HOSTILE);

        browser.click(".parts td a");
        awaitNodesListed("gpu1", "gpu1");
        browser.click(".row");
        browser.awaitText(".victims", "Job 77 of alice");
        browser.click(".victims a");
        browser.awaitText(".answer", "gpu1");
        assertThat(browser.texts(".beside canvas")).hasSize(1);
        assertThat(browser.texts("img")).isEmpty();
        browser.click(".behind .row");
        browser.awaitText(".about", Examples.HOSTILE);
        browser.click("a.node");
        browser.awaitText(".vendor", Examples.HOSTILE);
        assertThat(browser.texts("img")).isEmpty();
    }
}

package io.slurmcoroner.respond;

import static io.slurmcoroner.connectors.support.HandBuilt.START;
import static io.slurmcoroner.connectors.support.HandBuilt.at;
import static io.slurmcoroner.connectors.support.HandBuilt.hang;
import static io.slurmcoroner.connectors.support.HandBuilt.noted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.slurmcoroner.connectors.support.HandBuilt;
import io.slurmcoroner.connectors.support.WebhookReceiver;
import io.slurmcoroner.respond.decide.FiredPage;
import io.slurmcoroner.respond.decide.Receipt;
import io.slurmcoroner.respond.output.AlertTiming;
import io.slurmcoroner.respond.output.Alertmanager;
import io.slurmcoroner.respond.output.OutputContext;
import io.slurmcoroner.respond.output.PageText;
import io.slurmcoroner.respond.output.SiteCommand;
import io.slurmcoroner.respond.output.Webhook;
import io.slurmcoroner.respond.state.Attempt.Outcome;
import io.slurmcoroner.respond.state.PageState;
import io.slurmcoroner.respond.store.ResponderNotices;
import io.slurmcoroner.schemas.Action;
import io.slurmcoroner.schemas.ActionKind;
import io.slurmcoroner.schemas.Cause;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.Current;
import io.slurmcoroner.schemas.Explanation;
import io.slurmcoroner.schemas.Harm;
import io.slurmcoroner.schemas.Hint;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Job;
import io.slurmcoroner.schemas.OutageState;
import io.slurmcoroner.schemas.Part;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.schemas.ResumeCode;
import io.slurmcoroner.schemas.Severity;
import io.slurmcoroner.schemas.TimelineEntry;
import io.slurmcoroner.schemas.Victim;
import java.io.IOException;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OutputsTest {
    private static final Duration PATIENT = Duration.ofSeconds(60);

    private final MeterRegistry meters = new SimpleMeterRegistry();
    private final List<Receipt> receipts = new ArrayList<>();
    private final Incident.Builder hang = hang("a", "cn01", START);
    private WebhookReceiver receiver;

    @BeforeEach
    void open() throws IOException {
        receiver = new WebhookReceiver();
    }

    @AfterEach
    void close() {
        receiver.close();
    }

    private List<FiredPage> pages() {
        return new SimulatedResponder().publish(hang).after(60).firing();
    }

    private OutputContext context(Duration timeout) {
        return new OutputContext(
                new PageText(Optional.of(URI.create("https://coroner.example.org/live"))),
                timeout,
                Clock.systemUTC(),
                meters,
                receipts::add);
    }

    private Webhook webhook(Webhook.BodyFormat format, Duration timeout) {
        return new Webhook(receiver.address(), context(timeout), format);
    }

    private Alertmanager alertmanager(Duration resend) {
        return new Alertmanager(
                receiver.address(), context(PATIENT), new AlertTiming(resend, Duration.ofHours(1)), "slurm.respond");
    }

    private String description() {
        webhook(Webhook.BodyFormat.JSON, PATIENT).deliver(pages());
        return receiver.posts.get(0).get("description").asText();
    }

    private double deliveries(String outcome) {
        return meters.get("coroner.respond.deliveries")
                .tag("outcome", outcome)
                .counter()
                .count();
    }

    private SiteCommand.Result shell(String script, Duration timeout) throws InterruptedException {
        return new SiteCommand(List.of("/bin/sh", "-c", script), timeout).run(hang.build());
    }

    @Test
    void everyOutputSaysEnoughToBeginAtThreeInTheMorning() {
        hang.setId("lab:cn01:4101+1 a/b")
                .setCurrent(new Current(
                        OutageState.drain,
                        "Kill task failed : reboot issued",
                        "root",
                        START,
                        START,
                        ReasonClass.kill_failed))
                .setJob(Job.newBuilder()
                        .setId(4101)
                        .setDisplayId("4100_1")
                        .setUid(1001L)
                        .setUserName("alice")
                        .build())
                .setHints(List.of(
                        new Hint(Cause.leftover_process, "The task had ended.", null),
                        new Hint(Cause.filesystem, "It waits in nfs_wait.", "nas1")))
                .setActions(List.of(new Action(
                        ActionKind.resume,
                        "Resume if it is gone.",
                        List.of("scontrol", "update"),
                        List.of("ssh", "cn01", "coroner-job-gone", "4101"))));
        String link = "https://coroner.example.org/live/#/incident/lab%3Acn01%3A4101%2B1%20a%2Fb";
        List<String> lines = List.of(
                "Node cn01 of lab: DRAIN, reason \"Kill task failed : reboot issued\", set by root",
                "Job 4100_1 (job id 4101) of alice (uid 1001)",
                "Likely cause: a file system (nas1). It waits in nfs_wait.",
                "First: Resume if it is gone.",
                "Run: ssh cn01 coroner-job-gone 4101",
                "Acknowledge: coroner ack 'lab:cn01:4101+1 a/b'");

        assertThat(description().lines()).isEqualTo(lines);
        assertThat(receiver.posts.get(0).get("link").asText()).isEqualTo(link);
        webhook(Webhook.BodyFormat.SLACK, PATIENT).deliver(pages());
        assertThat(receiver.posts.get(1).get("blocks"))
                .extracting(block -> block.at("/text/text").asText())
                .containsSequence(lines)
                .endsWith("<" + link + "|Open the live view>");
        alertmanager(PATIENT).deliver(pages());
        assertThat(receiver.posts.get(2).at("/0/annotations/description").asText())
                .isEqualTo(String.join("\n", lines) + "\n" + link);
        assertThat(receiver.posts.get(2).at("/0/generatorURL").asText()).isEqualTo(link);
    }

    @Test
    void aPageSaysWhatStandsAgainstAResumeAndWhatSlurmHasNotConfirmed() {
        hang.setResume(HandBuilt.against(ResumeCode.fault)).setConfirmedBySlurm(false);
        assertThat(description()).contains("Do not resume: It is a case of fault.", "Slurm has not confirmed this");
    }

    @Test
    void aPageNamesThePartAndTheOwnersOfTheJobsThatItEnded() {
        Job job =
                Job.newBuilder().setId(7).setDisplayId("7").setUserName("alice").build();
        hang.setPart(Part.gpu)
                .setDevice("0000:3b:00")
                .setVictimCount(3)
                .setVictims(List.of(Victim.newBuilder()
                        .setJob(job)
                        .setHow(Harm.failed)
                        .setCertain(false)
                        .build()));
        assertThat(description().lines())
                .contains("Part: gpu 0000:3b:00", "Ended 3 jobs: job 7 of alice (probably) and 2 more");
    }

    @Test
    void aCauseThatALineStatesOutranksAGuess() {
        hang.setHints(List.of(new Hint(Cause.gpu, "An Xid was logged.", null)))
                .setExplanations(List.of(new Explanation(
                        "disk_full",
                        "The spool disk is full.",
                        null,
                        new TimelineEntry(START, "slurmd", "cn01", "No space left"))));
        assertThat(description()).contains("Cause: The spool disk is full.").doesNotContain("GPU");
    }

    @Test
    void anAlertGoesOutThoughSilencesAreTurnedAway() {
        receiver.answers.add(403);
        alertmanager(PATIENT)
                .deliver(new SimulatedResponder()
                        .publish(hang)
                        .until(1)
                        .publish(noted(hang, "ack", at(1)))
                        .until(2)
                        .firing());
        assertThat(receiver.posts)
                .extracting(post -> post.at("/0/labels/node").asText())
                .containsExactly("cn01");
        assertThat(deliveries("failed")).isEqualTo(1);
    }

    @Test
    void aWebhookThatFailsGetsThePageLaterAndOnlyOnce() throws Exception {
        receiver.answers.add(503);
        Webhook webhook = webhook(Webhook.BodyFormat.JSON, PATIENT);
        await().atMost(PATIENT).pollInSameThread().until(() -> {
            webhook.deliver(pages());
            return receipts.stream().anyMatch(Receipt::told);
        });
        webhook.deliver(pages());
        assertThat(receiver.posts)
                .extracting(post -> post.at("/incident/nodes/0").asText())
                .containsExactly("cn01");
        assertThat(receipts)
                .filteredOn(Receipt::told)
                .extracting(Receipt::problem)
                .containsExactly((String) null);
        assertThat(List.of(deliveries("failed"), deliveries("delivered"))).containsExactly(1.0, 1.0);
    }

    @Test
    void aWebhookThatNeverAnswersTimesOut() throws Exception {
        receiver.answers.add(WebhookReceiver.SILENCE);
        webhook(Webhook.BodyFormat.JSON, Duration.ofMillis(200)).deliver(pages());
        assertThat(receipts).extracting(Receipt::told).containsExactly(false);
        assertThat(deliveries("failed")).isEqualTo(1);
    }

    @Test
    void aMessageThatIsTooLargeStillPagesInItsBareForm() {
        receiver.answers.add(413);
        webhook(Webhook.BodyFormat.JSON, PATIENT).deliver(pages());
        assertThat(receiver.posts)
                .extracting(post -> post.get("page").asText() + " " + post.get("incident"))
                .containsExactly("page/lab/node/cn01 null");
        assertThat(receipts).extracting(Receipt::problem).containsExactly((String) null);
    }

    @Test
    void aMessageThatIsTurnedDownIsNotSentAgain() throws Exception {
        receiver.answers.addAll(List.of(400, 400));
        Webhook webhook = webhook(Webhook.BodyFormat.JSON, PATIENT);
        webhook.deliver(pages());
        webhook.deliver(pages());
        assertThat(receiver.posts).isEmpty();
        assertThat(receipts)
                .filteredOn(Receipt::told)
                .extracting(Receipt::problem)
                .containsExactly("127.0.0.1 answered HTTP 400, which is final");
    }

    private SimulatedResponder threePages() {
        return new SimulatedResponder()
                .publish(hang, hang("b", "cn02", START), hang("c", "cn03", START))
                .after(60);
    }

    private List<String> notices(SimulatedResponder responder) {
        receipts.forEach(responder::received);
        receipts.clear();
        return ResponderNotices.of(responder.restart().stored(), Optional.empty(), cluster -> true);
    }

    @ParameterizedTest
    @ValueSource(ints = {403, 404, 500})
    void aPageThatIsTurnedAwayHoldsUpNoOtherAndIsNamedUntilItArrives(int status) {
        receiver.answers.add(status);
        SimulatedResponder responder = threePages();
        Webhook webhook = webhook(Webhook.BodyFormat.JSON, PATIENT);
        webhook.deliver(responder.firing());

        assertThat(receiver.posts)
                .extracting(post -> post.at("/incident/nodes/0").asText())
                .containsExactly("cn02", "cn03");
        assertThat(notices(responder))
                .containsExactly("Not delivered to the webhook (127.0.0.1 answered HTTP " + status
                        + "): the page for cn01 of lab.");

        await().atMost(PATIENT).pollInSameThread().until(() -> {
            webhook.deliver(responder.firing());
            return notices(responder).isEmpty();
        });
        assertThat(receiver.posts).hasSize(3);
        assertThat(responder.all("undelivered")).containsExactly("cn01");
        assertThat(responder.all("delivered")).containsExactly("cn01");
    }

    @Test
    void aReceiverThatAsksForAPauseGetsItAndEveryWaitingPageIsNamed() {
        receiver.answers.add(429);
        SimulatedResponder responder = threePages();
        webhook(Webhook.BodyFormat.JSON, PATIENT).deliver(responder.firing());

        assertThat(receiver.posts).isEmpty();
        assertThat(notices(responder)).singleElement().asString().contains("429", "cn01", "cn02", "cn03");
    }

    @Test
    void anAlertThatIsTurnedAwayDoesNotTakeItsBatchWithIt() {
        receiver.answers.addAll(List.of(400, 400));
        SimulatedResponder responder = threePages();
        Alertmanager alertmanager = alertmanager(Duration.ofHours(1));
        await().atMost(PATIENT).pollInSameThread().until(() -> {
            alertmanager.deliver(responder.firing());
            return receiver.posts.size() == 2;
        });

        assertThat(notices(responder))
                .singleElement()
                .asString()
                .matches("Not delivered to the Alertmanager at .*HTTP 400, which is final.: the page for cn0. of lab.");
    }

    @Test
    void logTextCannotMentionOrLinkInSlack() throws Exception {
        hang.setSummary("<!channel> @here <https://example.org|click> &lt; \u202e\n" + "x".repeat(9000));
        webhook(Webhook.BodyFormat.SLACK, PATIENT).deliver(pages());
        JsonNode post = receiver.posts.get(0);
        assertThat(post.get("text").asText()).isEqualTo("Slurm incident on cn01: warning");
        List<JsonNode> blocks = post.get("blocks").valueStream().toList();
        assertThat(blocks.subList(0, blocks.size() - 1)).isNotEmpty().allSatisfy(block -> {
            assertThat(block.at("/text/type").asText()).isEqualTo("plain_text");
            assertThat(block.at("/text/text").asText())
                    .doesNotContain("<", ">", "&lt;", "\u202e", "\n")
                    .hasSizeLessThan(3000);
        });
    }

    @Test
    void aPageOfAnEarlierReleaseKeepsItsLabelsSinceOthersWouldPageAgain() {
        SimulatedResponder responder = new SimulatedResponder();
        PageState.Subject node = new PageState.Subject("lab", PageState.SubjectKind.NODE, "cn01");
        responder.having(PageState.quiet(node, Severity.warning, START)
                .with(List.of("a"))
                .fired(Severity.warning, null, START));
        alertmanager(PATIENT)
                .deliver(responder
                        .publish(hang, hang("b", "cn02", START))
                        .after(60)
                        .firing());

        assertThat(receiver.posts.get(0))
                .extracting(alert -> alert.at("/labels/node").asText() + " "
                        + alert.at("/labels/urgency").asText())
                .containsExactly("cn01 ", "cn02 page");
    }

    @Test
    void anOpenAlertIsSentAgainWithALaterEnd() throws Exception {
        Alertmanager alertmanager = alertmanager(Duration.ofMillis(1));
        while (receiver.posts.size() < 2) {
            alertmanager.deliver(pages());
        }
        assertThat(receiver.posts.get(1).at("/0/labels"))
                .isEqualTo(receiver.posts.get(0).at("/0/labels"));
        assertThat(Instant.parse(receiver.posts.get(1).at("/0/endsAt").asText()))
                .isAfter(Instant.parse(receiver.posts.get(0).at("/0/endsAt").asText()));
    }

    @Test
    void aCommandGetsTheIncidentOnStandardInputAndItsArgumentsUntouched() throws Exception {
        hang.setSummary("$(id); `id`");
        assertThat(new SiteCommand(List.of("/bin/cat"), PATIENT).run(hang.build()))
                .isEqualTo(new SiteCommand.Result(Outcome.DONE, "exit 0: " + Codec.INCIDENTS.toJson(hang.build())));
        assertThat(new SiteCommand(List.of("/bin/echo", "$HOME", "*"), PATIENT)
                        .run(hang.build())
                        .detail())
                .isEqualTo("exit 0: $HOME *");
    }

    @ParameterizedTest
    @CsvSource({"75, NOT_YET", "77, DECLINED", "1, FAILED"})
    void theExitCodeSaysWhatHappened(int code, Outcome outcome) throws Exception {
        assertThat(shell("exit " + code, PATIENT).outcome()).isEqualTo(outcome);
    }

    @Test
    void aCommandThatNeitherReadsNorEndsIsKilled() throws Exception {
        hang.setSummary("x".repeat(200_000));
        assertThat(shell("sleep 600", Duration.ofMillis(300)).outcome()).isEqualTo(Outcome.TIMED_OUT);
    }

    @Test
    void onlyTheStartOfACommandsOutputIsKept() throws Exception {
        SiteCommand.Result result = shell("yes | head -c 5000000", PATIENT);
        assertThat(result.outcome()).isEqualTo(Outcome.DONE);
        assertThat(result.detail()).hasSizeBetween(4000, 4200);
    }
}

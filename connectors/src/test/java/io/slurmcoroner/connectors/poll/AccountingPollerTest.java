package io.slurmcoroner.connectors.poll;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.slurmcoroner.connectors.support.FakeAccounting;
import io.slurmcoroner.input.facts.RunState;
import io.slurmcoroner.input.snapshot.Accounting;
import io.slurmcoroner.input.snapshot.AccountingJson;
import io.slurmcoroner.input.snapshot.EndedRun;
import io.slurmcoroner.input.snapshot.NodeEvent;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AccountingPollerTest {
    private static final Duration INTERVAL = Duration.ofMinutes(1);
    private static final Instant START = Instant.parse("2026-03-05T12:00:00Z");

    private final List<String> notices = new ArrayList<>();
    private final List<Accounting> sent = new ArrayList<>();
    private final MeterRegistry meters = new SimpleMeterRegistry();
    private Instant now = START;
    private FakeAccounting slurm;
    private AccountingPoller poller;
    private AccountingQuestions questions;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        slurm = FakeAccounting.in(folder);
        begin(Duration.ofMinutes(1));
    }

    private void begin(Duration timeout) {
        PollOptions options = new PollOptions(
                "hpc", ZoneOffset.UTC, slurm.folder().resolve("scontrol").toString(), INTERVAL, timeout, true, true);
        poller = new AccountingPoller(options, "coroner", () -> now, meters, notices::add);
        questions = new AccountingQuestions(options, () -> false);
    }

    private Duration turn() {
        Duration wait = poller.turn(
                questions, records -> records.forEach(record -> sent.add(AccountingJson.read(record, "x"))));
        now = now.plus(wait);
        return wait;
    }

    private void catchUp() {
        for (int turns = 0; turn().compareTo(INTERVAL) < 0; turns++) {
            assertThat(turns).isLessThan(50);
        }
    }

    /** The first and last second that each question names. */
    private List<List<Long>> stretches(String program) throws IOException {
        return slurm.asked(program).stream()
                .map(words -> Pattern.compile("uts(\\d+)")
                        .matcher(words)
                        .results()
                        .map(time -> Long.valueOf(time.group(1)))
                        .toList())
                .toList();
    }

    private static void assertUnbroken(List<List<Long>> stretches, Instant from, Instant to, Duration longest) {
        long reached = from.getEpochSecond();
        for (List<Long> stretch : stretches) {
            assertThat(stretch.get(0)).isLessThanOrEqualTo(reached);
            assertThat(stretch.get(1) - stretch.get(0)).isLessThanOrEqualTo(longest.toSeconds());
            reached = stretch.get(1);
        }
        assertThat(reached).isGreaterThanOrEqualTo(to.getEpochSecond());
    }

    @Test
    void loadsThePastYearsEventsOnceInStepsAndAsBackfill() throws IOException {
        slurm.runs(
                "sacctmgr",
                "echo 'NodeName|TimeStart|TimeEnd|State|User|Reason'; echo 'cn01|1772702102|Unknown|DRAIN|root(0)|fan'");

        catchUp();
        turn();

        assertThat(slurm.asked("sacctmgr")).hasSize(13);
        assertUnbroken(stretches("sacctmgr"), START.minus(Duration.ofDays(365)), START, Duration.ofDays(30));
        assertThat(sent)
                .allMatch(Accounting::backfill)
                .flatExtracting(Accounting::events)
                .extracting(NodeEvent::reason)
                .containsOnly("fan");
    }

    @Test
    void asksForEveryRunWithNoGapAndSendsItOnce() throws IOException {
        slurm.listsRun(7, START.getEpochSecond(), "chem");

        catchUp();
        turn();

        assertUnbroken(
                stretches("sacct"), START.minus(Duration.ofHours(1)), now.minus(INTERVAL), Duration.ofMinutes(16));
        assertThat(slurm.asked("sacct"))
                .allMatch(words -> words.contains("--duplicates") && !words.contains("JobName"));
        assertThat(sent)
                .noneMatch(Accounting::backfill)
                .flatExtracting(Accounting::runs)
                .extracting(EndedRun::id, EndedRun::state, EndedRun::user, EndedRun::account, EndedRun::gpus)
                .containsExactly(tuple(7L, RunState.NODE_FAIL, "alice", "chem", 2));
    }

    @Test
    void anAccountThatImitatesARowAddsNoRun() throws IOException {
        slurm.listsRun(
                7, START.getEpochSecond(), "x\n8|8|1002|bob|batch|FAILED|1:0|1772702000|1772702102|cn02|1|node=1|chem");

        turn();

        assertThat(sent)
                .flatExtracting(Accounting::runs)
                .extracting(EndedRun::id)
                .containsExactly(7L);
    }

    @Test
    void whatEndedWhileSlurmdbdWasAwayIsAskedForAgainOnceTheControllerHasHandedItOver() throws IOException {
        catchUp();
        Instant away = now;
        slurm.runs("sacct", "echo 'sacct: error: Problem talking to the database: Connection refused' >&2; exit 1");
        Stream.generate(this::turn).limit(20).forEach(wait -> assertThat(wait).isEqualTo(INTERVAL));
        slurm.runs("sacct", "true");
        catchUp();
        int asked = slurm.asked("sacct").size();

        Stream.generate(this::turn).limit(8).forEach(wait -> assertThat(wait).isPositive());

        assertThat(stretches("sacct").stream().skip(asked)).anyMatch(stretch -> stretch.get(0) < away.getEpochSecond());
        assertThat(meters.get("coroner.poll.accounting.failures").counter().count())
                .isEqualTo(20);
        assertThat(notices).hasSize(3).element(1).asString().contains("Connection refused");
    }

    @Test
    void aSlowAnswerIsGivenUpAndTheNextQuestionIsSmaller() throws IOException {
        begin(Duration.ofSeconds(1));
        slurm.runs("sacct", "sleep 600");

        turn();
        turn();

        assertThat(stretches("sacct").get(1).get(1))
                .isLessThan(stretches("sacct").get(0).get(1));
        assertThat(notices).singleElement().asString().contains("slurmdbd", "poll.timeout");
    }

    @Test
    void aSiteWithNoAccountingIsToldOnceAndCountsNoFailure() throws IOException {
        slurm.runs("sacct", "echo 'Slurm accounting storage is disabled' >&2; exit 1");

        assertThat(List.of(turn(), turn())).containsOnly(Duration.ofHours(1));

        assertThat(notices).singleElement().asString().contains("polling no accounting");
        assertThat(meters.get("coroner.poll.accounting.failures").counter().count())
                .isZero();
    }

    @ParameterizedTest
    @CsvSource({
        "'events,jobs', slurm, '', 1",
        "jobs, slurm, None, 1",
        "jobs, slurm, Operator, 0",
        "jobs, coroner, '', 0",
        "usage, slurm, '', 0"
    })
    void aUserFromWhomSacctSilentlyHidesAllJobsIsToldOnce(String data, String slurmUser, String level, int times)
            throws IOException {
        slurm.keepsPrivate(data, slurmUser, level);

        turn();
        now = now.plus(Duration.ofHours(2));
        turn();

        assertThat(notices)
                .filteredOn(notice -> notice.contains("PrivateData=jobs"))
                .hasSize(times);
    }

    @Test
    void refusedEventsHoldUpNoRun() throws IOException {
        slurm.runs("sacctmgr", "echo 'sacctmgr: error: Access/permission denied' >&2; exit 1");
        slurm.listsRun(7, START.getEpochSecond(), "chem");

        catchUp();

        assertThat(sent).flatExtracting(Accounting::runs).hasSize(1);
        assertThat(slurm.asked("sacctmgr")).hasSize(1);
        assertThat(notices).singleElement().asString().contains("PrivateData=events");
    }
}

package io.slurmcoroner.input.parse;

import static io.slurmcoroner.input.parse.Lines.TIME;
import static io.slurmcoroner.input.parse.Lines.dropped;
import static io.slurmcoroner.input.parse.Lines.fact;
import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.input.facts.JobId;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Message;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ShapesTest {
    static Stream<Arguments> wordings() {
        return Lines.table("wordings.tsv").stream().map(row -> Arguments.of(Kind.valueOf(row[0]), row[1], row[2]));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("wordings")
    void eachWordingGivesItsKindAndValues(Kind kind, String line, String values) {
        ShapeMatch gist = ShapeMatch.of(LineHead.of(line));
        assertThat(gist).isNotNull();
        assertThat(gist.whole()).as("the template covers the whole line").isTrue();
        if (values.equals("not needed")) {
            assertThat(gist.kind()).isEqualTo(kind);
            assertThat(dropped(line)).isEqualTo(DropReason.NOT_NEEDED);
            return;
        }
        Message message = fact(line).message();
        assertThat(message.kind()).isEqualTo(kind);
        for (String pair : values.equals("-") ? List.<String>of() : List.of(values.split("; ", -1))) {
            String name = pair.substring(0, pair.indexOf('='));
            assertThat(name + "=" + value(message, name)).isEqualTo(pair);
        }
    }

    private static Object value(Message message, String name) {
        return switch (name) {
            case "job" -> message.job().id();
            case "parent" -> message.job().parent();
            case "index" -> message.job().index();
            case "sluid" -> message.job().sluid();
            case "step" -> message.step();
            case "nodes" -> message.nodes();
            case "target" -> message.target();
            case "uid" -> message.uid();
            case "number" -> message.number();
            case "text" -> message.text();
            case "at" ->
                Instant.ofEpochMilli(message.saidAt()).atZone(Lines.BERLIN).toLocalDateTime();
            default -> throw new IllegalArgumentException(name);
        };
    }

    @Test
    void everyShapeHasAWordingInTheTable() {
        List<Shape> tested = Lines.table("wordings.tsv").stream()
                .map(row -> ShapeTree.match(row[1], LineHead.of(row[1]).messageStart())
                        .shape())
                .toList();
        assertThat(tested).containsAll(NodeShapes.ALL).containsAll(ControllerShapes.ALL);
    }

    @Test
    void anyFunctionNameAndPluginMayLead() {
        assertThat(fact("sched/future: HETJOB: _renamed2: Started JobId=5 in p on n1")
                        .kind())
                .isEqualTo(Kind.JOB_STARTED);
    }

    @Test
    void aLaunchOfAnUnknownComponentHasNoIndex() {
        String line = "launch task 70+4294967295.0 (StepId=71.0) request from UID:5 GID:5 HOST:192.0.2.1 PORT:1";
        assertThat(fact(line).message().job()).isEqualTo(new JobId(71, JobId.Family.HETEROGENEOUS, 70, -1, null));
    }

    @Test
    void aDeniedCancelOfAnArrayTaskIsNamedAsTheClientWould() {
        String line = "error: Security violation, REQUEST_KILL_JOB RPC for JobId=70_3(74) from uid 9";
        assertThat(fact(line).message().target()).isEqualTo("70_3");
    }

    @ParameterizedTest
    @CsvSource({
        "job 9.4294967294, batch",
        "job 9.4294967295, extern",
        "StepId=9.4294967291, batch",
        "StepId=9.4294967292, extern",
        "StepId=9.4294967290, interactive",
        "StepId=9.4294967294,"
    })
    void sentinelsMeanWhatTheyMeantInTheirRelease(String printed, String step) {
        assertThat(fact("send notification to " + printed).message().step()).isEqualTo(step);
    }

    @ParameterizedTest
    @ValueSource(strings = {"node gx12 state set to IDLE", "Kill task failed, says Kim", "Lüfter: 交換 100% <b>"})
    void aDrainReasonMayHoldAnything(String reason) {
        Message message =
                fact("update_node: node gx11 reason set to: " + reason).message();
        assertThat(message.kind()).isEqualTo(Kind.NODE_REASON_SET);
        assertThat(message.nodes()).isEqualTo("gx11");
        assertThat(message.text()).isEqualTo(reason);
    }

    @Test
    void aStateOfDrainIsTheControllersOwnDecisionOnlyInDrainNodes() {
        Message message = fact("update_node: node gx11 state set to DRAIN").message();
        assertThat(message.kind()).isEqualTo(Kind.NODE_STATE_SET);
        assertThat(message.text()).isEqualTo("DRAIN");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "node c7 not resumed by ResumeTimeout(90) - mar | NODE_RESUME_TIMEOUT",
                "error: Nodes c[1-4] not responding, setti> | NODES_DOWN_NOT_RESPONDING",
                "error: *** JOB 5 ON c7 CANCELLED AT 2026-03-05T10:15:02 DUE TO TIME L | STEP_CANCELLED_TIME_LIMIT",
                "error: *** JOB 5 STEPD TERMINATED ON c7 AT 2026-03-05T10:15:02 DUE TO J | STEP_UNKILLABLE",
                "error: *** JOB 5 STEPD TERMINATED ON c7 AT 2026-03-05T10:15:02 DUE TO JOB NOT RU | STEP_NEVER_STARTED"
            })
    void aCutLineCountsOnceItsMeaningIsCertain(String line, Kind kind) {
        assertThat(fact(line).kind()).isEqualTo(kind);
    }

    @Test
    void aLineCutBeforeItsMeaningIsCertainIsOnlyAnError() {
        assertThat(fact(TIME + "error: *** JOB 5 ON c7 CANCELLED AT 2026-03-05T10:15:02 DUE TO")
                        .kind())
                .isEqualTo(Kind.ERROR);
    }

    @Test
    void aKillFailureThatAPagerCutIsStillOne() {
        assertThat(fact("update_node: node c7 reason set to: Kill task fai>")
                        .message()
                        .text())
                .isEqualTo("Kill task failed");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "update_node: node c7 state set to DRAI>",
                "_update_job: setting name to update_node: node c7 state set to DOWN for JobId=5",
                "_slurm_rpc_kill_job: REQUEST_KILL_JOB JobId=5 uid 0 uid 2204",
                "Time limit exhausted for JobId=99999999999999999999",
                "prolog_running_decr: JobId=5 done",
                "[5.0] debug:  Handling REQUEST_STATE"
            })
    void whatOnlyResemblesAShapeIsNoise(String line) {
        assertThat(dropped(TIME + line)).isEqualTo(DropReason.NOISE);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "error: Nodes n[0-999999999] not responding, setting DOWN",
                "Resending TERMINATE_JOB request JobId=5 Nodelist=n[1-",
                "update_node: node -rf state set to DOWN",
                "update_node: node n[1-2] state set to DOWN",
                "error: *** JOB 5 ON $(id) CANCELLED AT 2026-03-05T10:15:02 ***"
            })
    void aBadNodeNameIsRefusedAsSuch(String line) {
        assertThat(dropped(TIME + line)).isEqualTo(DropReason.BAD_HOST_LIST);
    }
}

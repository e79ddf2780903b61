package io.slurmcoroner.connectors.slurm;

import static io.slurmcoroner.connectors.support.HandBuilt.START;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.slurmcoroner.connectors.support.HandBuilt;
import io.slurmcoroner.connectors.support.Programs;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.ResumeCode;
import io.slurmcoroner.schemas.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The script against stand-ins for scontrol and ssh. */
class ResumeScriptTest {
    private static final int NOT_YET = 75;
    private static final int REFUSED = 77;

    @TempDir
    Path folder;

    private Incident.Builder incident = hang();
    private Map<String, String> environment;

    private static Incident.Builder hang() {
        return HandBuilt.hang("a", "cn01", START);
    }

    @BeforeEach
    void aDrainedNodeWhoseJobIsGone() throws IOException {
        Programs.require("jq");
        node("IDLE+DRAIN", "Kill task failed", 0);
        ScriptResult.standIn(folder, "ssh", "echo \"$*\" >asked");
        environment = ScriptResult.standIn(folder, "scontrol", """
                case $1:$2 in
                show:config) echo 'ClusterName             = lab' ;;
                show:node) cat node ;;
                *) echo "$*" >>changed ;;
                esac""");
    }

    private void node(String state, String reason, int secondsLater) throws IOException {
        Files.writeString(
                folder.resolve("node"),
                "NodeName=cn01 Arch=x86_64\n   State=%s ThreadsPerCore=1\n   Reason=%s [root@%d]\n\n"
                        .formatted(state, reason, START.getEpochSecond() + secondsLater));
    }

    private ScriptResult resume(Object... arguments) throws Exception {
        return ScriptResult.run("coroner-resume", environment, Codec.INCIDENTS.toJson(incident.build()), arguments);
    }

    private void assertUnchanged(ScriptResult result, int exitCode, String why) {
        assertThat(result.output()).contains(why);
        assertThat(result.exitCode()).isEqualTo(exitCode);
        assertThat(folder.resolve("changed")).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(strings = {"Kill task failed", "Job step not running", "Kill task failed (JobId=4101 StepId=0+1)"})
    void itResumesWhenTheReasonStandsAndTheJobIsGone(String reason) throws Exception {
        node("MIXED+DRAIN", reason, -1);
        assertThat(resume())
                .isEqualTo(new ScriptResult(0, "coroner-resume: resumed cn01: no process of job 4101 is left\n"));
        assertThat(folder.resolve("asked")).content().endsWith(" cn01 coroner-job-gone 4101\n");
        assertThat(folder.resolve("changed")).hasContent("update NodeName=cn01 State=RESUME");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 127, 255})
    void aCheckThatSaysNoOrFailsToRunCountsAsNo(int code) throws Exception {
        ScriptResult.standIn(folder, "ssh", "exit " + code);
        assertUnchanged(resume(), NOT_YET, "did not show that job 4101 is gone (exit " + code + ")");
    }

    @Test
    void aCheckThatHangsCountsAsNo() throws Exception {
        ScriptResult.standIn(folder, "ssh", "exec sleep 600");
        assertUnchanged(resume("--timeout", 1), NOT_YET, "not yet");
    }

    @Test
    void aSitesOwnCheckReplacesSsh() throws Exception {
        ScriptResult.standIn(folder, "mine", "echo \"saw $*\"; exit 1");
        assertUnchanged(resume("--check", folder.resolve("mine")), NOT_YET, "saw cn01 4101");
        assertUnchanged(resume("--check", folder.resolve("missing")), NOT_YET, "exit 127");
    }

    @Test
    void aUserWhomSlurmDoesNotAllowIsToldWhatIsNeeded() throws Exception {
        ScriptResult.standIn(
                folder, "scontrol", "case $2 in config) echo ClusterName=lab ;; node) cat node ;; *) exit 1 ;; esac");
        assertUnchanged(resume(), 1, "AdminLevel=Administrator");
    }

    @Test
    void aControllerThatDoesNotAnswerCountsAsNo() throws Exception {
        ScriptResult.standIn(folder, "scontrol", "exit 1");
        assertUnchanged(resume(), NOT_YET, "cannot reach the controller");
    }

    @ParameterizedTest
    @CsvSource({
        "IDLE+DRAIN, replace the DIMM, 0, 77, no longer this kill failure",
        "IDLE+DRAIN, Kill task failed - keep for vendor, 0, 77, no longer this kill failure",
        "IDLE+DRAIN, Kill task failed (JobId=41010 StepId=batch), 0, 77, no longer this kill failure",
        "IDLE+DRAIN, Kill task failed, 600, 77, set at another time",
        "IDLE+DRAIN, Kill task failed, -600, 77, set at another time",
        "IDLE, Kill task failed, 0, 77, not drained",
        "DOWN+DRAIN, Kill task failed, 0, 77, is DOWN",
        "IDLE+DRAIN+REBOOT_REQUESTED, Kill task failed, 0, 77, REBOOT",
        "IDLE+DRAIN+NOT_RESPONDING, Kill task failed, 0, 75, not responding"
    })
    void aNodeThatIsOutForAnythingElseStaysOut(String state, String reason, int later, int code, String why)
            throws Exception {
        node(state, reason, later);
        assertUnchanged(resume(), code, why);
    }

    @Test
    void aPersonWhoClaimsTheNodeDuringTheCheckKeepsIt() throws Exception {
        ScriptResult.standIn(folder, "ssh", "sed -i 's/Kill task failed/mine now/' node");
        assertUnchanged(resume(), REFUSED, "no longer this kill failure");
    }

    static Stream<Arguments> unfitIncidents() {
        return Stream.of(
                arguments(
                        named("objected to", hang().setResume(HandBuilt.against(ResumeCode.fault))), "a case of fault"),
                arguments(named("undecided", hang().setResume(null)), "allows no resume"),
                arguments(named("not actionable", hang().setActionable(false)), "not actionable"),
                arguments(named("an outage", hang().setKind(IncidentKind.node_outage)), "not an open unkillable_step"),
                arguments(named("withdrawn", hang().setStatus(Status.withdrawn)), "not an open unkillable_step"),
                arguments(named("jobless", hang().setJob(null)), "no line names the job"),
                arguments(named("elsewhere", hang().setCluster("other")), "talks to cluster lab"),
                arguments(named("no node", hang().setNodes(List.of())), "one node"),
                arguments(named("an option", hang().setNodes(List.of("-V"))), "one node"),
                arguments(named("a list", hang().setNodes(List.of("cn[01-99]"))), "one node"),
                arguments(named("every node", hang().setNodes(List.of("ALL"))), "one node"));
    }

    @ParameterizedTest
    @MethodSource("unfitIncidents")
    void anUnfitIncidentIsRefusedBeforeTheNodeIsAsked(Incident.Builder unfit, String why) throws Exception {
        incident = unfit;
        assertUnchanged(resume(), REFUSED, why);
        assertThat(folder.resolve("asked")).doesNotExist();
    }

    @Test
    void inputThatIsNoIncidentIsAWrongCall() throws Exception {
        assertUnchanged(ScriptResult.run("coroner-resume", environment, "{"), 2, "not one incident");
    }
}

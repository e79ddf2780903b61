package io.slurmcoroner.engine.rules.part;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.slurmcoroner.engine.explain.Catalogue;
import io.slurmcoroner.engine.support.Story;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.schemas.Action;
import io.slurmcoroner.schemas.ActionKind;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Incidents;
import io.slurmcoroner.schemas.Objection;
import io.slurmcoroner.schemas.Part;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.schemas.Remedy;
import io.slurmcoroner.schemas.ResumeCode;
import io.slurmcoroner.schemas.Severity;
import io.slurmcoroner.schemas.TimelineEntry;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which part an outage or a hang names, and what follows from it. */
class BlameTest {
    private static final String XID_79 =
            "NVRM: Xid (PCI:0000:9a:00): 79, pid=7, name=python, GPU has fallen off the bus.";
    private static final String NFS = "nfs: server home1 not responding, still trying";
    private static final String BOOT = "Linux version 5.14.0 (builder@example) #1 SMP";
    private static final String SITE = """
            [hsn-down]
            match = ^cxi_ss1 {adapter} {device}: link is out
            weight = fault
            part = network
            remedy = reboot
            text = The port {device} lost its link.

            [our-words]
            part = cooling
            reason-names = Lüfter
            reason-trouble = defekt
            """;

    private final Story story = new Story();

    /** The last outage or hang. */
    private Incident incident() {
        List<Incident> all = story.incidents().stream()
                .filter(each -> each.getKind() == IncidentKind.node_outage || Incidents.isHang(each))
                .sorted(Comparator.comparing(Incident::getStartedAt))
                .toList();
        return all.get(all.size() - 1);
    }

    private List<ResumeCode> against() {
        return incident().getResume().getAgainst().stream()
                .map(Objection::getCode)
                .distinct()
                .toList();
    }

    private String advice() {
        return incident().getActions().stream().map(Action::getReason).collect(Collectors.joining("\n"));
    }

    @Test
    void aReasonThatNamesABrokenPartCountsButPagesNoMoreThanBefore() {
        Incident incident = story.drain(0, "a1", "bad DIMM B2").incident();

        assertThat(incident.getSummary()).isEqualTo("a1 drained: \"bad DIMM B2\"; likely part: memory (DIMM B2)");
        assertThat(incident.getCountsAgainstNode()).isTrue();
        assertThat(incident.getSeverity()).isEqualTo(Severity.info);
        assertThat(incident.getOutage().getReasonClass()).isEqualTo(ReasonClass.other);
        assertThat(against()).contains(ResumeCode.fault);
        assertThat(advice()).contains("Inspect the memory (DIMM B2)");
    }

    @Test
    void oneThatTheKernelBearsOutIsAHealthChecks() {
        story.kernel("a1", -60, XID_79)
                .kernel("a1", -59.999, "NVRM: GPU 0000:9a:00.0: GPU serial number is 1650000000001.")
                .drain(0, "a1", "GPU fell off bus (dcgm)");
        Incident incident = incident();

        assertThat(List.<Object>of(
                        incident.getPart(), incident.getDevice(), incident.getSerial(), incident.getRemedy()))
                .containsExactly(Part.gpu, "0000:9a:00", "1650000000001", Remedy.reboot);
        assertThat(incident.getOutage().getReasonClass()).isEqualTo(ReasonClass.health_check);
        assertThat(incident.getCurrent().getReasonClass()).isEqualTo(ReasonClass.health_check);
        assertThat(incident.getSeverity()).isEqualTo(Severity.warning);
        assertThat(incident.getAdminReasonAt()).isNull();
        assertThat(incident.getSummary()).contains("broken part: GPU (0000:9a:00)");
    }

    @Test
    void aRebootIsAdvisedUntilTheNodeHasBooted() {
        story.kernel("a1", -60, XID_79).drain(0, "a1", "NHC: check 14 failed");
        assertThat(incident().getActions())
                .extracting(Action::getCommand)
                .contains(List.of("scontrol", "reboot", "a1"));

        story.kernel("a1", 2000, BOOT);
        assertThat(incident().getActions()).extracting(Action::getKind).doesNotContain(ActionKind.reboot);
        assertThat(against()).doesNotContain(ResumeCode.fault);
        assertThat(incident().getPart()).isEqualTo(Part.gpu);
    }

    @Test
    void aTimeoutOfTheGpusFirmwareCallsForAReset() {
        story.kernel("a1", -60, "NVRM: Xid (PCI:0000:9a:00): 119, Timeout waiting for RPC from GSP")
                .drain(0, "a1", "NHC: check 14 failed");

        assertThat(advice()).contains("a GPU (0000:9a:00) calls for a reset");
    }

    @Test
    void aKernelLineCountsForFifteenMinutesAndIsShown() {
        story.kernel("a1", -890, XID_79).drain(0, "a1", "NHC: check 14 failed");
        assertThat(incident().getSummary()).contains("likely part: GPU");
        assertThat(incident().getNearby()).extracting(TimelineEntry::getLine).contains(XID_79);

        assertThat(new Story()
                        .kernel("a1", -910, XID_79)
                        .drain(0, "a1", "NHC: check 14 failed")
                        .incidents())
                .noneMatch(each -> each.getKind() == IncidentKind.node_outage
                        && each.getPart() != null
                        && each.getContinues() == null);
    }

    @Test
    void theKernelGoesBeforeTheReason() {
        story.kernel("a1", -30, "mlx5_core 0000:5e:00.0 ens1f0: Link down")
                .kernel("a1", -10, NFS)
                .drain(0, "a1", "NHC: check_fs_mount: /home not mounted");

        assertThat(incident().getPart()).isEqualTo(Part.network);
    }

    @Test
    void aFileServerThatIsAwayDoesNotOverruleABadDimm() {
        story.kernel("a1", -10, NFS).drain(0, "a1", "bad DIMM");

        assertThat(incident().getPart()).isEqualTo(Part.memory);
        assertThat(incident().getSeverity()).isEqualTo(Severity.info);
    }

    @Test
    void aFileServerThatHadAnsweredAgainIsNotBlamed() {
        story.kernel("a1", -300, NFS).kernel("a1", -290, "nfs: server home1 OK").drain(0, "a1", "NHC: check 14 failed");

        assertThat(incident().getPart()).isNull();
    }

    @Test
    void aFaultFromBeforeTheLastBootIsNotBlamedAgain() {
        story.kernel("a1", -800, XID_79).kernel("a1", -400, BOOT).drain(0, "a1", "Prolog error");

        assertThat(incident().getPart()).isNull();
    }

    @Test
    void butAMachineCheckExplainsTheRebootThatFollowed() {
        story.kernel("a1", -200, "Kernel panic - not syncing: Fatal machine check")
                .kernel("a1", -60, BOOT)
                .controller(0, "validate_node_specs: Node a1 unexpectedly rebooted boot_time=1 last response=2");

        assertThat(incident().getPart()).isEqualTo(Part.cpu);
    }

    @Test
    void workIsNoFaultWhateverTheKernelLogsMeanwhile() {
        story.drain(0, "a1", "firmware update").kernel("a1", 30, "mlx5_core 0000:5e:00.0 ens1f0: Link down");

        assertThat(incident().getPart()).isNull();
        assertThat(incident().getCountsAgainstNode()).isFalse();
    }

    @Test
    void aDrainThatSaysNothingIsAFaultOnlyIfAPartHadFailedBeforeIt() {
        story.drain(0, "a1", "ticket 4711").kernel("a1", 30, "mlx5_core 0000:5e:00.0 ens1f0: Link down");
        assertThat(incident().getCountsAgainstNode()).isFalse();

        story.kernel("a1", -30, XID_79);
        assertThat(incident().getPart()).isEqualTo(Part.gpu);
        assertThat(incident().getCountsAgainstNode()).isTrue();
    }

    @Test
    void aLaterReasonCanNameThePart() {
        story.controller(0, "error: Nodes a1 not responding, setting DOWN")
                .controller(7200, "update_node: node a1 reason set to: PSU 2 dead");

        assertThat(incident().getPart()).isEqualTo(Part.power);
        assertThat(incident().getOutage().getReasonClass()).isEqualTo(ReasonClass.not_responding);
    }

    @Test
    void anyPartThatFailedUnderAHangIsItsLikelyCauseAndStandsAgainstAResume() {
        story.hang("a1", 0, 7, 1001).kernel("a1", -100, "mlx5_core 0000:5e:00.0 ens1f0: Link down");
        assertThat(incident().getSummary()).contains("likely cause: the network (ens1f0)");
        assertThat(against()).containsExactly(ResumeCode.fault);

        story.kernel("a1", 400, "mlx5_core 0000:5e:00.0 ens1f0: Link up");
        assertThat(against()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {32, 63, 94})
    void aCodeThatIsNoFaultIsShownBesideAHangAndBlamesNothing(int xid) {
        story.hang("a1", 0, 7, 1001)
                .kernel("a1", -10, "NVRM: Xid (PCI:0000:9a:00): " + xid + ", pid=7, name=python, Ch 8");

        assertThat(incident().getPart()).isNull();
        assertThat(incident().getNearby()).hasSize(1);
        assertThat(against()).isEmpty();
    }

    @Test
    void anUnknownCodeIsAHintWhichNamesThePartButNoRemedy() {
        story.hang("a1", 0, 7, 1001).kernel("a1", -10, "NVRM: Xid (PCI:0000:9a:00): 201, Something new");

        assertThat(incident().getSummary()).contains("Xid 201");
        assertThat(incident().getDevice()).isEqualTo("0000:9a:00");
        assertThat(incident().getRemedy()).isNull();
        assertThat(against()).containsExactly(ResumeCode.fault);
    }

    @Test
    void aBrokenNodeInServiceIsToBeDrainedWithAReasonThatHoldsNoTextOfItsLog() {
        Incident fault = story.kernel("a1", 0, "EDAC MC0: 1 UE on $(reboot) (channel:1)")
                .start(1000, 9, "a2")
                .incident();

        assertThat(fault.getActions())
                .extracting(Action::getKind)
                .containsExactly(ActionKind.drain, ActionKind.investigate);
        assertThat(fault.getActions().get(0).getCommand())
                .containsExactly("scontrol", "update", "NodeName=a1", "State=DRAIN", "Reason=memory fault");
        assertThat(fault.getActions()).flatExtracting(Action::getCommand).noneMatch(word -> word.contains("$("));
    }

    @Test
    void aHangDaysAfterAGpuFellOffIsNotToBeResumed() {
        story.kernel("a1", -300_000, XID_79).hang("a1", 0, 7, 1001);

        assertThat(incident().getSummary()).contains("likely cause: a GPU (0000:9a:00)");
        assertThat(against()).containsExactly(ResumeCode.fault);
    }

    @Test
    void aSiteAddsAKernelLineOfItsOwn() {
        String line = "cxi_ss1 0000:21:00.0 hsn0: link is out";
        story.kernel("a1", -10, line).drain(0, "a1", "NHC: check 14 failed");
        assertThat(incident().getPart()).isNull();

        story.withCatalogue(SITE);
        assertThat(incident().getDevice()).isEqualTo("hsn0");
        assertThat(Catalogue.kernelWordings(List.of(Catalogue.BUILT_IN.with("site", SITE)))
                        .sieve()
                        .mayMatter(line))
                .isTrue();
    }

    @Test
    void aSiteAddsWordsForReasons() {
        assertThat(story.withCatalogue(SITE)
                        .drain(0, "a1", "Ticket 4711: LÜFTER defekt")
                        .incident()
                        .getPart())
                .isEqualTo(Part.cooling);
    }

    @Test
    void aSitesOwnTextLeavesAFaultAFaultAndRoutineSilencesIt() {
        story.kernel("a1", -10, XID_79).drain(0, "a1", "NHC: check 14 failed");

        story.withCatalogue("[gpu-off-the-bus]\nmatch = fallen off the bus\ntext = Call Kim.");
        assertThat(incident().getPart()).isEqualTo(Part.gpu);
        story.withCatalogue("[quiet]\nmatch = (PCI:0000:9a:00): 79\nroutine = true");
        assertThat(incident().getPart()).isNull();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "part = network|part = nic|part is \"nic\"; use gpu, memory",
                "weight = fault|# none|it needs a weight",
                "part = network|# none|it needs a part",
                "remedy = reboot|where = code in 1-3|uses {code}",
                "remedy = reboot|where = device is hsn0|such as: xid in",
                "^cxi_ss1 {adapter} {device}: link is out|cxi0 {adapter} {device}: out|7 fixed characters",
                "part = cooling|# none|needs the part that its words name",
                "part = cooling|match = Lüfter steht|takes only part"
            })
    void aBrokenEntryIsRefusedWithTheWayOut(String right, String wrong, String why) {
        assertThatThrownBy(() -> Catalogue.BUILT_IN.with("site", SITE.replace(right, wrong)))
                .isInstanceOf(Failure.class)
                .hasMessageContaining(why);
    }
}

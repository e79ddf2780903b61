package io.slurmcoroner.engine.rules.part;

import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.engine.explain.Catalogue;
import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.support.Soup;
import io.slurmcoroner.engine.support.Story;
import io.slurmcoroner.input.facts.ClusterFact;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.schemas.Part;
import io.slurmcoroner.schemas.Remedy;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KernelFaultsTest {
    private static final String XID = "NVRM: Xid (PCI:0000:9a:00): ";
    private static final String PORT = "mlx5_core 0000:5e:00.0 ens1f0: ";
    private static final String BOOT = "Linux version 5.14.0 (builder@example) #1 SMP";

    private final Story story = new Story();

    private void logs(double seconds, String text) {
        story.kernel("a1", seconds, text);
    }

    private List<Fact> lines() {
        return Evidence.sorted(story.facts().stream().map(ClusterFact::fact).toList());
    }

    private List<PartFault> faults() {
        return KernelFaults.in(lines(), Catalogue.BUILT_IN);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "NVRM: Xid (PCI:0000:9a:00): 79, pid='<unknown>', name=<unknown>, GPU has fallen off the bus.|gpu|0000:9a:00|reboot",
                "NVRM: GPU 0000:9A:00.0: GPU has fallen off the bus.|gpu|0000:9a:00|reboot",
                "NVRM: Xid (0000:9a:00): 48, An uncorrectable double bit error (DBE) has been detected|gpu|0000:9a:00|reset",
                "NVRM: Xid (PCI:0000:9a:00): 54, Auxiliary power is not connected|gpu|0000:9a:00|inspect",
                "NVRM: Xid (PCI:0000:9a:00): 149, NETIR_LINK_EVT  Fatal   XC0 i0 Link 08 (0x026001c6 0x0)|gpu|0000:9a:00|reset",
                "nvidia-nvswitch1: SXid (PCI:0000:86:00.0): 20034, Fatal, Link 30 LTSSM Fault Up|gpu|0000:86:00|reset",
                "amdgpu 0000:83:00.0: amdgpu: GPU reset(2) failed|gpu|0000:83:00|reboot",
                "EDAC MC1: 1 UE on DIMM_B2 (channel:1 slot:0)|memory|DIMM_B2|inspect",
                "Kernel panic - not syncing: Fatal local machine check|cpu||inspect",
                "nvidia 0000:9a:00.0: AER: PCIe Bus Error: severity=Uncorrected (Fatal), type=Inaccessible|gpu|0000:9a:00|reboot",
                "pcieport 0000:3a:00.0: AER: Uncorrected (Non-Fatal) error received: 0000:3b:00.0|board|0000:3b:00|reboot",
                "mlx5_core 0000:5e:00.0 ens1f0: Link down|network|ens1f0|inspect",
                "critical medium error, dev nvme0n1, sector 2048 op 0x0:(READ)|disk|nvme0n1|inspect",
                "nfs: server home1 not responding, still trying|filesystem|home1|inspect",
                "LustreError: 167-0: work-OST0004-osc-ffff: This client was evicted by work-OST0004; in progress|filesystem|work-OST0004|restart_program"
            },
            quoteCharacter = '`')
    void aFaultNamesItsPartItsDeviceAndWhatItCallsFor(String line, Part part, String device, Remedy remedy) {
        logs(0, line);

        assertThat(faults()).containsExactly(new PartFault(part, device, null, remedy, lines().get(0)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                XID + "13, Graphics Exception: ESR 0x504648=0x1000e",
                XID + "32, pid=7, name=python, Channel ID 00000008 intr 00040000",
                XID + "94, pid=7, name=python, Contained: SM (0x1). RST: No, D-RST: No",
                XID + "63, Row Remapper: New row marked for remapping",
                XID + "145, RLW_RXPIPE Nonfatal XC0 i0 Link 00 (0x04000000 0x0)",
                XID + "201, Something new",
                "nvidia-nvswitch1: SXid (PCI:0000:86:00.0): 12028, Non-fatal, Link 32 egress error",
                "EDAC MC0: 1 CE memory read error on DIMM_A1 (channel:0 slot:0)",
                "pcieport 0000:3a:00.0: PCIe Bus Error: severity=Corrected, type=Physical Layer, (Receiver ID)",
                "amdgpu 0000:83:00.0: amdgpu: 2 correctable hardware errors detected in umc block",
                "blk_update_request: I/O error, dev loop3, sector 2048 op 0x0:(READ)",
                "{2}[Hardware Error]: event severity: corrected"
            })
    void aProgramsOwnFaultAWarningOrAnUnknownCodeIsReadButIsNoFault(String line) {
        logs(0, line);

        assertThat(lines()).hasSize(1);
        assertThat(faults()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                XID + "31, pid=7, name=x): 79, Ch 00000008, MMU Fault",
                "process '/tmp/NVRM: Xid (PCI:0000:9a:00): 79, x' started with executable stack",
                "EDAC MC0: 1 UE [7]: segfault at 0 ip 1 sp 2 error 4 in a on b (c[400000+1000]",
                "NVRM: [7]: segfault at 0 ip 1 sp 2 error 4 in fallen off the bus[400000+1000]"
            })
    void aProgramsNameCannotMakeAFault(String line) {
        logs(0, line);

        assertThat(faults()).isEmpty();
    }

    @Test
    void theDriversVerdictGoesBeforeTheClassOfTheCode() {
        logs(0, XID + "119, pid=7, name=nvidia-smi, Timeout waiting for RPC from GSP");
        logs(0, "NVRM: Xid (PCI:0000:3b:00): 119, Timeout waiting for RPC from GSP");
        logs(2, XID + "154, GPU recovery action changed from 0x0 (None) to 0x2 (Node Reboot Required)");

        assertThat(faults())
                .extracting(fault -> fault.device() + " " + fault.remedy())
                .containsExactly("0000:3b:00 reset", "0000:9a:00 reboot", "0000:9a:00 reboot");
    }

    @Test
    void aBoardsSerialNumberBelongsToTheGpuThatWasNamedBeforeIt() {
        logs(0, "NVRM: GPU at PCI:0000:3b:00: GPU-0a1b");
        logs(0.001, "NVRM: GPU Board Serial Number: 111");
        logs(0.002, "NVRM: GPU at PCI:0000:9a:00: GPU-0c1d");
        logs(0.003, "NVRM: GPU Board Serial Number: 222");
        logs(0.004, XID + "79, GPU has fallen off the bus.");

        assertThat(faults()).extracting(PartFault::serial).containsExactly("222");
    }

    @Test
    void aSerialNumberThatCouldBeEitherGpusIsLeftOut() {
        logs(0, "NVRM: GPU at PCI:0000:3b:00: GPU-0a1b");
        logs(0, "NVRM: GPU at PCI:0000:9a:00: GPU-0c1d");
        logs(0, "NVRM: GPU Board Serial Number: 111");
        logs(0, XID + "79, GPU has fallen off the bus.");

        assertThat(faults().get(0).serial()).isNull();
    }

    @Test
    void aPortThatHasNoLinkAfterABootIsNoFaultUntilItHasHadOne() {
        logs(0, BOOT);
        logs(40, PORT + "Link down");
        logs(40, "mlx5_core 0000:5e:00.1 ens1f1: Link down");
        logs(45, PORT + "Link up");
        assertThat(faults()).isEmpty();

        logs(300, PORT + "Link down");
        assertThat(faults())
                .extracting(PartFault::at)
                .containsExactly(Story.at(300).toEpochMilli());
    }

    @Test
    void soIsOneWhoseDriverHasJustStarted() {
        logs(0, "mlx5_core 0000:5e:00.0: firmware version: 28.39.1002");
        logs(4, PORT + "Link down");

        assertThat(faults()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                PORT + "Link down|" + PORT + "Link up|true",
                PORT + "Link down|mlx5_core 0000:5e:00.1 ens1f1: Link up|false",
                XID + "79, GPU has fallen off the bus.|" + BOOT + "|true",
                XID + "48, DBE|" + XID
                        + "154, GPU recovery action changed from 0x1 (GPU Reset Required) to 0x0 (None)|true",
                "amdgpu 0000:83:00.0: amdgpu: GPU reset begin!|amdgpu 0000:83:00.0: amdgpu: GPU reset(1) succeeded!|true",
                "amdgpu 0000:83:00.0: amdgpu: RAS records:130 exceed threshold:128|amdgpu 0000:83:00.0: amdgpu: GPU reset(1) succeeded!|false",
                "nfs: server home1 not responding, still trying|nfs: server home1 OK|true",
                "nfs: server home1 not responding, still trying|nfs: server home2 OK|false",
                "ceph: mds0 reconnect denied|nfs: server home1 OK|false"
            })
    void onlyItsOwnDevicesRecoveryOrABootMendsAFault(String fault, String later, boolean mends) {
        logs(-5000, later);
        logs(0, fault);
        logs(60, later);

        assertThat(KernelFaults.mends(lines().get(2), faults().get(0), Catalogue.BUILT_IN))
                .isEqualTo(mends);
        assertThat(KernelFaults.mends(lines().get(0), faults().get(0), Catalogue.BUILT_IN))
                .isFalse();
    }

    @Test
    void aGpuIsNamedBeforeTheBusThatLostItAndTheSwitchesThatFollow() {
        logs(0, "pcieport 0000:98:00.0: pciehp: Slot(5): Link Down");
        logs(1, XID + "119, Timeout waiting for RPC from GSP");
        logs(2, XID + "79, GPU has fallen off the bus.");
        logs(13, "nvidia-nvswitch1: SXid (PCI:0000:86:00.0): 20034, Fatal, Link 30 LTSSM Fault Up");

        assertThat(KernelFaults.chief(faults()))
                .isEqualTo(new PartFault(Part.gpu, "0000:9a:00", null, Remedy.reboot, lines().get(1)));
    }

    @Test
    void aFloodLeavesEachDevicesFaultsMendVerdictAndSerialInAnyOrder() {
        Random chance = new Random(1);
        for (int i = 0; i < 150; i++) {
            logs(i / 3.0, "nfs: server fs" + i + " not responding, still trying");
            logs(i / 3.0, XID + "119, Timeout " + i);
        }
        List<String> needed = List.of(
                PORT + "Link down",
                PORT + "Link up",
                "NVRM: GPU 0000:9a:00.0: GPU serial number is 77.",
                XID + "154, GPU recovery action changed from 0x0 (None) to 0x2 (Node Reboot Required)");
        needed.forEach(line -> logs(20 + needed.indexOf(line), line));
        List<Fact> atOnce = HostMinutes.bounded(lines(), Catalogue.BUILT_IN);

        List<Fact> kept = List.of();
        for (Fact line : Soup.scrambled(lines(), chance)) {
            kept = HostMinutes.bounded(Evidence.sorted(kept, List.of(line)), Catalogue.BUILT_IN);
        }

        assertThat(kept).isEqualTo(atOnce).hasSizeLessThan(30);
        assertThat(kept)
                .extracting(line -> line.line().text())
                .containsAll(needed)
                .contains(XID + "119, Timeout 0", XID + "119, Timeout 149");
    }
}

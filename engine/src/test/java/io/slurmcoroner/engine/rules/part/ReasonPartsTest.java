package io.slurmcoroner.engine.rules.part;

import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.engine.explain.Catalogue;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.outage.ReasonClasses;
import io.slurmcoroner.engine.text.Terms;
import io.slurmcoroner.schemas.Part;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReasonPartsTest {
    private static ReasonParts.Named named(String reason) {
        return ReasonParts.in(reason, ReasonClasses.of(reason, Rules.DEFAULTS), "gpu07", Catalogue.BUILT_IN);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "gpu3 has uncorrectable ECC errors|gpu|GPU 3",
                "RMA 1234 GPU3 DO NOT RESUME|gpu|GPU 3",
                "GPU failed after the driver update|gpu|",
                "gres/gpu count reported lower than configured (7 < 8)|gpu|",
                "NHC: gpu07: check_fs_mount: /lustre/scratch not mounted|filesystem|/lustre/scratch",
                "NHC: check_hw_ib: No IB port mlx5_3:1 is ACTIVE|network|mlx5_3:1",
                "GPUs are fine, dimm b2 failing|memory|DIMM B2",
                "DIMM A7 replacement : Not responding|memory|DIMM A7",
                "CPU fan failed|cooling|",
                "fan 3|cooling|fan 3",
                "smoke from PSU 2|power|PSU 2",
                "won't power on|power|",
                "bad disk: sdb|disk|sdb",
                "MCE on cpu 12|cpu|CPU 12",
                "riser needs reseating|board|",
                "CUDA out of memory on an idle node|software|"
            })
    void aReasonNamesItsPartAndItsDevice(String reason, Part part, String device) {
        assertThat(named(reason)).isEqualTo(new ReasonParts.Named(part, device));
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "other")
    void theReasonThatIsAdvisedForADrainNamesItsPartAgain(Part part) {
        assertThat(named(Terms.of(part) + " fault").part()).isEqualTo(part);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "BIOS update",
                "GPU driver upgrade",
                "network maintenance, link down until noon",
                "reserved for the GPU course",
                "kim needs the GPUs",
                "adding memory",
                "powered down to save power",
                "gpu07 is broken",
                "bad gpu node",
                "Not responding",
                "NO NETWORK ADDRESS FOUND",
                "Kill task failed",
                "Prolog error: 571 xid 13 errors",
                "kernel update : reboot issued : reboot timed out",
                "GCP Error: Quota GPUS_ALL_REGIONS exceeded",
                ""
            })
    void workUseAndTroubleWithNoPartNameNone(String reason) {
        assertThat(named(reason)).isNull();
    }
}

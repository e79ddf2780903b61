package io.slurmcoroner.views.status;

import static io.slurmcoroner.views.support.Examples.KILLED;
import static io.slurmcoroner.views.support.Examples.hours;
import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.TimelineEntry;
import io.slurmcoroner.views.model.NodeId;
import io.slurmcoroner.views.support.Examples;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VendorEvidenceTest {
    private static String of(Incident fault) {
        return String.join("\n", VendorEvidence.of(new NodeId("lab", "gpu1"), Examples.fromLogs(List.of(fault))));
    }

    @Test
    void itHasThePartAndTheReasonButNobodyWhomTheReasonNames() {
        Incident fault = Examples.gpuFault("gpu1", KILLED, hours(2), 77);
        fault.getOutage().setReason("GPU lost under llama-7b of alice [bob@2026-03-05T10:15:02]");

        assertThat(of(fault))
                .contains(
                        "2026-03-05 10:15:02 UTC  GPU 0000:9a:00, serial 1324",
                        "GPU lost under [name] of [name]",
                        "Jobs that it probably ended: 1")
                .doesNotContain("alice", "llama", "bob", "1001");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "NVRM: Xid (PCI:0000:9a:00): 79, pid=41234, name=secret, GPU has fallen off the bus.",
                "NVRM: Xid (PCI:0000:9a:00): 48, pid=41234, name=my, secret, Ch 00000008",
                "amdgpu 0000:9a:00.0: amdgpu: Process information: process secret pid 41234 thread secret pid 41234",
                "Memory failure: 0x3c5c: Sending SIGBUS to secret:41234 due to hardware memory corruption",
                "INFO: task my secret:41234 blocked for more than 120 seconds.",
                "Out of memory: Killed process 41234 (secret) total-vm:100kB",
                "CPU: 3 PID: 41234 Comm: secret Tainted: P"
            })
    void aKernelLineKeepsAllButTheNameOfTheProcess(String line) {
        Incident fault = Examples.gpuFault("gpu1", KILLED, null);
        fault.setTimeline(List.of(
                new TimelineEntry(KILLED, "kernel", "gpu1", line), Examples.line(KILLED, "gpu1", "secret of slurmd")));

        assertThat(of(fault)).contains(line.substring(0, 10), "41234").doesNotContain("secret");
    }
}

package io.slurmcoroner.input.parse;

import static io.slurmcoroner.input.parse.Lines.TIME;
import static io.slurmcoroner.input.parse.Lines.dropped;
import static io.slurmcoroner.input.parse.Lines.fact;
import static io.slurmcoroner.input.parse.Lines.in;
import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.input.facts.Details;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Source;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class KernelAndProbeTest {
    private static final String KERNEL = "Mar  5 10:15:02 gx11 kernel: ";
    private static final String NFS = "nfs: server home1 not responding, still trying";
    static final String PROBE =
            "job=7352 step=4294967291 pid=12 state=D wchan=- stack=fuse_open,vfs_open comm=a state=R";

    static Stream<Arguments> kernelLines() {
        return Lines.table("kernel.tsv").stream().map(row -> Arguments.of((Object[]) row));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("kernelLines")
    void troubleNamesItsServerOrDeviceAndChatterIsNoise(String kind, String line, String text) {
        if (kind.equals("NOISE")) {
            assertThat(dropped(KERNEL + line)).isEqualTo(DropReason.NOISE);
            return;
        }
        Fact fact = fact(KERNEL + line);
        assertThat(fact.kind().name()).isEqualTo(kind);
        assertThat(fact.message().text()).isEqualTo(text);
        assertThat(Sieve.mayMatter(line)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                KERNEL,
                KERNEL + "[ 8812.004711] ",
                "[Thu Mar  5 10:15:02 2026] ",
                "[8812.004711][ T4410] ",
                "kernel: ",
                ""
            })
    void syslogAndDmesgGiveTheSameText(String head) {
        Fact fact = fact(head + NFS);
        assertThat(fact.line().source()).isEqualTo(Source.KERNEL);
        assertThat(fact.line().text()).isEqualTo(NFS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"slurmd-gx11.log", "slurm-5.out"})
    void usersCannotSpeakForTheKernel(String file) {
        assertThat(dropped(in(file, KERNEL + NFS))).isEqualTo(DropReason.NOISE);
        assertThat(dropped(in(file, NFS))).isEqualTo(DropReason.NOISE);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                TIME + "coroner-probe: ",
                "Mar  5 10:15:02 gx11 coroner-probe[9]: ",
                "Mar  5 10:15:02 gx11 coroner-probe: coroner-probe: ",
                "Mar  5 10:15:02 gx11 slurmd: " + TIME + "coroner-probe: "
            })
    void theProbeDescribesAProcessWhateverItIsCalled(String head) {
        Fact fact = fact(in("slurmd-gx11.log", head + PROBE));
        assertThat(fact.line().source()).isEqualTo(Source.PROBE);
        assertThat(fact.line().text()).isEqualTo("coroner-probe: " + PROBE);
        assertThat(fact.message().step()).isEqualTo("batch");
        assertThat(fact.message().details())
                .isEqualTo(new Details.Probed(12, "D", "a state=R", null, List.of("fuse_open", "vfs_open")));
    }

    @Test
    void aDeepStackIsCut() {
        Fact fact = fact(TIME + "coroner-probe: " + PROBE.replace("stack=", "stack=" + "f,".repeat(40)));
        assertThat(((Details.Probed) fact.message().details()).stack()).hasSize(16);
    }

    @Test
    void usersCannotSpeakForTheProbe() {
        assertThat(fact(TIME + "[7352.batch] error: coroner-probe: " + PROBE).kind())
                .isEqualTo(Kind.ERROR);
        assertThat(dropped(in("slurm-5.out", TIME + "coroner-probe: " + PROBE))).isEqualTo(DropReason.NOISE);
    }
}

package io.slurmcoroner.engine.explain;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.rules.part.HostMinutes;
import io.slurmcoroner.engine.rules.part.KernelFaults;
import io.slurmcoroner.engine.rules.part.PartFault;
import io.slurmcoroner.engine.rules.part.ReasonParts;
import io.slurmcoroner.engine.support.Story;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.input.facts.ClusterFact;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.schemas.ReasonClass;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** To fuzz: {@code JAZZER_FUZZ=1 ./mvnw -Dquick -pl engine -am test -Dtest=PartsFuzzTest -Dsurefire.failIfNoSpecifiedTests=false}. */
class PartsFuzzTest {
    static List<byte[]> seeds() {
        Stream<String> kernel = Catalogue.BUILT_IN.entries().stream()
                .filter(entry -> entry.device() != null)
                .map(entry -> entry.examples().get(0).replaceFirst("^kernel: ", ""));
        Stream<String> others = Stream.of(
                "NHC: check_hw_ib: No IB port mlx5_3:1 is ACTIVE",
                "GPUs are fine, dimm b2 failing : Not responding",
                "NVRM: GPU at PCI:0000:3b:00: GPU-0a\nNVRM: GPU Board Serial Number: 7\nNVRM: Xid (PCI:0000:3b:00): 79, x",
                "[a]\nmatch = ^card {device} says {code} today\nwhere = code in 1-3, x\nweight = fault\npart = gpu\nremedy = reset\ntext = It says {code}.",
                "[b]\npart = cooling\nreason-names = pump*, cold plate\nreason-work = flush");
        return Stream.concat(kernel, others)
                .map(text -> text.getBytes(StandardCharsets.UTF_8))
                .toList();
    }

    /** Runs the seeds, and with JAZZER_FUZZ=1 fuzzes from them. */
    @MethodSource("seeds")
    @FuzzTest(maxDuration = "10m")
    void anyTextAsKernelLinesAsAReasonOrAsACatalogue(byte[] bytes) {
        String text = new String(bytes, StandardCharsets.UTF_8);
        asKernelLines(text);
        ReasonParts.Named named = ReasonParts.in(text, ReasonClass.other, "a1", Catalogue.BUILT_IN);
        assertThat(named == null || named.device() == null ? "" : named.device())
                .hasSizeLessThan(80)
                .doesNotContain("\n");
        if (text.startsWith("[")) {
            asCatalogue(text);
        }
    }

    private static void asKernelLines(String text) {
        Story story = new Story();
        text.lines().limit(20).forEach(line -> story.kernel("a1", 0, line));
        List<Fact> lines =
                Evidence.sorted(story.facts().stream().map(ClusterFact::fact).toList());
        for (PartFault fault : KernelFaults.in(lines, Catalogue.BUILT_IN)) {
            assertThat(Story.PARSING
                            .kernel()
                            .sieve()
                            .mayMatter(fault.line().line().text()))
                    .isTrue();
            assertThat(fault.line().kind().subject())
                    .as("it is filed under its host")
                    .isEqualTo(Kind.Subject.HOST);
            assertThat(String.valueOf(fault.device())).hasSizeLessThan(140);
            assertThat(KernelFaults.mends(fault.line(), fault, Catalogue.BUILT_IN))
                    .isFalse();
        }
        List<Fact> kept = HostMinutes.bounded(lines, Catalogue.BUILT_IN);
        assertThat(HostMinutes.bounded(kept, Catalogue.BUILT_IN)).isEqualTo(kept);
    }

    private static void asCatalogue(String text) {
        try {
            Catalogue site = Catalogue.BUILT_IN.with("site", text);
            Catalogue.kernelWordings(List.of(site));
            ReasonParts.in(text, ReasonClass.health_check, "a1", site);
        } catch (Failure refused) {
            assertThat(refused).hasMessageStartingWith("site: ");
        }
    }
}

package io.slurmcoroner.input.parse;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.slurmcoroner.input.envelope.RawLine;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.facts.Line;
import io.slurmcoroner.input.facts.Source;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.provider.MethodSource;

/** To fuzz: {@code JAZZER_FUZZ=1 ./mvnw -Dquick -pl engine -am test '-Dtest=LineParserFuzzTest#anyLine*'}. */
class LineParserFuzzTest {
    private static final List<String> HEADS = List.of(
            Lines.TIME,
            "[2025-10-26T02:30:00+01:00] ",
            "[Feb 29 10:15:02.4711   28730 slurmstepd   0x7f3a5c0] ",
            "Mär  5 10:15:02 gx11 slurmd[8]: slurmd-gx11: ",
            "<30>1 2026-03-05T10:15:02Z gx11 2.0] 81 - [a b=\"\\]\"] ",
            "Thu 2026-03-05 10:15:02 CET gx11 slurmctld[7]: ",
            "sched: [1843211] ");

    static List<byte[]> seeds() {
        List<String> lines = new ArrayList<>();
        for (String[] row : Lines.table("wordings.tsv")) {
            lines.add(HEADS.get(lines.size() % HEADS.size()) + row[1]);
        }
        for (String[] row : Lines.table("kernel.tsv")) {
            lines.add("[Thu Mar  5 10:15:02 2026] kernel: [ 12.004711] " + row[1]);
        }
        lines.add(Lines.TIME + "coroner-probe: " + KernelAndProbeTest.PROBE);
        return lines.stream().map(line -> line.getBytes(StandardCharsets.UTF_8)).toList();
    }

    /** Runs the seeds, and with JAZZER_FUZZ=1 fuzzes from them. */
    @MethodSource("seeds")
    @FuzzTest(maxDuration = "10m")
    void anyLineKeepsTheParsersPromises(byte[] line) {
        check(line);
    }

    @Test
    void everyTruncationAndManyMutationsKeepThemToo() {
        Random random = new Random(2);
        byte[] marks = "[]().:_+-*9 \0".getBytes(StandardCharsets.UTF_8);
        for (byte[] seed : seeds()) {
            for (int at = 0; at < seed.length; at++) {
                check(Arrays.copyOf(seed, at));
                byte[] mutated = seed.clone();
                mutated[at] = random.nextBoolean() ? marks[random.nextInt(marks.length)] : (byte) random.nextInt();
                check(mutated);
            }
        }
    }

    private static void check(byte[] bytes) {
        String text = new String(bytes, StandardCharsets.UTF_8);
        ShapeMatch.of(LineHead.of(text));
        for (RawLine line : List.of(RawLine.of(text), Lines.from("gx11", text), Lines.in("slurmd.log", text))) {
            if (Lines.parse(line) instanceof Parsed.Recognised recognised) {
                Fact fact = recognised.fact().fact();
                String nodes = fact.message().nodes();
                promise(Sieve.mayMatter(bytes, 0, bytes.length), "the sieve passes what gives a fact", text);
                promise(fact.line().text().length() <= Line.MAX_TEXT, "the text is bounded", text);
                promise(
                        nodes == null || HostList.expand(nodes).stream().allMatch(HostList::isName),
                        "names are plain",
                        text);
                promise(fact.message().job() == null || fact.message().job().id() >= 0, "ids do not overflow", text);
                promise(
                        line.file() == null || fact.line().source() != Source.SLURMCTLD,
                        "a node is no controller",
                        text);
            }
        }
    }

    private static void promise(boolean kept, String promise, String line) {
        if (!kept) {
            throw new AssertionError("broken: " + promise + ": " + line);
        }
    }
}

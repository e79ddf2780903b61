package io.slurmcoroner.input.files;

import static io.slurmcoroner.input.files.SavedFile.BOTH;
import static io.slurmcoroner.input.files.SavedFile.CONTROLLER;
import static io.slurmcoroner.input.files.SavedFile.NODE;
import static io.slurmcoroner.input.files.SavedFile.eachLine;
import static io.slurmcoroner.input.files.SavedFile.paste;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.input.envelope.Carrier;
import io.slurmcoroner.input.envelope.Decoded;
import io.slurmcoroner.input.envelope.EnvelopeDecoder;
import io.slurmcoroner.input.envelope.EnvelopeOptions;
import io.slurmcoroner.input.envelope.EnvelopeWriter;
import io.slurmcoroner.input.envelope.RawLine;
import io.slurmcoroner.input.facts.Timing;
import io.slurmcoroner.input.files.ReadCounts.Skip;
import io.slurmcoroner.input.parse.LineParser;
import io.slurmcoroner.input.parse.ParseOptions;
import io.slurmcoroner.input.parse.Sieve;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileOrderTest {
    private static final String DONE = "[2026-03-05T10:15:02.100] [7352.batch] done with job\n";
    private static final String WITHOUT_TIMES = NODE.replaceAll("(?m)^\\[2026\\S+", "[4410]");
    private static final String CLOCKS_GO_BACK = """
            [2026-10-25T02:20:00.000] update_node: node gx11 state set to DRAINING
            [2026-10-25T02:30:00.000] debug:  backfill: beginning
            [2026-10-25T02:59:00.000] debug:  backfill: beginning
            [2026-10-25T02:01:00.000] debug:  backfill: beginning
            [2026-10-25T02:30:00.000] debug:  backfill: beginning
            [2026-10-25T02:40:00.000] update_node: node gx11 state set to IDLE
            """;

    @Test
    void aKillLineFurtherDownNamesTheHost() {
        assertThat(SavedFile.read("slurmd.log", NODE).hosts()).hasSize(5).containsOnly("gx11");
    }

    @Test
    void evenFromBeyondWhatCanBeHeld(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("slurmd.log"), DONE.repeat(HeldLines.MAX_LINES + 5) + NODE);
        List<String> hosts = new ArrayList<>();
        new LogReader(SavedFile.OPTIONS.sieved(Sieve::mayMatter)).read(file, line -> hosts.add(line.host()));
        assertThat(hosts).hasSize(HeldLines.MAX_LINES + 10).containsOnly("gx11");
    }

    @Test
    void inAPasteOfSeveralNodesEachLineGoesWithItsJob() {
        String other = NODE.replace("gx11", "gx12").replace("7352", "7353");
        assertThat(String.join(" ", paste(NODE + CONTROLLER + other).hosts()).strip())
                .isEqualTo("gx11 ".repeat(5) + " ".repeat(6) + "gx12 ".repeat(5).strip());
    }

    @Test
    void grepAndPdshNameTheHost() {
        assertThat(paste("/var/log/slurmd-gx13.log:" + DONE + "gx14: " + DONE).hosts())
                .containsExactly("gx13", "gx14");
    }

    @Test
    void theGivenNodeBeatsTheHeaderAndTheName() {
        byte[] syslog = "Mar  5 10:15:02 mgmt-name slurmstepd[81]: done with job\n".getBytes(UTF_8);
        assertThat(SavedFile.read("slurmd-gx11.log", syslog, SavedFile.OPTIONS.withNode("gx19"))
                        .hosts())
                .containsExactly("gx19");
    }

    @Test
    void withNoHostAtAllTheWayOutIsNamed() {
        assertThat(SavedFile.read("slurmd.log", DONE).warnings())
                .contains("slurmd.log: line 1")
                .contains("--node");
    }

    @Test
    void aLineWithNoTimeTakesTheOneBeforeItOrElseTheFirst() {
        SavedFile saved = SavedFile.read("slurmd.log", WITHOUT_TIMES);
        String cancel = "2026-03-05T09:13:32Z";
        String verdict = "2026-03-05T09:15:01Z";
        assertThat(saved.times()).containsExactly(cancel, cancel, cancel, verdict, verdict);
        assertThat(saved.facts()).isSorted().allMatch(fact -> fact.line().timing() == Timing.APPROXIMATE);
    }

    @Test
    void aFileWithNoTimesKeepsItsOrderAndSaysSo() {
        SavedFile saved = paste(CONTROLLER.replaceAll("(?m)^\\S+", "slurmctld:"));
        assertThat(saved.facts()).hasSize(6).isSorted().noneMatch(fact -> fact.timed());
        assertThat(saved.warnings()).contains("only the order counts");
    }

    @Test
    void evenNoiseShowsThatTheClocksWentBack() {
        SavedFile saved = SavedFile.read("slurmctld.log", CLOCKS_GO_BACK);
        assertThat(saved.times()).containsExactly("2026-10-25T00:20:00Z", "2026-10-25T01:40:00Z");
        assertThat(saved.warnings()).contains("when the clocks go back");
    }

    @Test
    void aSecondDaemonInAPasteDoesNotTurnTheClocksBack() {
        SavedFile saved = paste(BOTH.replace("03-05T10", "10-25T02"));
        assertThat(saved.times()).hasSize(11).allMatch(time -> time.startsWith("2026-10-25T00"));
    }

    @Test
    void aUsersLinesInADaemonsLogForgeAndChangeNothing() {
        String forged = """
                more of a job's name
                update_node: node gx12 state set to DOWN
                Mar  5 10:15:02 gx12 slurmstepd[81]: [7352.0] done with job
                Mar  5 10:15:02 gx11 kernel: nfs: server home1 not responding, still trying
                {"message":"[7352.0] done with job","host":"gx12"}
                """;
        for (String file : List.of("slurmctld.log", "slurmd.log")) {
            String log = file.equals("slurmd.log") ? NODE : CONTROLLER;
            SavedFile saved = SavedFile.read(file, eachLine(log, line -> line + "\n" + forged));
            assertThat(saved.facts()).isEqualTo(SavedFile.read(file, log).facts());
            assertThat(saved.counts().skipped(Skip.USER_TEXT))
                    .isEqualTo(5 * log.lines().count());
        }
    }

    @Test
    void aUsersGrepPrefixDoesNotChangeWhoseLogItIs() {
        String forged = eachLine(CONTROLLER, line -> "slurmctld.log:" + line);
        assertThat(SavedFile.read("slurmd.log", NODE + forged).facts())
                .isEqualTo(SavedFile.read("slurmd.log", NODE).facts());
    }

    @Test
    void shufflingGluesNothing() {
        List<String> lines =
                new ArrayList<>((BOTH + "7\nfailed\nand so on\n").lines().toList());
        for (int seed = 0; seed < 100; seed++) {
            Collections.shuffle(lines, new Random(seed));
            assertThat(paste(String.join("\n", lines)).facts())
                    .containsExactlyInAnyOrderElementsOf(paste(BOTH).facts());
        }
    }

    @Test
    void eachLineMeansTheSameAfterATripThroughKafka() {
        LineParser parser = new LineParser(new ParseOptions("main", (cluster, host) -> SavedFile.BERLIN));
        EnvelopeDecoder decoder = new EnvelopeDecoder(EnvelopeOptions.defaults("logs"), Sieve::mayMatter);
        String syslog = "Mar  5 10:15:02 gx11 slurmstepd[81]: done with job\n";
        List<RawLine> lines = new ArrayList<>();
        new LogReader(SavedFile.OPTIONS.sieved(Sieve::mayMatter))
                .read(
                        new ByteArrayInputStream((WITHOUT_TIMES + CLOCKS_GO_BACK + syslog).getBytes(UTF_8)),
                        "p.txt",
                        lines::add);
        assertThat(lines).hasSize(8).allSatisfy(line -> {
            Decoded.Lines shipped = (Decoded.Lines) decoder.decode(EnvelopeWriter.write(line), Carrier.of("logs"));
            assertThat(parser.parse(shipped.lines().get(0), SavedFile.NOW))
                    .isEqualTo(parser.parse(line, SavedFile.NOW));
        });
    }
}

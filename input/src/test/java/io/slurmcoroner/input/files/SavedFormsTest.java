package io.slurmcoroner.input.files;

import static io.slurmcoroner.input.files.SavedFile.BOTH;
import static io.slurmcoroner.input.files.SavedFile.CONTROLLER;
import static io.slurmcoroner.input.files.SavedFile.NODE;
import static io.slurmcoroner.input.files.SavedFile.eachLine;
import static io.slurmcoroner.input.files.SavedFile.paste;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Source;
import io.slurmcoroner.input.files.ReadCounts.Skip;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SavedFormsTest {
    private static final List<Fact> CLEAN = paste(BOTH).facts();

    @Test
    void theCleanFileGivesEachLineThatMattersAndCountsTheRest() {
        SavedFile saved = paste(BOTH);
        assertThat(saved.facts()).hasSize(11);
        assertThat(saved.counts().lines()).isEqualTo(14);
        assertThat(saved.counts().skipped(Skip.NOISE)).isEqualTo(3);
        assertThat(saved.counts().warnings()).isEmpty();
    }

    static Stream<Arguments> forms() throws IOException {
        ByteArrayOutputStream members = new ByteArrayOutputStream();
        members.write(PackedFiles.compressed("gz", CONTROLLER));
        members.write(PackedFiles.compressed("gz", NODE));
        return Stream.of(
                Arguments.of("gzip", PackedFiles.compressed("gz", BOTH)),
                Arguments.of("gzip, concatenated", members.toByteArray()),
                Arguments.of("bzip2", PackedFiles.compressed("bzip2", BOTH)),
                Arguments.of("xz", PackedFiles.compressed("xz", BOTH)),
                Arguments.of("zstd", Zstd.compress(BOTH.getBytes(UTF_8))),
                Arguments.of("UTF-16", BOTH.getBytes(UTF_16)),
                form("NUL for a line end", BOTH.replace('\n', '\0')),
                form("byte order marks", "\uFEFF" + CONTROLLER + "\uFEFF" + NODE),
                form("CRLF", BOTH.replace("\n", "\r\n")),
                form("CR", BOTH.replace("\n", "\r")),
                form("no last line end", BOTH.strip()),
                form("copytruncate", "\0".repeat(700_000) + BOTH),
                form("blank lines", BOTH.replace("\n", "\n \n\n")),
                form("no-break spaces", BOTH.replace(' ', '\u00a0')),
                form("colours", BOTH.replace("ERMIN", "\u001b[01;31m\u001b[KERMIN\u001b[m\u001b[K")),
                form("inline code", eachLine(BOTH, line -> "- then ``" + line + "`` came")),
                form(
                        "prose",
                        "Hi,\nthe controller says:\n```\n" + CONTROLLER + "```\nAnd the node:\n" + NODE + "Thanks\n"),
                form(
                        "grep -Hn",
                        eachLine(CONTROLLER, line -> "log/slurmctld.log.1:17:" + line)
                                + eachLine(NODE, line -> "log/slurmd.log-18-" + line)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("forms")
    void eachFormGivesWhatTheCleanFileDoes(String form, byte[] bytes) {
        assertThat(SavedFile.read("paste.txt", bytes, SavedFile.OPTIONS).facts())
                .isEqualTo(CLEAN);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16LE", "UTF-16BE"})
    void utf16WithNoMarkIsRefusedByName(String encoding) throws IOException {
        assertThat(SavedFile.read("paste.txt", BOTH.getBytes(encoding), SavedFile.OPTIONS)
                        .counts()
                        .refusal())
                .asString()
                .contains("UTF-16 with no byte order mark");
    }

    @Test
    void latin1CostsOnlyTheLettersBeyondAscii() {
        SavedFile saved = SavedFile.read("paste.txt", BOTH.getBytes(ISO_8859_1), SavedFile.OPTIONS);

        assertThat(saved.facts()).isEqualTo(paste(BOTH.replace('ü', '\uFFFD')).facts());
        assertThat(saved.warnings()).contains("line 6 has bytes that are not UTF-8");
    }

    @ParameterizedTest
    @ValueSource(strings = {"    ", "\t", "> ", "> > ", ">>", "17:", "    17\t", "slurm  | ", "[pod/a/b] ", "<job> "})
    void soDoesEachPrefix(String prefix) {
        assertThat(paste(eachLine(BOTH, line -> prefix + line)).facts()).isEqualTo(CLEAN);
    }

    @ParameterizedTest
    @MethodSource("widths")
    void soDoesWrappingAtAnyWidth(int width) {
        String words = "(?=.{" + (width + 1) + "})(.{1," + width + "}) ";
        String columns = "(.{" + width + "})(?=.)";
        assertThat(paste(BOTH.replaceAll(words, "$1\n")).facts())
                .as("between words")
                .isEqualTo(CLEAN);
        assertThat(paste(eachLine(BOTH.replaceAll(words, "$1 \n"), line -> "> " + line))
                        .facts())
                .as("in mail")
                .isEqualTo(CLEAN);
        assertThat(paste(BOTH.replaceAll(columns, "$1\n")).facts())
                .as("in a terminal")
                .isEqualTo(CLEAN);
    }

    static IntStream widths() {
        return IntStream.rangeClosed(40, 100);
    }

    @Test
    void aJobsErrorsAreFoundBehindItsOwnOutputAndEachOther() {
        SavedFile saved = SavedFile.read(
                "slurm-7352.out",
                "epoch 3: 61%|██ | 0.4it/sslurmstepd: error: *** JOB 7352 ON gx11 CANCELLED AT 2026-03-05T10:13:32 ***"
                        + "slurmstepd: error: *** STEP 7352.0 ON gx12 CANCELLED AT 2026-03-05T10:13:32 ***\n");
        assertThat(saved.hosts()).containsExactly("gx11", "gx12");
        assertThat(saved.facts()).allMatch(fact -> fact.line().source() == Source.JOB_OUTPUT);
    }

    @Test
    void theJournalsAndDockersJsonIsUnpacked() {
        SavedFile saved = paste("""
                {"MESSAGE":"done with job","_HOSTNAME":"gx11","SYSLOG_IDENTIFIER":"slurmstepd","_PID":"81","__REALTIME_TIMESTAMP":"1772702102100000"}
                {"log":"slurmctld: update_node: node gx11 state set to IDLE\\n","stream":"stderr","time":"2026-03-05T09:40:00.5Z"}
                """);
        assertThat(saved.facts()).extracting(Fact::kind).containsExactly(Kind.STEP_DONE, Kind.NODE_STATE_SET);
        assertThat(saved.times()).containsExactly("2026-03-05T09:15:02.100Z", "2026-03-05T09:40:00.500Z");
        assertThat(saved.facts().get(0).line().pid()).isEqualTo(81);
    }

    @Test
    void aLineThatAPagerCutIsPointedOut() {
        assertThat(paste("Mar 05 10:15:02 head slurmctld[7]: slurmctld: update_node: node gx11 st>\n")
                        .warnings())
                .contains("line 1 is cut off")
                .contains("--no-pager");
    }

    @Test
    void anArchiveThatBreaksOffGivesWhatItHoldsAndSaysSo() throws IOException {
        byte[] whole = PackedFiles.compressed("gz", BOTH);
        SavedFile saved = SavedFile.read("all.gz", Arrays.copyOf(whole, whole.length - 6), SavedFile.OPTIONS);
        assertThat(saved.facts()).isEqualTo(CLEAN);
        assertThat(saved.warnings())
                .contains("all.gz: read only in part: it breaks off after line 14: the data ends early");
    }

    @Test
    void whatIsNoTextIsRefusedByName() {
        assertThat(SavedFile.read("node_state", "\1\2\3a".repeat(99)).counts().refusal())
                .asString()
                .startsWith("node_state: skipped: it is binary data");
        assertThat(SavedFile.read("system.journal", "LPKSHHRH").counts().refusal())
                .asString()
                .contains("journalctl");
    }

    private static Arguments form(String name, String text) {
        return Arguments.of(name, text.getBytes(UTF_8));
    }
}

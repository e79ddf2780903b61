package io.slurmcoroner.input.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import io.slurmcoroner.input.parse.LineParser;
import io.slurmcoroner.input.parse.ParseOptions;
import io.slurmcoroner.input.parse.Parsed;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.CRC32;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.junit.jupiter.api.Test;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZOutputStream;

/** Each input here is larger than the heap that reads it, or would unfold to be. */
class ReaderLimitsTest {
    private static final String DRAIN = "[2026-03-05T10:15:02] update_node: node gx11 state set to DRAINING\n";

    @Test
    void eachLimitHoldsInA256MegabyteHeapAndTheRestGoesOn() throws Exception {
        Process java = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx256m",
                        "-XX:+UseSerialGC",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Reading.class.getName())
                .redirectErrorStream(true)
                .start();
        String output = new String(java.getInputStream().readAllBytes(), UTF_8);
        assertThat(java.waitFor()).as(output).isZero();
        assertThat(output)
                .contains("one line {facts=1} [one line: read only in part: line 1 is longer than 128 KiB")
                .contains("host list {BAD_HOST_LIST=1, facts=1}")
                .contains("no host or time {NOISE=3000, facts=1}")
                .containsPattern("bomb \\{facts=1} \\[bomb: read only in part: .* it unpacks to over 500 times")
                .containsPattern("refused greedy xz: .*memory")
                .containsPattern("refused zeros in a tar: .* over 500 times its size")
                .containsPattern("refused empty lines in a zip: .* over 2 short lines for each")
                .containsPattern("refused endless tar: .* over 200,000 files")
                .containsPattern("refused endless name: .* over 1 MiB of memory");
    }

    static final class Reading {
        private Reading() {}

        public static void main(String[] arguments) throws IOException {
            byte[] drain = DRAIN.getBytes(UTF_8);
            byte[] megabyte = "x".repeat(1 << 20).getBytes(UTF_8);
            read("one line", repeat(new byte[0], megabyte, 300, ("\n" + DRAIN).getBytes(UTF_8)));
            read(
                    "host list",
                    repeat("[4] error: Nodes n[0-999999999] not responding\n".getBytes(UTF_8), drain, 1, new byte[0]));
            read(
                    "no host or time",
                    repeat(new byte[0], ("[5.0] " + "x".repeat(100_000) + "\n").getBytes(UTF_8), 3000, drain));
            read("bomb", repeat(Zstd.compress(drain), Zstd.compress(megabyte), 100_000, Zstd.compress(drain)));
            read("greedy xz", new ByteArrayInputStream(xzThatAsksForAGigabyte(drain)));
            byte[] zeros = Zstd.compress(new byte[1 << 20]);
            read("zeros in a tar", repeat(header("core", TarConstants.LF_NORMAL, 8000L << 20), zeros, 8000, zeros));
            read(
                    "empty lines in a zip",
                    new ByteArrayInputStream(PackedFiles.zip(Map.of("a", "\n".repeat(5_000_000)))));
            byte[] folder = header("a/", TarConstants.LF_DIR, 0);
            read("endless tar", repeat(folder, folder, 300_000, zeros));
            read("endless name", repeat(header("a", TarConstants.LF_GNUTYPE_LONGNAME, 1 << 30), zeros, 1024, zeros));
        }

        private static void read(String name, InputStream in) {
            LineParser parser = new LineParser(new ParseOptions("main", (cluster, host) -> SavedFile.BERLIN));
            Map<String, Integer> outcomes = new TreeMap<>();
            ReadCounts counts = new LogReader(SavedFile.OPTIONS).read(in, name, line -> {
                String outcome = parser.parse(line, SavedFile.NOW) instanceof Parsed.Dropped dropped
                        ? dropped.reason().name()
                        : "facts";
                outcomes.merge(outcome, 1, Integer::sum);
            });
            System.out.println(
                    counts.refusal() != null
                            ? "refused " + counts.refusal()
                            : name + " " + outcomes + " " + counts.unread());
        }

        private static byte[] header(String name, byte type, long size) {
            TarArchiveEntry entry = new TarArchiveEntry(name, type);
            entry.setSize(size);
            byte[] header = new byte[TarConstants.DEFAULT_RCDSIZE];
            entry.writeEntryHeader(header);
            return Zstd.compress(header);
        }

        private static InputStream repeat(byte[] first, byte[] middle, int times, byte[] last) {
            List<InputStream> parts = new ArrayList<>(List.of(new ByteArrayInputStream(first)));
            for (int i = 0; i < times; i++) {
                parts.add(new ByteArrayInputStream(middle));
            }
            parts.add(new ByteArrayInputStream(last));
            return new SequenceInputStream(Collections.enumeration(parts));
        }

        /** Raises the dictionary size in the first block's header, bytes 12 to 23, and mends its checksum. */
        private static byte[] xzThatAsksForAGigabyte(byte[] text) throws IOException {
            ByteArrayOutputStream packed = new ByteArrayOutputStream();
            try (OutputStream out = new XZOutputStream(packed, new LZMA2Options(0))) {
                out.write(text);
            }
            byte[] bytes = packed.toByteArray();
            bytes[16] = 36;
            CRC32 checksum = new CRC32();
            checksum.update(bytes, 12, 8);
            ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).putInt(20, (int) checksum.getValue());
            return bytes;
        }
    }
}

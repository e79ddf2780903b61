package io.slurmcoroner.input.envelope;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.input.support.Shipper;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each limit from both sides, in a process with a 256 MB heap. */
class EnvelopeLimitsTest {
    @Test
    void atALimitARecordIsReadAndPastItRefused(@TempDir Path folder) throws Exception {
        Path output = folder.resolve("out");
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx256m",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-cp",
                        System.getProperty("java.class.path"),
                        SmallHeap.class.getName())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            assertThat(process.waitFor(5, TimeUnit.MINUTES)).isTrue();
        } finally {
            process.destroyForcibly();
        }

        assertThat(Files.readString(output)).isEqualTo("""
                record: 1 read, then a record of over 8388608 bytes
                text line: 1 read, then a line of over 131072 characters
                noise line: 1 dropped, then a line of over 131072 characters
                journal bytes: 1 read, then a line of over 131072 characters
                depth: 1 dropped, then JSON nested deeper than 64 levels, or with an endless key or number
                JSON batch: 100000 read, then a batch of over 100000 lines
                protobuf batch: 100000 read, then a batch of over 100000 lines
                cluster: 1 read, then a bad cluster name
                endless nesting: JSON nested deeper than 64 levels, or with an endless key or number
                endless number: JSON nested deeper than 64 levels, or with an endless key or number
                endless line: a line of over 131072 characters
                endless host: 1 read
                """);
    }

    static final class SmallHeap {
        private static final EnvelopeDecoder DECODER =
                new EnvelopeDecoder(EnvelopeOptions.defaults("slurm.logs"), EnvelopeDecoderTest.KILLS);
        private static final int ENDLESS = EnvelopeLimits.RECORD_BYTES - 100;

        private SmallHeap() {}

        public static void main(String[] args) {
            both(
                    "record",
                    EnvelopeLimits.RECORD_BYTES,
                    n -> json("{'message':'kill','x':'" + "x".repeat(n - 25) + "'}"));
            both("text line", EnvelopeLimits.LINE_CHARS, n -> json("kill" + "x".repeat(n - 4)));
            both("noise line", EnvelopeLimits.LINE_CHARS, n -> json("{'message':'" + "x".repeat(n) + "'}"));
            both(
                    "journal bytes",
                    EnvelopeLimits.LINE_CHARS,
                    n -> json("{'MESSAGE':[107,105,108,108" + ",65".repeat(n - 4) + "]}"));
            both(
                    "depth",
                    EnvelopeLimits.JSON_DEPTH,
                    n -> json("{'message':'a','x':" + "[".repeat(n - 1) + "]".repeat(n - 1) + "}"));
            both(
                    "JSON batch",
                    EnvelopeLimits.BATCH_LINES,
                    n -> json("{'resourceLogs':[{'scopeLogs':[{'logRecords':["
                            + String.join(",", Collections.nCopies(n, "{'body':{'stringValue':'kill'}}")) + "]}]}]}"));
            both("protobuf batch", EnvelopeLimits.BATCH_LINES, SmallHeap::protobuf);
            both(
                    "cluster",
                    EnvelopeLimits.CLUSTER_CHARS,
                    n -> json("{'message':'kill','cluster':'" + "c".repeat(n) + "'}"));
            System.out.println("endless nesting: " + outcome(json("{'x':" + "[".repeat(ENDLESS))));
            System.out.println("endless number: " + outcome(json("{'offset':" + "1".repeat(ENDLESS) + "}")));
            System.out.println("endless line: " + outcome(json("{'message':'" + "é".repeat(ENDLESS / 2) + "'}")));
            System.out.println(
                    "endless host: " + outcome(json("{'message':'kill','host':'" + "h".repeat(ENDLESS) + "'}")));
        }

        private static byte[] protobuf(int lines) {
            Shipper otel = Shipper.ALL.stream()
                    .filter(each -> each.format() == EnvelopeFormat.OTLP_PROTOBUF)
                    .findFirst()
                    .orElseThrow();
            byte[] unit = otel.wrap(List.of(new Shipper.Entry("n", "d", "d", Instant.EPOCH, "kill", 0)))
                    .get(0);
            // Protobuf messages that follow each other are one message; this one is only a body.
            byte[] bare = {0x0A, 12, 0x12, 10, 0x12, 8, 0x2A, 6, 0x0A, 4, 'k', 'i', 'l', 'l'};
            ByteBuffer batch =
                    ByteBuffer.allocate(unit.length + bare.length * (lines - 1)).put(unit);
            IntStream.range(1, lines).forEach(line -> batch.put(bare));
            return batch.array();
        }

        private static void both(String name, int limit, IntFunction<byte[]> record) {
            System.out.println(
                    name + ": " + outcome(record.apply(limit)) + ", then " + outcome(record.apply(limit + 1)));
        }

        private static String outcome(byte[] record) {
            Decoded decoded = DECODER.decode(record, Carrier.of("slurm.logs"));
            if (decoded instanceof Decoded.Unreadable unreadable) {
                return unreadable.reason().replaceFirst(";.*", "");
            }
            return decoded instanceof Decoded.Lines lines
                    ? lines.lines().size() + " read"
                    : ((Decoded.Noise) decoded).count() + " dropped";
        }

        private static byte[] json(String text) {
            return text.replace('\'', '"').getBytes(UTF_8);
        }
    }
}

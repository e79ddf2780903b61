package io.slurmcoroner.input.envelope;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.slurmcoroner.input.support.Shipper;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** What holds for any bytes at all. The fuzzer and the seeded test both check it. */
final class DecoderPromises {
    private static final EnvelopeOptions OPTIONS = EnvelopeOptions.defaults("slurm.logs");
    private static final EnvelopeDecoder SIEVED = new EnvelopeDecoder(OPTIONS, EnvelopeDecoderTest.KILLS);
    private static final EnvelopeDecoder UNSIEVED = new EnvelopeDecoder(OPTIONS, LineSieve.EVERYTHING);
    private static final Carrier CARRIER = Carrier.of("slurm.logs");

    private DecoderPromises() {}

    /** Sound records of every shipper, one that matters and one that does not, and a job record. */
    static List<byte[]> seeds() {
        Instant at = Instant.parse("2026-03-02T03:14:07.027Z");
        List<Shipper.Entry> entries = List.of(
                new Shipper.Entry("cn01", "slurmd", "slurmstepd", at, "[7.0] kill \"é\"", 1),
                new Shipper.Entry("cn01", "slurmd", "slurmd", at, "idle\t/", 2));
        List<byte[]> seeds = new ArrayList<>();
        Shipper.ALL.forEach(shipper -> seeds.addAll(shipper.wrap(entries)));
        seeds.add("{\"MESSAGE\":[107,105,108,108],\"timezone\":\"+01:00\",\"cluster\":\"lab\"}".getBytes(UTF_8));
        seeds.add(
                "{\"jobid\":8,\"array_job_id\":7,\"@end\":\"2026-03-05T10:00:00\",\"job_name\":\"a\"}".getBytes(UTF_8));
        return seeds;
    }

    static void check(byte[] value) {
        assertThat(JobRecords.decode(value, "default")).isNotNull();
        Decoded sieved = SIEVED.decode(value, CARRIER);
        Decoded whole = UNSIEVED.decode(value, CARRIER);
        lines(whole).forEach(DecoderPromises::isBoundedAndSurvivesOurEnvelope);

        // The quick ways out lose no line that matters, and pass no broken record for noise.
        if (!(whole instanceof Decoded.Unreadable unreadable)) {
            assertThat(lines(sieved))
                    .isEqualTo(lines(whole).stream()
                            .filter(line -> line.message().contains("kill"))
                            .toList());
        } else if (unreadable.reason().contains("JSON") || unreadable.reason().contains("no message field")) {
            assertThat(sieved).isInstanceOf(Decoded.Unreadable.class);
        }
    }

    private static void isBoundedAndSurvivesOurEnvelope(RawLine line) {
        assertThat(line.message()).doesNotContain("\n").hasSizeLessThanOrEqualTo(EnvelopeLimits.LINE_CHARS);
        assertThat(line.host() == null || Names.isHost(line.host())).isTrue();
        assertThat(line.cluster() == null || Names.isCluster(line.cluster())).isTrue();
        assertThat(lines(UNSIEVED.decode(EnvelopeWriter.write(line), CARRIER)))
                .extracting(RawLine::message, RawLine::host, RawLine::cluster, RawLine::offset)
                .containsExactly(tuple(line.message(), line.host(), line.cluster(), line.offset()));
    }

    private static List<RawLine> lines(Decoded decoded) {
        return decoded instanceof Decoded.Lines lines ? lines.lines() : List.of();
    }
}

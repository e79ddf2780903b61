package io.slurmcoroner.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.engine.analysis.Analysis;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.input.envelope.Decoded;
import io.slurmcoroner.input.envelope.EnvelopeDecoder;
import io.slurmcoroner.input.envelope.EnvelopeOptions;
import io.slurmcoroner.input.envelope.RawLine;
import io.slurmcoroner.input.parse.LineParser;
import io.slurmcoroner.input.parse.ParseOptions;
import io.slurmcoroner.input.parse.Parsed;
import io.slurmcoroner.input.parse.Sieve;
import io.slurmcoroner.input.support.Shipper;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.Confidence;
import io.slurmcoroner.schemas.Incident;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** One real scenario, from records to its incident, in every envelope. */
class EveryEnvelopeTest {
    private static final Path SCENARIO = Path.of("../samples/stuck-batch");
    private static final ParseOptions PARSING = new ParseOptions("lab", (cluster, host) -> ZoneOffset.UTC);
    private static final EnvelopeDecoder DECODER =
            new EnvelopeDecoder(EnvelopeOptions.defaults("slurm.logs"), Sieve::mayMatter);

    static List<Shipper> shippers() {
        return Shipper.ALL;
    }

    @ParameterizedTest
    @MethodSource("shippers")
    void theIncidentIsThatOfTheBareFiles(Shipper shipper) throws IOException {
        List<RawLine> bare = new ArrayList<>();
        List<RawLine> unwrapped = new ArrayList<>();
        Instant now = Instant.EPOCH;
        for (List<Shipper.Entry> log :
                List.of(read("slurmctld.log", "ctl", "slurmctld"), read("slurmd-cn01.log", "cn01", "slurmd"))) {
            for (Shipper.Entry entry : log) {
                bare.add(new RawLine(
                        entry.line(), entry.host(), null, entry.file(), null, 0, -1, null, null, null, false));
                now = entry.at().isAfter(now) ? entry.at() : now;
            }
            for (byte[] value : shipper.wrap(log)) {
                Decoded decoded =
                        DECODER.decode(value, shipper.carrier(log.get(0).host()));
                assertThat(decoded).isNotInstanceOf(Decoded.Unreadable.class);
                if (decoded instanceof Decoded.Lines lines) {
                    assertThat(lines.format()).isEqualTo(shipper.format());
                    unwrapped.addAll(lines.lines());
                }
            }
        }

        Incident expected = onlyIncident(bare, now);
        assertThat(expected.getConfidence()).isEqualTo(Confidence.confirmed);
        // RFC 3164 has whole seconds, so without Slurm's own time the milliseconds are gone.
        if (shipper.name().equals("RFC 3164, journal")) {
            assertThat(onlyIncident(unwrapped, now))
                    .extracting("id", "kind", "status", "confidence", "nodes", "job.id", "job.uid", "trigger.kind")
                    .containsExactly(
                            expected.getId(),
                            expected.getKind(),
                            expected.getStatus(),
                            expected.getConfidence(),
                            expected.getNodes(),
                            expected.getJob().getId(),
                            expected.getJob().getUid(),
                            expected.getTrigger().getKind());
        } else {
            assertThat(Codec.INCIDENTS.toJson(onlyIncident(unwrapped, now)))
                    .isEqualTo(Codec.INCIDENTS.toJson(expected));
        }
    }

    private static List<Shipper.Entry> read(String file, String host, String daemon) throws IOException {
        List<Shipper.Entry> entries = new ArrayList<>();
        for (String line : Files.readAllLines(SCENARIO.resolve(file))) {
            int close = line.indexOf(']');
            String text = line.substring(close + 2);
            Instant at = Instant.parse(line.substring(1, close) + "Z");
            entries.add(new Shipper.Entry(
                    host, daemon, text.startsWith("[") ? "slurmstepd" : daemon, at, text, entries.size()));
        }
        return entries;
    }

    private static Incident onlyIncident(List<RawLine> lines, Instant now) {
        LineParser parser = new LineParser(PARSING);
        Analysis analysis = new Analysis(cluster -> Rules.DEFAULTS, now);
        for (RawLine line : lines) {
            if (parser.parse(line, now) instanceof Parsed.Recognised recognised) {
                analysis.accept(recognised.fact());
            }
        }
        List<Incident> incidents = analysis.finish().incidents();
        assertThat(incidents).hasSize(1);
        return incidents.get(0);
    }
}

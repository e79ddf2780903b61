package io.slurmcoroner.input.parse;

import static io.slurmcoroner.input.parse.Lines.ARRIVAL;
import static io.slurmcoroner.input.parse.Lines.DRAIN;
import static io.slurmcoroner.input.parse.Lines.TIME;
import static io.slurmcoroner.input.parse.Lines.VERDICT;
import static io.slurmcoroner.input.parse.Lines.fact;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.input.envelope.Carrier;
import io.slurmcoroner.input.envelope.Decoded;
import io.slurmcoroner.input.envelope.EnvelopeDecoder;
import io.slurmcoroner.input.envelope.EnvelopeOptions;
import io.slurmcoroner.input.envelope.RawLine;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Line;
import io.slurmcoroner.input.facts.Timing;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EventTimeTest {
    private static final Instant SHIPPED = Instant.parse("2026-03-05T09:15:09Z");
    private static final Instant NEAR = Instant.parse("2026-03-05T09:00:00Z");
    private static final String AMBIGUOUS = "[2025-10-26T02:30:00.000] " + DRAIN;

    private static Line line(String message, Instant time, Instant near, ZoneId zone) {
        return fact(new RawLine(message, "h", null, null, null, 0, 77, time, near, zone, false))
                .line();
    }

    private static String when(Line line) {
        return Instant.ofEpochMilli(line.at()) + " " + line.timing() + " " + line.offset();
    }

    @Test
    void theBestEvidenceGivesTheTime() {
        assertThat(when(line(TIME + VERDICT, SHIPPED, NEAR, null))).isEqualTo("2026-03-05T09:15:02.123Z EXACT 0");
        assertThat(when(line(VERDICT, SHIPPED, NEAR, null))).isEqualTo("2026-03-05T09:15:09Z EXACT 77");
        assertThat(when(line(VERDICT, null, NEAR, null))).isEqualTo("2026-03-05T09:15:01Z APPROXIMATE 77");
        assertThat(when(line(DRAIN, null, NEAR, null))).isEqualTo("2026-03-05T09:00:00Z APPROXIMATE 77");
        assertThat(when(fact(DRAIN).line())).isEqualTo(ARRIVAL + " APPROXIMATE 0");
    }

    @Test
    void aFileWithNoTimesKeepsItsOrderAndIsNotOld() {
        Line line = line("[1843211] " + DRAIN, null, null, null);
        assertThat(line.timing()).isEqualTo(Timing.ORDER_ONLY);
        assertThat(line.at()).isEqualTo(77);
        assertThat(line.historical()).isFalse();
    }

    @ParameterizedTest
    @CsvSource({", 00:30", "2025-10-26T00:30:05Z, 00:30", "2025-10-26T01:30:05Z, 01:30", "2025-10-27T12:00:00Z, 00:30"})
    void theEnvelopeTellsThePassesOfARepeatedHourApart(Instant shipped, String time) {
        assertThat(when(line(AMBIGUOUS, shipped, null, null))).isEqualTo("2025-10-26T" + time + ":00Z REPEATED_HOUR 0");
    }

    @Test
    void soDoesTheReadersFixedOffset() {
        assertThat(when(line(AMBIGUOUS, null, null, ZoneOffset.ofHours(1))))
                .isEqualTo("2025-10-26T01:30:00Z REPEATED_HOUR 0");
    }

    @ParameterizedTest
    @CsvSource({
        "Mar 06 12:00:00, 2026-03-06T11:00:00Z",
        "Mar 06 14:00:00, 2025-03-06T13:00:00Z",
        "Dec 31 23:00:00, 2025-12-31T22:00:00Z",
        "Feb 29 10:00:00, 2024-02-29T09:00:00Z"
    })
    void aMissingYearIsTheLatestWithinADayOfArrival(String printed, Instant time) {
        assertThat(fact("[" + printed + "] " + DRAIN).at()).isEqualTo(time.toEpochMilli());
    }

    @ParameterizedTest
    @CsvSource({"[2026-03-05T10:15:02+05:30], 2026", "[Mar 05 10:15:02], 2019"})
    void theTimeAfterAtIsOnTheClockOfItsLine(String head, String yearAfterAt) {
        Fact verdict = fact(head + " " + VERDICT.replace("2026", yearAfterAt));
        assertThat(verdict.at() - verdict.message().saidAt()).isEqualTo(1000);
    }

    @Test
    void anAtTimeInTheSitesOwnFormatIsLeftOut() {
        assertThat(fact(TIME + VERDICT.replace("2026-03-05T10:15:01", "Ystday 10:15"))
                        .message()
                        .saidAt())
                .isNull();
    }

    @Test
    void aLineIsHistoricalAfter26HoursOrAsBackfill() {
        assertThat(fact("[2026-03-04T11:00:01] " + DRAIN).line().historical()).isFalse();
        assertThat(fact("[2026-03-04T10:59:59] " + DRAIN).line().historical()).isTrue();
        assertThat(fact(new RawLine(TIME + DRAIN, null, null, null, null, 0, -1, null, null, null, true))
                        .line()
                        .historical())
                .isTrue();
    }

    private static String at(String record) {
        EnvelopeDecoder decoder = new EnvelopeDecoder(EnvelopeOptions.defaults("logs"), Sieve::mayMatter);
        Decoded decoded = decoder.decode(record.replace('\'', '"').getBytes(UTF_8), Carrier.of("logs"));
        return Instant.ofEpochMilli(
                        fact(((Decoded.Lines) decoded).lines().get(0)).at())
                .toString();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'timezone':'-08:00'",
                "'timezone':'-0800'",
                "'event':{'timezone':'-08:00'}",
                "'ident':'slurmctld','@timestamp':'2026-03-05T02:00:01.5-08:00'"
            })
    void theOffsetThatAShipperSendsIsTheLinesZone(String field) {
        assertThat(at("{'message':'[2026-03-05T02:00:00.000] " + DRAIN + "'," + field + "}"))
                .isEqualTo("2026-03-05T10:00:00Z");
    }

    @Test
    void soIsThatOfASyslogHeaderUnlessItIsARelays() {
        assertThat(at("2026-03-05T02:00:01-08:00 head slurmctld: [2026-03-05T02:00:00.000] " + DRAIN))
                .isEqualTo("2026-03-05T10:00:00Z");
        assertThat(at("2026-03-05T02:00:01-08:00 head slurmctld: [2026-03-05T11:00:00.000] " + DRAIN))
                .isEqualTo("2026-03-05T10:00:00Z");
    }

    @Test
    void aSummerLineShippedInWinterKeepsSummerTimeIfTheSitesZoneFitsTheOffset() {
        assertThat(when(line("[2025-07-01T12:00:00.000] " + DRAIN, SHIPPED, null, ZoneOffset.ofHours(1))))
                .startsWith("2025-07-01T10:00:00Z");
    }

    private static List<String> streamed(Instant storedAt, String... clocks) {
        LineParser parser = new LineParser(new ParseOptions("main", (cluster, host) -> Lines.BERLIN));
        return Stream.of(clocks)
                .map(clock ->
                        parser.parse(RawLine.of(AMBIGUOUS.replace("02:30", clock)), ARRIVAL, storedAt.toEpochMilli()))
                .map(parsed ->
                        when(((Parsed.Recognised) parsed).fact().fact().line()).substring(11, 16))
                .toList();
    }

    @Test
    void withNoEnvelopeTheRecordsTimeTellsThePass() {
        assertThat(streamed(Instant.parse("2025-10-26T00:10:01Z"), "02:10")).containsExactly("00:10");
        assertThat(streamed(Instant.parse("2025-10-26T01:10:01Z"), "02:10")).containsExactly("01:10");
    }

    @Test
    void ofALateRecordTheOrderTellsItEvenIfTheLinesComeTwice() {
        assertThat(streamed(ARRIVAL, "02:50", "02:10", "02:50", "02:10"))
                .containsExactly("00:50", "01:10", "00:50", "01:10");
    }
}

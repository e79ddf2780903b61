package io.slurmcoroner.cli.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.ZoneId;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeOptionTest {
    private static Instant parse(String text) {
        return TimeOption.parse("--since", text, ZoneId.of("Europe/Berlin"), Instant.parse("2026-12-10T12:00:00Z"));
    }

    @ParameterizedTest
    @CsvSource({
        "12h,2026-12-10T00:00:00Z",
        "1w,2026-12-03T12:00:00Z",
        "2 days ago,2026-12-08T12:00:00Z",
        "now-90m,2026-12-10T10:30:00Z",
        "1 month ago,2026-11-10T12:00:00Z",
        "now,2026-12-10T12:00:00Z",
        "today,2026-12-09T23:00:00Z",
        "Yesterday,2026-12-08T23:00:00Z",
        "yesterday 9:30,2026-12-09T08:30:00Z",
        "03:15,2026-12-10T02:15:00Z",
        "2026-11,2026-10-31T23:00:00Z",
        "2026-11-30,2026-11-29T23:00:00Z",
        "2026/7/1,2026-06-30T22:00:00Z",
        "2026-03-05 10:15,2026-03-05T09:15:00Z",
        "[2026-03-05T10:15:02.123],2026-03-05T09:15:02.123Z",
        "2026-07-05 10:15:02 CEST,2026-07-05T08:15:02Z",
        "2026-10-25 02:30 CEST,2026-10-25T00:30:00Z",
        "2026-10-25 02:30 CET,2026-10-25T01:30:00Z",
        "2026-03-05T10:15:02Z,2026-03-05T10:15:02Z",
        "2026-03-05 10:15:02 UTC,2026-03-05T10:15:02Z",
        "2026-03-05T10:15-0500,2026-03-05T15:15:00Z",
        "2026-03-05T10:15+09:00[Asia/Tokyo],2026-03-05T01:15:00Z"
    })
    void aTimeIsReadAsPeopleTypeIt(String typed, Instant meant) {
        assertThat(parse(typed)).isEqualTo(meant);
    }

    @ParameterizedTest
    @CsvSource({"01/02/2026,the year must come first", "2026-02-30,FEBRUARY 30", "30,write 12h", "soon,write 12h"})
    void whatIsAmbiguousOrWrongIsRefusedWithTheCause(String typed, String cause) {
        assertThatThrownBy(() -> parse(typed)).hasMessageContainingAll("--since", typed, cause);
    }
}

package io.slurmcoroner.input.parse;

import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.input.envelope.RawLine;
import io.slurmcoroner.input.facts.Fact;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;

/** Parses lines as a cluster in Berlin would, on a day in March 2026. */
final class Lines {
    static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");
    static final Instant ARRIVAL = Instant.parse("2026-03-05T12:00:00Z");
    static final String TIME = "[2026-03-05T10:15:02.123] ";
    static final String VERDICT = "error: *** JOB 7352 STEPD TERMINATED ON gx11 AT 2026-03-05T10:15:01"
            + " DUE TO JOB NOT ENDING WITH SIGNALS ***";
    static final String DRAIN = "update_node: node gx11 state set to DRAINING";

    private Lines() {}

    static Parsed parse(RawLine line) {
        return new LineParser(new ParseOptions("main", (cluster, host) -> BERLIN)).parse(line, ARRIVAL);
    }

    static RawLine in(String file, String message) {
        return new RawLine(message, null, null, file, null, 0, -1, null, null, null, false);
    }

    static RawLine from(String host, String message) {
        return new RawLine(message, host, null, null, null, 0, -1, null, null, null, false);
    }

    static Fact fact(RawLine line) {
        Parsed parsed = parse(line);
        assertThat(parsed).as(line.message()).isInstanceOf(Parsed.Recognised.class);
        return ((Parsed.Recognised) parsed).fact().fact();
    }

    static Fact fact(String message) {
        return fact(from("shipper", message));
    }

    static DropReason dropped(RawLine line) {
        Parsed parsed = parse(line);
        assertThat(parsed).as(line.message()).isInstanceOf(Parsed.Dropped.class);
        return ((Parsed.Dropped) parsed).reason();
    }

    static DropReason dropped(String message) {
        return dropped(from("shipper", message));
    }

    /** The columns of each row of a table beside these tests. */
    static List<String[]> table(String name) {
        try (InputStream in = Lines.class.getResourceAsStream(name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .filter(row -> !row.startsWith("#"))
                    .map(row -> row.split("\t", -1))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

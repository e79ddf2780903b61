package io.slurmcoroner.input.files.export;

import io.slurmcoroner.input.envelope.RawLine;
import io.slurmcoroner.input.parse.Stamp;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** Takes the rows of an export, each with the number of its first line. Their order means nothing. */
public interface RowSink {
    /** The row's time stands apart, since it may lack its zone or its year. */
    void row(RawLine line, @Nullable Stamp time, long number);

    /** A row that holds no log line. */
    void empty();

    /** Something was lost that may be a line of Slurm's. The cause reads on from "line N ". */
    void unreadable(long number, String cause);

    /** The zone in which this host's times are read. The host is empty if unknown. */
    ZoneId zoneOf(String host);
}

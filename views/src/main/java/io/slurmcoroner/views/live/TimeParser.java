package io.slurmcoroner.views.live;

import java.time.Instant;

/** Reads a time as the command line does. */
public interface TimeParser {
    /**
     * Reads the value of one parameter.
     *
     * @throws io.slurmcoroner.input.Failure naming the parameter
     */
    Instant parse(String parameter, String text);
}

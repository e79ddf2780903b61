package io.slurmcoroner.input.parse;

import io.slurmcoroner.input.facts.ClusterFact;
import org.jspecify.annotations.Nullable;

/** What became of a line. */
public sealed interface Parsed {
    /** The line says something that the rules use. */
    record Recognised(ClusterFact fact) implements Parsed {}

    /**
     * The line is left out.
     *
     * @param partial what it says, if only its job or its host is missing: a reader of files can do more with that
     */
    record Dropped(DropReason reason, @Nullable ClusterFact partial) implements Parsed {
        public Dropped(DropReason reason) {
            this(reason, null);
        }
    }
}

package io.slurmcoroner.input.notes;

import io.slurmcoroner.input.facts.ClusterInput;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What an operator said: one record of the notes topic. Times are epoch milliseconds.
 *
 * @param incident the id that an ack, a note or a close is about; null for a silence
 * @param incidentStart that incident's start, by which the note finds its successor if the id is superseded
 * @param nodes the incident's one node, or null for a storm or repeated kills; for a silence, a host list
 * @param until the end of a silence
 */
public record OperatorNote(
        String cluster,
        long at,
        String by,
        Verb verb,
        @Nullable String text,
        @Nullable String incident,
        @Nullable Long incidentStart,
        @Nullable String nodes,
        @Nullable Long until)
        implements ClusterInput {

    /** What was said. */
    public enum Verb {
        ACK,
        NOTE,
        CLOSE,
        SILENCE,
        /** Ends, on its nodes, every silence that was set before it. */
        END_SILENCE;

        /** Whether it is about a host list, and not about an incident. */
        public boolean isAboutNodes() {
            return switch (this) {
                case SILENCE, END_SILENCE -> true;
                case ACK, NOTE, CLOSE -> false;
            };
        }

        /** As it stands in records. */
        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** The same note on one of its nodes. */
    public OperatorNote about(String node) {
        return new OperatorNote(cluster, at, by, verb, text, incident, incidentStart, node, until);
    }
}

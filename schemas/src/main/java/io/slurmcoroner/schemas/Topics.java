package io.slurmcoroner.schemas;

import java.util.regex.Pattern;

/** The names of the topics under one prefix. */
public record Topics(String prefix) {
    public String logs() {
        return prefix + ".logs";
    }

    /** The shared log topic and each cluster's own. */
    public Pattern allLogs() {
        return Pattern.compile(Pattern.quote(logs()) + "(\\..+)?");
    }

    /** History, which the service reads only when no live line waits. It is not among {@link #allLogs}. */
    public String backfill() {
        return logs() + "-backfill";
    }

    /** Where in their topics the incidents and kill records lie, by node, job and status. */
    public String lookup() {
        return prefix + ".lookup";
    }

    public String incidents() {
        return prefix + ".incidents";
    }

    public String incidentsJson() {
        return prefix + ".incidents.json";
    }

    public String kills() {
        return prefix + ".kills";
    }

    public String killsJson() {
        return prefix + ".kills.json";
    }

    /** What operators say: acknowledgements, notes, closes and silences. */
    public String notes() {
        return prefix + ".notes";
    }

    public String refusals() {
        return prefix + ".refusals";
    }

    /** The schema of each Avro record, as JSON under the key that {@link WriterSchemas} asks for. */
    public String schemas() {
        return prefix + ".schemas";
    }

    public String deadLetters() {
        return prefix + ".dead-letters";
    }
}

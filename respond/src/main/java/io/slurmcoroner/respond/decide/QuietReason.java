package io.slurmcoroner.respond.decide;

/** Why an incident pages nobody. */
public enum QuietReason {
    PLANNED("planned"),
    SHORT("short"),
    UNCONFIRMED("not confirmed by Slurm"),
    SAME_WITNESS("told only by a log that has paged"),
    ROUTINE("routine"),
    FLAPPING("flapping"),
    STORM("in a storm"),
    OLD_NEWS("old news"),
    ACKNOWLEDGED("acknowledged"),
    SAME_PAGE("node already paged"),
    FILTERED("info or filtered out");

    private final String words;

    QuietReason(String words) {
        this.words = words;
    }

    public String words() {
        return words;
    }
}

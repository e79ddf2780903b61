package io.slurmcoroner.engine.rules.snapshot;

import org.jspecify.annotations.Nullable;

/** Which of a cluster's whole polls have listed one node. Only those show that a node no longer exists. */
public final class Listings {
    public static final String SERIES = "whole polls";

    private final SnapshotHistory history;
    private final PollTimes polls;

    public Listings(SnapshotHistory history, PollTimes polls) {
        this.history = history;
        this.polls = polls;
    }

    /** The time of the first whole poll after this time. */
    public @Nullable Long firstPollAfter(long time) {
        // Nothing waits for a first whole poll, which most clusters without one will never have.
        return polls.lastBefore(SERIES, Long.MAX_VALUE) == null ? null : history.nextPoll(SERIES, time);
    }

    /** The time of the first whole poll after this time that does not list the node. */
    public @Nullable Long firstWithoutNodeAfter(long time) {
        Long poll = firstPollAfter(time);
        Said then = poll == null ? null : history.at(poll);
        if (then == null || then.isAbsent()) {
            return poll;
        }
        return history.changes().stream()
                .filter(said -> said.at() > time && said.isAbsent())
                .map(Said::at)
                .findFirst()
                .orElse(null);
    }
}

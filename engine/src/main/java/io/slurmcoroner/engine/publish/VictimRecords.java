package io.slurmcoroner.engine.publish;

import io.slurmcoroner.engine.rules.victim.RunEnd;
import io.slurmcoroner.engine.rules.victim.VictimTally;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Job;
import io.slurmcoroner.schemas.Victim;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes an incident's victims. */
final class VictimRecords {
    /** Users choose some of these texts, and JSON may have to escape every character. */
    private static final int MAX_NAME = 64;

    private static final int MAX_CHARS = 5000;
    private static final double HOUR = 3_600_000;

    private VictimRecords() {}

    static void add(Incident incident, VictimTally tally) {
        List<Victim> victims = new ArrayList<>();
        int chars = 0;
        for (VictimTally.Hurt hurt : tally.largest()) {
            RunEnd end = hurt.end();
            Job job = Fields.job(end.job());
            job.setStartedAt(end.startedAt() == null ? null : Instant.ofEpochMilli(end.startedAt()));
            job.setUserName(shortened(job.getUserName()));
            job.setAccount(shortened(job.getAccount()));
            job.setPartition(shortened(job.getPartition()));
            job.setName(shortened(job.getName()));
            chars += Stream.of(job.getUserName(), job.getAccount(), job.getPartition(), job.getName())
                    .filter(Objects::nonNull)
                    .mapToInt(String::length)
                    .sum();
            if (chars > MAX_CHARS) {
                break;
            }
            victims.add(new Victim(
                    job,
                    Instant.ofEpochMilli(end.at()),
                    end.harm(),
                    hurt.certain(),
                    end.nodeCount(),
                    end.gpus(),
                    hurt.otherCandidates()));
        }
        if (victims.size() < tally.count()) {
            incident.getTruncated().add("victims");
        }
        incident.setVictims(victims);
        incident.setVictimCount(tally.count());
        incident.setVictimNodeHours(hours(tally.nodeMillis()));
        incident.setVictimGpuHours(tally.gpuMillis() == null ? null : hours(tally.gpuMillis()));
    }

    private static @Nullable String shortened(@Nullable String name) {
        return name == null ? null : Text.shorten(name, MAX_NAME);
    }

    private static double hours(long millis) {
        return Math.round(millis / HOUR * 10_000) / 10_000.0;
    }
}

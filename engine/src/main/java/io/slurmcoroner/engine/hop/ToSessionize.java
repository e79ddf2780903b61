package io.slurmcoroner.engine.hop;

import io.slurmcoroner.engine.format.PackedFacts;
import io.slurmcoroner.engine.rules.kill.Kill;
import io.slurmcoroner.engine.rules.kill.Requests;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.JobId;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.snapshot.JobOwner;
import io.slurmcoroner.input.snapshot.SlurmConfig;
import io.slurmcoroner.input.snapshot.UserName;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Evidence for a job, a name in cancel requests, or a host: from Decode, or from another of those three. */
public sealed interface ToSessionize {
    /** Hosts share rows, so that a batch with a line from each of thousands writes only a few. */
    int HOST_GROUPS = 64;

    /** Decides its partition. State stays where its key was first sent, so this is part of the stored format. */
    long spread();

    /** One record on the hop. */
    record Batch(String cluster, List<ToSessionize> items) {}

    /** Lines for a job's row. Unless one of them hints at a kill, Sessionize never unpacks them. */
    record JobLines(
            long job,
            PackedFacts lines,
            JobProgress progress,
            boolean hintAtKill,
            @Nullable RunMarks marks) implements ToSessionize {
        /** Each hang carries its job's start, so a longer host list stays in the marks alone. */
        private static final int LONGEST_KEPT_HOSTLIST = 2000;

        public static JobLines of(long job, List<Fact> facts) {
            JobProgress progress = JobProgress.UNKNOWN;
            boolean hint = false;
            for (Fact fact : facts) {
                progress = progress.with(fact);
                hint |= Kill.isHintedAtBy(fact);
            }
            List<Fact> kept = new ArrayList<>(facts);
            kept.replaceAll(fact -> fact.is(Kind.JOB_STARTED) && isWide(fact) ? fact.about(null) : fact);
            return new JobLines(job, PackedFacts.of(kept), progress, hint, RunMarks.of(facts));
        }

        static boolean isWide(Fact fact) {
            return fact.message().nodes() != null && fact.message().nodes().length() > LONGEST_KEPT_HOSTLIST;
        }

        @Override
        public long spread() {
            return job;
        }
    }

    /** A cancel request or the answer to one. */
    record RequestLine(Fact line) implements ToSessionize {
        @Override
        public long spread() {
            return spreadOfName(Requests.nameOf(line));
        }
    }

    /** A job that requests can reach through another name: its array's id, or its SLUID. */
    record NamedJob(String name, JobId job, JobProgress progress) implements ToSessionize {
        @Override
        public long spread() {
            return spreadOfName(name);
        }
    }

    /** A line of the kernel or of slurmd about the host, or one that a pid may tie to a step. */
    record HostLine(String origin, Fact line) implements ToSessionize {
        @Override
        public long spread() {
            return groupOf(origin);
        }
    }

    /** A host's log has reached this time. */
    record HostTime(String origin, long at) implements ToSessionize {
        @Override
        public long spread() {
            return groupOf(origin);
        }
    }

    /** A job with a step that is not done asks to be told once that host's log has reached this time. */
    record AwaitHost(String origin, long job, long at) implements ToSessionize {
        @Override
        public long spread() {
            return groupOf(origin);
        }
    }

    /** The answer to that. */
    record HostReached(long job, String origin, long at) implements ToSessionize {
        @Override
        public long spread() {
            return job;
        }
    }

    /** What Slurm itself has said that bears on jobs. Every partition gets it. */
    record SlurmSays(long at, SlurmConfig config, List<UserName> users, List<JobOwner> owners) implements ToSessionize {
        @Override
        public long spread() {
            return 0;
        }
    }

    static int groupOf(String origin) {
        return Math.floorMod(origin.hashCode(), HOST_GROUPS);
    }

    /** The names 4100, 4100_3 and 4100+1 all meet job 4100. */
    private static long spreadOfName(String name) {
        return Requests.numberIn(name).orElse(name.hashCode());
    }
}

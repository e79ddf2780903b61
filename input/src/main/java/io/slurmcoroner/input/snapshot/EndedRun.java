package io.slurmcoroner.input.snapshot;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.input.facts.Details;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.JobId;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Message;
import io.slurmcoroner.input.facts.RunState;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A whole run of a job that has ended. What the output does not show is null, and times are epoch milliseconds.
 *
 * @param id the plain id that nodes log
 * @param job as {@code squeue} shows it
 * @param nodes a host list, as far as it is whole
 */
public record EndedRun(
        long id,
        String job,
        RunState state,
        @Nullable Long start,
        long end,
        @Nullable Integer exitCode,
        @Nullable Integer signal,
        @Nullable Long cancelledBy,
        @Nullable String nodes,
        @Nullable String failedNode,
        @Nullable Integer nodeCount,
        @Nullable Integer gpus,
        @Nullable Long uid,
        @Nullable String user,
        @Nullable String account,
        @Nullable String partition)
        implements AccountingRow {

    private static final Set<RunState> ENDED = EnumSet.range(RunState.COMPLETED, RunState.REQUEUED);
    private static final Pattern PLAIN = Pattern.compile("\\d{1,10}");
    private static final Pattern MEMBER = Pattern.compile("(\\d{1,10})([_+])(\\d{1,10})");

    /** Null for a step, a run that goes on, and a row that shows no end or no plain id. */
    public static @Nullable EndedRun of(JobRow row) {
        Long id = plainId(row);
        if (id == null || !hasEnded(row)) {
            return null;
        }
        return new EndedRun(
                id,
                MEMBER.matcher(row.job()).matches() ? row.job() : id.toString(),
                requireNonNull(row.state()),
                row.startedAt(),
                requireNonNull(row.endedAt()),
                row.exitCode(),
                row.signal(),
                row.cancelledBy(),
                row.nodes(),
                row.failedNode(),
                row.nodeCount(),
                row.gpus(),
                row.uid(),
                row.user(),
                row.account(),
                row.partition());
    }

    /** Whether the row would tell which nodes a run held, if only it showed the id under which they know it. */
    public static boolean lacksOnlyPlainId(JobRow row) {
        return hasEnded(row) && row.nodes() != null && plainId(row) == null;
    }

    /** Whether the row would tell when a run left its nodes, if only it showed its end in a form that can be read. */
    public static boolean lacksOnlyEndTime(JobRow row) {
        return isWholeRunThatEnded(row) && row.nodes() != null && row.endedAt() == null;
    }

    static boolean isEnd(@Nullable RunState state) {
        return ENDED.contains(state);
    }

    EndedRun withoutNodes() {
        return new EndedRun(
                id,
                job,
                state,
                start,
                end,
                exitCode,
                signal,
                cancelledBy,
                null,
                failedNode,
                nodeCount,
                gpus,
                uid,
                user,
                account,
                partition);
    }

    private static boolean hasEnded(JobRow row) {
        return isWholeRunThatEnded(row) && row.endedAt() != null;
    }

    private static boolean isWholeRunThatEnded(JobRow row) {
        return (row.origin() == JobRow.Origin.SACCT || row.origin() == JobRow.Origin.SCONTROL)
                && row.step() == null
                && isEnd(row.state());
    }

    private static @Nullable Long plainId(JobRow row) {
        return row.rawId() != null || !PLAIN.matcher(row.job()).matches() ? row.rawId() : Long.valueOf(row.job());
    }

    @Override
    public long latest() {
        return end;
    }

    @Override
    public Fact fact(boolean backfill, long arrivedAt) {
        JobId named = jobId();
        Details details = new Details.Accounted(
                state,
                start,
                exitCode,
                signal,
                cancelledBy,
                failedNode,
                nodeCount,
                gpus,
                new Details.Account(user, account, null));
        String text = "Slurm's accounting has job " + named.display() + " as " + state;
        return new Fact(
                AccountingLines.of(this, end, place(), text, backfill, arrivedAt),
                new Message(Kind.JOB_ACCOUNTED, named, null, nodes, null, uid, null, partition, null, details));
    }

    private JobId jobId() {
        Matcher member = MEMBER.matcher(job);
        return member.matches()
                ? new JobId(
                        id,
                        member.group(2).equals("_") ? JobId.Family.ARRAY : JobId.Family.HETEROGENEOUS,
                        Long.parseLong(member.group(1)),
                        Long.parseLong(member.group(3)),
                        null)
                : JobId.plain(id);
    }

    /** Keeps two outputs of one run from passing for one fact, of which whichever came first would stay. */
    private long place() {
        List<@Nullable Object> shown = Arrays.asList(
                start,
                exitCode,
                signal,
                cancelledBy,
                nodes,
                failedNode,
                nodeCount,
                gpus,
                uid,
                user,
                account,
                partition);
        return (long) Collections.frequency(shown, null) << Integer.SIZE | Integer.toUnsignedLong(shown.hashCode());
    }
}

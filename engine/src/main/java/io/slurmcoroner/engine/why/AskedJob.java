package io.slurmcoroner.engine.why;

import static java.util.Objects.requireNonNullElse;

import io.slurmcoroner.input.Failure;
import io.slurmcoroner.input.facts.JobId;
import io.slurmcoroner.input.snapshot.JobRow;
import io.slurmcoroner.schemas.Job;
import java.util.BitSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The job that someone asks about: a plain id, a component, an array task or a range of tasks. */
public final class AskedJob {
    /** Slurm's limit on MaxArraySize. */
    private static final int MOST_TASKS = 4_000_001;

    /** As squeue shows it, or as the controller logs it: {@code JobId=4100_3(4103)}. */
    private static final Pattern ASKED = Pattern.compile(
            "(?i)(?:JobId=|StepId=)?(\\d{1,10})(?:([_+])(\\d{1,10})(?:\\(\\d+\\))?|_(\\[[\\d,:%-]+]|[\\d,:%-]+))?"
                    + "(?:\\.(\\d{1,10}|batch|extern|interactive))?");

    private static final Pattern RANGE = Pattern.compile("(\\d{1,10})(?:-(\\d{1,10})(?::([1-9]\\d{0,9}))?)?(?:%\\d+)?");

    /** What stands before a job's id in Slurm's messages and paths, and in the commands that people type. */
    private static final Pattern BEFORE_ID = Pattern.compile(
            "(?i)(?:job(?:[ _-]?id|s)?[ _=:#.-]{0,3}0*|step(?:id)?[ =]|allocation |slurm-|-j ?|after\\w{0,8}:|/|^\\s*|\\|)$");

    private static final Pattern AFTER_ID = Pattern.compile("\\.(?:batch|extern|\\d{1,9}])");
    private static final Pattern LONG_NUMBER = Pattern.compile("\\d{3}");
    private static final int MOST_BEFORE_ID = 20;

    /** A shorter number that stands alone is more likely a count, a port or a year. */
    private static final int LEAST_BARE_DIGITS = 5;

    private final String text;
    private final long id;
    private final BitSet tasks;

    private final @Nullable String step;

    private final Set<Long> plainIds;

    private AskedJob(String text, long id, @Nullable String step) {
        this(text, id, step, Set.of());
    }

    private AskedJob(String text, long id, @Nullable String step, Set<Long> plainIds) {
        this.plainIds = plainIds;
        this.step = step;
        this.text = text;
        this.id = id;
        this.tasks = tasksIn(text);
    }

    public static AskedJob parse(String text) {
        return read(text.strip())
                .orElseThrow(() -> Failure.usage("\"" + text + "\" is no job id; write 4101, 4100_3 or 4100_[1-3]"
                        + " for array tasks, 4100+1 for a component, or 4101.0 for a step"));
    }

    static Optional<AskedJob> read(String text) {
        Matcher parts = ASKED.matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        long id = Long.parseLong(parts.group(1));
        String step = parts.group(5) == null ? null : parts.group(5).toLowerCase(Locale.ROOT);
        if (parts.group(4) != null) {
            AskedJob range = new AskedJob(id + "_[" + parts.group(4).replaceAll("[\\[\\]]", "") + "]", id, step);
            return range.tasks.isEmpty() ? Optional.empty() : Optional.of(range);
        }
        String member = parts.group(3) == null ? "" : parts.group(2) + Long.parseLong(parts.group(3));
        return Optional.of(new AskedJob(id + member, id, step));
    }

    public String text() {
        return text;
    }

    Set<Long> plainIds() {
        return plainIds;
    }

    /** The step that is asked about, if any. */
    @Nullable
    String step() {
        return step;
    }

    /** The same for a job as a line names it. */
    boolean is(JobId job) {
        return (!isMember() && job.id() == id)
                || plainIds.contains(job.id())
                || (job.parent() == id && isNamedBy(job.display()));
    }

    /** The same job, with further plain ids that have been tied to it. */
    AskedJob alsoKnownAs(Set<Long> ids) {
        return new AskedJob(
                text, id, step, Stream.concat(plainIds.stream(), ids.stream()).collect(Collectors.toSet()));
    }

    boolean is(JobRow row) {
        boolean mayBeInCutRange = row.job().startsWith(id + "_[") && row.job().endsWith("...]");
        return isNamedBy(row.job()) || mayBeInCutRange || (row.rawId() != null && is(JobId.plain(row.rawId())));
    }

    boolean is(JobOutput output) {
        String job = output.job();
        boolean byPlainId = output.plainIds().stream().anyMatch(plain -> is(JobId.plain(plain)));
        // A job's output can tell of other jobs, such as one that its script cancels.
        boolean ownIds = job != null && (job.contains("_") || output.plainIds().contains(Long.valueOf(job)));
        return job != null
                && (isNamedBy(job) || (byPlainId && ownIds && output.plainIds().size() == 1));
    }

    /** Whether its id, or its array's, stands in the line as a job's does. */
    boolean isIn(String line) {
        String digits = Long.toString(id);
        for (int at = line.indexOf(digits); at >= 0; at = line.indexOf(digits, at + 1)) {
            int end = at + digits.length();
            if (end < line.length() && Character.isLetterOrDigit(line.charAt(end))) {
                continue;
            }
            char before = at == 0 ? ' ' : line.charAt(at - 1);
            boolean ofDate = line.startsWith("-", end) || line.startsWith(":", end) || line.startsWith("%", end);
            Matcher lead =
                    BEFORE_ID.matcher(line).useAnchoringBounds(true).region(Math.max(0, at - MOST_BEFORE_ID), at);
            boolean led = lead.find() && (!ofDate || lead.group().strip().length() > 1);
            boolean alone = !Character.isLetterOrDigit(before) && before != '=' && before != '.';
            if (led
                    || (alone && digits.length() >= LEAST_BARE_DIGITS)
                    || (alone
                            && AFTER_ID.matcher(line).region(end, line.length()).lookingAt())) {
                return true;
            }
        }
        return false;
    }

    /** As in {@code train_4101.log}. */
    boolean isInNameOf(String file) {
        return Pattern.compile("(?<!\\d)" + Pattern.quote(text) + "(?!\\d)")
                .matcher(file)
                .find();
    }

    static boolean mayNameAJob(String file) {
        return LONG_NUMBER.matcher(file).find();
    }

    /** The plain id, or that of the array or heterogeneous job. */
    public long id() {
        return id;
    }

    /** Whether it is a part of an array or of a heterogeneous job. */
    boolean isMember() {
        return !text.equals(Long.toString(id));
    }

    /** Whether it is this job or, asked by the bare id of an array or heterogeneous job, one of its members. */
    public boolean is(Job job) {
        return (!isMember() && job.getId() == id) || plainIds.contains(job.getId()) || isNamedBy(job.getDisplayId());
    }

    /** Whether a request written like this, such as {@code 4100} or {@code 4100_[1-5]}, is meant for it. */
    public boolean isCoveredBy(String request) {
        return request.equals(Long.toString(id)) || isNamedBy(request);
    }

    private boolean isNamedBy(String written) {
        if (!isMember()) {
            return written.equals(text) || written.startsWith(id + "_") || written.startsWith(id + "+");
        }
        return written.equals(text) || tasks.intersects(tasksIn(written));
    }

    /** Empty unless it names tasks of this array. */
    private BitSet tasksIn(String written) {
        BitSet named = new BitSet();
        if (written.startsWith(id + "_")) {
            for (String part : written.substring(written.indexOf('_') + 1).split("[\\[\\],]", -1)) {
                Matcher range = RANGE.matcher(part);
                if (range.matches()) {
                    long last = Long.parseLong(requireNonNullElse(range.group(2), range.group(1)));
                    long stride = Long.parseLong(requireNonNullElse(range.group(3), "1"));
                    for (long task = Long.parseLong(range.group(1));
                            task <= Math.min(last, MOST_TASKS);
                            task += stride) {
                        named.set((int) task);
                    }
                }
            }
        }
        return named;
    }
}

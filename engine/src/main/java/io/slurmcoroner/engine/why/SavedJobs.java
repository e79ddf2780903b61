package io.slurmcoroner.engine.why;

import io.slurmcoroner.engine.explain.Catalogue;
import io.slurmcoroner.input.files.JobWatcher;
import io.slurmcoroner.input.snapshot.JobRow;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gathers the rows of Slurm's commands and the last words of programs, for one job or for whichever there are. */
final class SavedJobs implements JobWatcher {
    private static final int MOST_ROWS = 200_000;
    private static final int MOST_OUTPUTS = 20_000;
    private static final int MOST_IDS_IN_OUTPUT = 16;
    private static final Pattern OUTPUT_FILE = Pattern.compile("slurm-(\\d{1,10}(?:_\\d{1,10})?)\\.(?:out|err).*");

    private final @Nullable AskedJob asked;
    private final @Nullable String sought;
    private final Catalogue catalogue;
    private final int mostRows;
    private final Set<JobRow> rows = new LinkedHashSet<>();
    private final Set<String> clusters = new HashSet<>();
    private final List<JobOutput> outputs = new ArrayList<>();
    private final Map<Long, JobOutput> ofThisFile = new LinkedHashMap<>();
    private @Nullable String mention;
    private boolean overflowed;
    private boolean hasOthers;

    private String file = "";
    private @Nullable JobOutput ofNamedFile;
    private LastWords unplaced;
    private long lastJob;

    private SavedJobs(@Nullable AskedJob asked, int mostRows, Catalogue catalogue) {
        this.asked = asked;
        this.sought = asked == null ? null : Long.toString(asked.id());
        this.mostRows = mostRows;
        this.catalogue = catalogue;
        unplaced = new LastWords(catalogue);
    }

    static SavedJobs of(AskedJob asked, Catalogue catalogue) {
        return new SavedJobs(asked, MOST_ROWS, catalogue);
    }

    static SavedJobs ofAny(int mostRows, Catalogue catalogue) {
        return new SavedJobs(null, mostRows, catalogue);
    }

    @Override
    public @Nullable String sought() {
        return sought;
    }

    @Override
    public void holdsSought(String line) {
        if (mention == null && asked != null && asked.isIn(line)) {
            mention = line.strip();
        }
    }

    @Override
    public void row(JobRow row) {
        if (row.cluster() != null && clusters.size() < 2) {
            clusters.add(row.cluster());
        }
        if (asked != null && !asked.is(row)) {
            hasOthers = true;
        } else if (rows.size() < mostRows) {
            rows.add(row);
        } else {
            overflowed = true;
        }
    }

    @Override
    public void beginOutput(String path) {
        file = path.substring(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
        Matcher named = OUTPUT_FILE.matcher(file);
        unplaced = new LastWords(catalogue);
        ofNamedFile = named.matches() ? new JobOutput(file, named.group(1), new HashSet<>(), unplaced) : null;
        lastJob = 0;
    }

    @Override
    public void programLine(String line) {
        unplaced.add(line);
    }

    @Override
    public void jobNamed(long job, boolean begins) {
        if (ofNamedFile == null) {
            place(begins ? lastJob : job);
            lastJob = job;
        } else if (!begins && ofNamedFile.plainIds().size() < MOST_IDS_IN_OUTPUT) {
            ofNamedFile.plainIds().add(job);
        }
    }

    @Override
    public boolean endOutput() {
        if (ofNamedFile == null) {
            place(lastJob);
        }
        List<JobOutput> found = ofNamedFile != null ? List.of(ofNamedFile) : List.copyOf(ofThisFile.values());
        ofThisFile.clear();
        found.forEach(this::keep);
        return !found.isEmpty();
    }

    /** Gives the lines so far to a job, or with 0 to none. */
    private void place(long job) {
        if (!unplaced.hasLines()) {
            return;
        }
        if (unplaced.saysAnything() && ofThisFile.size() < MOST_OUTPUTS) {
            ofThisFile.computeIfAbsent(
                    job,
                    id -> new JobOutput(
                            file,
                            id == 0 ? null : id.toString(),
                            id == 0 ? Set.of() : Set.of(id),
                            new LastWords(catalogue)));
        }
        JobOutput output = ofThisFile.get(job);
        if (output != null) {
            output.words().append(unplaced);
        }
        unplaced = new LastWords(catalogue);
    }

    private void keep(JobOutput output) {
        // Lines name an array task by its plain id, which a row further on may tie to the task that is asked about.
        boolean wanted = asked == null || output.job() == null || asked.isMember() || asked.is(output);
        hasOthers |= asked != null && output.job() != null && !asked.is(output);
        if (wanted && outputs.size() < MOST_OUTPUTS) {
            outputs.add(output);
        } else {
            overflowed |= wanted;
        }
    }

    /** The asked job, also known by the plain ids that rows and the names of files tie to it. */
    AskedJob withPlainIds(AskedJob job) {
        Set<Long> ids = new HashSet<>();
        rows.stream()
                .filter(job::is)
                .map(JobRow::rawId)
                .filter(Objects::nonNull)
                .forEach(ids::add);
        outputs.stream()
                .filter(output -> job.is(output)
                        && output.plainIds().size() == 1
                        && String.valueOf(output.job()).contains("_"))
                .forEach(output -> ids.addAll(output.plainIds()));
        return job.alsoKnownAs(ids);
    }

    List<JobRow> rowsOf(AskedJob job) {
        return rows.stream().filter(job::is).toList();
    }

    /** Output that names no job counts if its file's name does, or if no other job is in sight. */
    List<JobOutput> outputsOf(AskedJob job, boolean othersNamed) {
        return outputs.stream()
                .filter(output -> output.job() != null
                        ? job.is(output)
                        : asked != null
                                && (job.isInNameOf(output.file())
                                        || (!hasOthers && !othersNamed && !AskedJob.mayNameAJob(output.file()))))
                .toList();
    }

    /** Only several names in one input are kept apart. */
    boolean hasSeveralClusters() {
        return clusters.size() > 1;
    }

    Set<JobRow> rows() {
        return rows;
    }

    List<JobOutput> outputs() {
        return outputs;
    }

    /** The first line of any kind that names the asked job. */
    @Nullable
    String mention() {
        return mention;
    }

    /** Whether rows or outputs were left out for their number. */
    boolean overflowed() {
        return overflowed;
    }
}

package io.slurmcoroner.engine.why;

import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.TimelineEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A job's own output in sentences for its owner. Any user can write it, so it explains and proves nothing. */
final class OutputStory {
    private OutputStory() {}

    /**
     * Empty if the output has no line that the catalogue knows.
     *
     * @param asked the job that is asked about, if any
     * @param alone whether nothing of Slurm's tells of the job
     * @param effect whether a node's fault explains the job's end, so that the program needs no mending
     */
    static Optional<JobAnswer.Paragraph> of(
            JobOutput output, @Nullable AskedJob asked, boolean alone, boolean effect, String cluster) {
        String job =
                output.job() == null && asked != null && asked.isInNameOf(output.file()) ? asked.text() : output.job();
        return output.words().quote().map(quote -> {
            List<String> story = new ArrayList<>();
            story.add((job == null ? "From the program's output in " : "From the output of job " + job + " in ")
                    + output.file() + ": " + quote.meaning().text());
            if (quote.ranks().size() > 1) {
                story.add("In all, " + Text.count(quote.ranks().size(), "rank") + " logged that: " + fold(quote.ranks())
                        + ".");
            }
            if (!quote.atEnd()) {
                story.add("The output goes on long after that line, so it may not be what ended the job.");
            }
            if (job == null && asked != null) {
                story.add(
                        "Nothing ties that line to a job, so this holds only if it is from job " + asked.text() + ".");
            }
            if (effect) {
                story.add("That is probably what the program saw of the node's fault.");
            } else {
                Stream.ofNullable(quote.meaning().advice()).forEach(story::add);
            }
            if (alone) {
                story.add("No line shows that Slurm killed it.");
            }
            return new JobAnswer.Paragraph(
                    cluster, null, "", story, List.of(new TimelineEntry(null, "job_output", null, quote.line())));
        });
    }

    /** Such as {@code 0-2, 4-7}, where the gap is the rank to look at. */
    private static String fold(SortedSet<Integer> ranks) {
        StringBuilder text = new StringBuilder();
        for (int rank : ranks) {
            if (!ranks.contains(rank - 1)) {
                text.append(text.isEmpty() ? "" : ", ").append(rank);
            } else if (!ranks.contains(rank + 1)) {
                text.append('-').append(rank);
            }
        }
        return Text.shorten(text.toString(), 200);
    }
}

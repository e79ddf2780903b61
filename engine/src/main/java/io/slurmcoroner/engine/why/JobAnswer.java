package io.slurmcoroner.engine.why;

import io.slurmcoroner.engine.rules.kill.JobCourse;
import io.slurmcoroner.engine.text.ShellText;
import io.slurmcoroner.engine.text.Terms;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.KillRecord;
import io.slurmcoroner.schemas.RefusedCancel;
import io.slurmcoroner.schemas.TimelineEntry;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Why a job was killed, as paragraphs that can be pasted into a ticket.
 *
 * @param before what stands above the paragraphs, and {@code after} below them
 * @param command where to ask next if nothing is known; otherwise null
 */
public record JobAnswer(
        String job,
        List<String> before,
        List<Paragraph> paragraphs,
        List<String> after,
        @Nullable String command) {

    /** An array can have thousands of killed tasks; beyond this many paragraphs they are counted, not told. */
    private static final int TOLD = 10;

    private static final int NAMED = 5;
    private static final String ACCOUNTING = "Slurm's accounting has its final state:";

    /**
     * One killed run, hang or refusal.
     *
     * @param sentences the first is the answer
     */
    public record Paragraph(
            String cluster,
            @Nullable Instant at,
            String heading,
            List<String> sentences,
            List<TimelineEntry> evidence) {}

    public static JobAnswer of(JobHistory history, boolean fromFiles, Function<Instant, String> times) {
        String job = history.job().text();
        List<Paragraph> paragraphs = paragraphs(history, times);
        List<String> after = new ArrayList<>();
        if (history.refusals().size() > TOLD) {
            after.add(Text.count(history.refusals().size() - TOLD, "earlier refusal") + " left out.");
        }
        if (history.kills().isEmpty()
                && history.incidents().isEmpty()
                && history.courses().isEmpty()) {
            after.add("These logs show no kill of job " + job + ".");
        }
        after.addAll(otherRuns(history));
        if (history.isEmpty()) {
            after.add(
                    fromFiles
                            ? "It may have ended by itself or still be running: no line names it, so the logs may not cover its time or its nodes."
                            : "It may have ended by itself or still be running: only kills are published. Given log files, this command tells of any job.");
            if (history.job().isMember()) {
                after.add(
                        "Without the controller's log, an array task or a component is known only by its plain job id.");
            }
            after.add(ACCOUNTING);
        }
        List<String> sacct =
                List.of("sacct", "--duplicates", "-j", job, "-o", "JobID,JobIDRaw,State%30,ExitCode,Start,End");
        return new JobAnswer(
                job,
                before(history, paragraphs),
                paragraphs,
                after,
                history.isEmpty() ? ShellText.join(sacct) : null);
    }

    /** With one more thing that is known of the job, which takes the place of "no line names it". */
    public JobAnswer knowing(String sentence) {
        List<String> last = command != null
                ? List.of(sentence, ACCOUNTING)
                : Stream.concat(after.stream(), Stream.of(sentence)).toList();
        return new JobAnswer(job, before, paragraphs, last, command);
    }

    private static List<String> before(JobHistory history, List<Paragraph> paragraphs) {
        List<String> before = new ArrayList<>();
        if (hasManyClusters(paragraphs)) {
            before.add("More than one cluster has a job with this id; --cluster picks one.");
        }
        if (history.hasOnlyWiderRequests()) {
            before.add("These logs show no kill of job " + history.job().text()
                    + " itself. If it exists and was still waiting, this request covered it:");
        }
        if (history.kills().size() > TOLD) {
            before.addAll(counts(history));
        }
        return before;
    }

    public static boolean hasManyClusters(List<Paragraph> paragraphs) {
        return paragraphs.stream().map(Paragraph::cluster).distinct().count() > 1;
    }

    private static List<Paragraph> paragraphs(JobHistory history, Function<Instant, String> times) {
        KillStory story = new KillStory(times);
        List<Paragraph> paragraphs = new ArrayList<>();
        for (KillRecord kill : last(history.kills())) {
            paragraphs.add(new Paragraph(
                    kill.getCluster(),
                    kill.getTrigger().getAt(),
                    runHeading(kill, history.kills(), times),
                    story.of(kill, history),
                    kill.getTimeline()));
        }
        for (Incident hang : last(history.otherHangs())) {
            List<String> sentences = new ArrayList<>(KillStory.aftermath(List.of(hang)));
            sentences.add(
                    0,
                    "Job " + Terms.of(hang.getJob()) + " was ending" + story.at(hang.getStartedAt())
                            + ", but these logs do not show why.");
            paragraphs.add(new Paragraph(hang.getCluster(), hang.getStartedAt(), "", sentences, hang.getTimeline()));
        }
        if (history.courses().size() <= TOLD) {
            history.courses()
                    .forEach(course -> paragraphs.add(CourseStory.of(
                            course,
                            history.kills().stream()
                                    .anyMatch(kill ->
                                            kill.getJob().getId() == course.id().id()),
                            times)));
        }
        for (RefusedCancel refusal : last(history.refusals())) {
            paragraphs.add(new Paragraph(
                    refusal.getCluster(),
                    refusal.getAt(),
                    "",
                    RefusalStory.of(refusal, story.at(refusal.getAt())),
                    refusal.getTimeline()));
        }
        paragraphs.sort(Comparator.comparing(Paragraph::cluster).thenComparing(Paragraph::at, JobHistory.OLDEST_FIRST));
        return paragraphs;
    }

    /** Too many runs that were not killed are only counted. */
    private static List<String> otherRuns(JobHistory history) {
        if (history.courses().size() <= TOLD) {
            return List.of();
        }
        Map<String, List<String>> byOutcome = new TreeMap<>();
        for (JobCourse course : history.courses()) {
            byOutcome
                    .computeIfAbsent(CourseStory.outcome(course), any -> new ArrayList<>())
                    .add(course.id().display());
        }
        return Stream.concat(
                        Stream.of("These logs show "
                                + Text.count(history.courses().size(), "run")
                                + " that Slurm did not kill. For one of them, ask by its own id."),
                        listed(byOutcome))
                .toList();
    }

    private static Stream<String> listed(Map<String, List<String>> jobsByCause) {
        return jobsByCause.entrySet().stream()
                .map(each -> "  " + each.getKey() + ": "
                        + Text.number(each.getValue().size()) + " ("
                        + each.getValue().stream().limit(NAMED).collect(Collectors.joining(", "))
                        + (each.getValue().size() > NAMED ? ", ...)" : ")"));
    }

    private static <T> List<T> last(List<T> records) {
        return records.subList(Math.max(0, records.size() - TOLD), records.size());
    }

    /** A requeued job keeps its id, so its runs need telling apart. */
    private static String runHeading(KillRecord kill, List<KillRecord> all, Function<Instant, String> times) {
        List<KillRecord> runs = all.stream()
                .filter(other -> !other.getPending()
                        && other.getJob().getId() == kill.getJob().getId()
                        && other.getCluster().equals(kill.getCluster()))
                .toList();
        if (kill.getPending() || runs.size() < 2) {
            return "";
        }
        Instant start = kill.getJob().getStartedAt();
        return "Killed run " + (runs.indexOf(kill) + 1) + " of " + runs.size()
                + (start == null ? "" : ", started " + times.apply(start)) + ":";
    }

    private static List<String> counts(JobHistory history) {
        List<String> lines = new ArrayList<>();
        lines.add("These logs hold " + Text.count(history.kills().size(), "kill") + " under the id "
                + history.job().text() + ".");
        Map<String, List<String>> byCause = new TreeMap<>();
        for (KillRecord kill : history.kills()) {
            byCause.computeIfAbsent(KillStory.cause(kill), any -> new ArrayList<>())
                    .add(kill.getJob().getDisplayId());
        }
        listed(byCause).forEach(lines::add);
        lines.add("The last " + TOLD + " follow. For another array task, ask by its own id.");
        return lines;
    }
}

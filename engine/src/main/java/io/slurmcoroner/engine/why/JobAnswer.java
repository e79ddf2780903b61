package io.slurmcoroner.engine.why;

import static java.util.Objects.requireNonNullElse;

import io.slurmcoroner.engine.rules.kill.JobCourse;
import io.slurmcoroner.engine.rules.victim.RunEnds;
import io.slurmcoroner.engine.text.ShellText;
import io.slurmcoroner.engine.text.Terms;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.RunState;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.Explanation;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.KillRecord;
import io.slurmcoroner.schemas.RefusedCancel;
import io.slurmcoroner.schemas.TimelineEntry;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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

    /** What was read to answer. */
    public enum Basis {
        TOPICS,
        FILES,
        /** Files, of which not all could be read. */
        SOME_FILES
    }

    public static JobAnswer of(JobHistory history, Basis basis, Function<Instant, String> times) {
        String job = history.job().text();
        FileEvidence files = history.files();
        List<Paragraph> paragraphs = new ArrayList<>(ofFaults(history, times));
        int faults = paragraphs.size();
        paragraphs.addAll(withFiles(paragraphs(history, times), history, times));
        if (faults > 0
                && paragraphs.size() > faults
                && paragraphs.get(faults).heading().isEmpty()) {
            Paragraph effect = paragraphs.get(faults);
            paragraphs.set(
                    faults,
                    new Paragraph(
                            effect.cluster(),
                            effect.at(),
                            "How it looked from the job:",
                            effect.sentences(),
                            effect.evidence()));
        }
        List<String> after = new ArrayList<>();
        if (history.refusals().size() > TOLD) {
            after.add(Text.count(history.refusals().size() - TOLD, "earlier refusal") + " left out.");
        }
        if (history.kills().isEmpty()
                && history.incidents().isEmpty()
                && history.courses().isEmpty()
                && history.victims().listed().isEmpty()
                && !files.tellsAnything()) {
            after.add("These logs show no kill of job " + job + ".");
        }
        after.addAll(otherRuns(history));
        after.addAll(tooMany(files));
        if (history.victims().listed().size() > TOLD) {
            after.add("Faults of nodes ended "
                    + Text.count(history.victims().listed().size(), "run") + " under this id. The last " + TOLD
                    + " are told.");
        }
        if (history.isEmpty()) {
            after.addAll(nothingTold(history, basis));
        }
        boolean endUnknown = history.isEmpty() || (!tellsOfEnd(history) && files.tellsAnything());
        if (endUnknown) {
            after.add(ACCOUNTING);
        }
        List<String> sacct =
                List.of("sacct", "--duplicates", "-j", job, "-o", "JobID,JobIDRaw,State%30,ExitCode,Start,End");
        return new JobAnswer(
                job, before(history, paragraphs), paragraphs, after, endUnknown ? ShellText.join(sacct) : null);
    }

    /** The cause leads, and what the job itself saw follows as the effect. */
    private static List<Paragraph> ofFaults(JobHistory history, Function<Instant, String> times) {
        VictimRuns victims = history.victims();
        if (!victims.listed().isEmpty()) {
            return last(victims.listed()).stream()
                    .map(hurt -> VictimStory.of(hurt, times))
                    .toList();
        }
        Stream<Incident> byLines = history.courses().stream().flatMap(course -> {
            Fact exit = course.first(Kind.JOB_EXIT, Kind.JOB_EXIT_SIGNAL);
            Fact start = course.start();
            return exit == null || start == null || !RunEnds.isFailure(exit)
                    ? Stream.empty()
                    : victims.cutAround(start.message().nodes(), exit.at()).stream();
        });
        Stream<Incident> byRows = history.files().runs().stream()
                .map(RowStory.ShownRun::first)
                .filter(row -> row.state() == RunState.FAILED || row.state() == RunState.NODE_FAIL)
                .flatMap(row -> row.endedAt() == null
                        ? Stream.empty()
                        : victims.cutAround(row.nodes(), row.endedAt()).stream());
        return Stream.concat(byLines, byRows)
                .limit(1)
                .map(incident -> VictimStory.ofUnlisted(history.job().text(), incident))
                .toList();
    }

    private static List<String> nothingTold(JobHistory history, Basis basis) {
        FileEvidence files = history.files();
        Optional<JobOutput> output = files.outputs().stream().findFirst();
        if (output.isPresent()) {
            return List.of("Its output in " + output.get().file()
                    + " has no line of Slurm's about its end, and no known error.");
        }
        List<String> sentences = new ArrayList<>();
        if (files.mention() != null) {
            sentences.add((history.job().isMember() ? "The id " + history.job().id() + " stands" : "Its id stands")
                    + " in this line, which says nothing known about its end: \"" + Text.shorten(files.mention(), 240)
                    + "\"");
        } else {
            sentences.add("It may have ended by itself or still be running: "
                    + switch (basis) {
                        case FILES -> "no line names it, so the logs may not cover its time or its nodes.";
                        case SOME_FILES -> "it is in none of the lines that were read, but not every file could be.";
                        case TOPICS ->
                            "only kills and the victims of faults are published. Given log files, this command tells of any job.";
                    });
        }
        if (basis == Basis.TOPICS && !history.victims().cut().isEmpty()) {
            sentences.add("Some incidents have more victims than they list, and it may be one of those.");
        }
        if (history.job().isMember()) {
            sentences.add(
                    "Without the controller's log, an array task or a component is known only by its plain job id.");
        }
        return sentences;
    }

    private static boolean logsTellOfEnd(JobHistory history) {
        return history.kills().stream().anyMatch(kill -> !kill.getPending())
                || history.courses().stream()
                        .anyMatch(course -> course.first(Kind.JOB_EXIT, Kind.JOB_EXIT_SIGNAL) != null);
    }

    private static boolean tellsOfEnd(JobHistory history) {
        return logsTellOfEnd(history)
                || !history.victims().listed().isEmpty()
                || !history.files().runs().isEmpty();
    }

    /** Whatever tells of the job's end leads, and its own output comes last. */
    private static List<Paragraph> withFiles(
            List<Paragraph> ofLogs, JobHistory history, Function<Instant, String> times) {
        FileEvidence files = history.files();
        List<Paragraph> all = new ArrayList<>(ofLogs);
        List<Paragraph> ofRows = last(files.runs()).stream()
                .map(run -> RowStory.of(
                        run,
                        history.job().step(),
                        files.severalClusters()
                                ? requireNonNullElse(run.first().cluster(), files.cluster())
                                : clusterOf(ofLogs, files),
                        files.catalogue(),
                        history.victims(),
                        times))
                .distinct()
                .toList();
        all.addAll(logsTellOfEnd(history) ? all.size() : 0, ofRows);
        boolean alone = all.isEmpty() && history.victims().listed().isEmpty();
        boolean effect = !history.victims().listed().isEmpty();
        last(files.telling())
                .forEach(output -> OutputStory.of(output, history.job(), alone, effect, clusterOf(ofLogs, files))
                        .ifPresent(all::add));
        return all;
    }

    private static String clusterOf(List<Paragraph> ofLogs, FileEvidence files) {
        return ofLogs.isEmpty() ? files.cluster() : ofLogs.get(0).cluster();
    }

    private static List<String> tooMany(FileEvidence files) {
        List<String> lines = new ArrayList<>();
        if (files.runs().size() > TOLD) {
            Map<String, List<String>> byState = new TreeMap<>();
            files.runs()
                    .forEach(run -> byState.computeIfAbsent(run.outcome(), any -> new ArrayList<>())
                            .add(run.job()));
            lines.add("Those are the last of " + Text.count(files.runs().size(), "run")
                    + " that Slurm lists. For another, ask by its own id.");
            listed(byState).forEach(lines::add);
        }
        if (files.telling().size() > TOLD) {
            lines.add("The errors in " + Text.count(files.telling().size() - TOLD, "more output") + " are left out.");
        }
        if (files.overflowed()) {
            lines.add("There were too many rows or outputs to hold, so the last were left out. Ask for fewer tasks.");
        }
        return lines;
    }

    /** The story of a job's last run also gets what its lines mean beyond the few that it tells of. */
    private static Paragraph completed(Paragraph told, long job, JobHistory history) {
        List<String> more =
                history.files().meanings().beyond(job, codesOf(job, history).collect(Collectors.toSet()));
        return new Paragraph(
                told.cluster(),
                told.at(),
                told.heading(),
                Stream.concat(told.sentences().stream(), more.stream()).toList(),
                told.evidence());
    }

    /** The entries of the catalogue that any run of this job is explained by. */
    private static Stream<String> codesOf(long job, JobHistory history) {
        return Stream.concat(
                history.kills().stream()
                        .filter(kill -> kill.getJob().getId() == job)
                        .flatMap(kill -> kill.getExplanations().stream())
                        .map(Explanation::getCode),
                history.courses().stream()
                        .filter(course -> course.id().id() == job)
                        .flatMap(course -> course.explained().stream())
                        .map(line -> line.meaning().code()));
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
        Map<Long, Integer> lastOfJob = new HashMap<>();
        for (KillRecord kill : last(history.kills())) {
            lastOfJob.put(kill.getJob().getId(), paragraphs.size());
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
            for (JobCourse course : history.courses()) {
                boolean hasKilledRun = history.kills().stream()
                        .anyMatch(kill -> kill.getJob().getId() == course.id().id());
                lastOfJob.put(course.id().id(), paragraphs.size());
                paragraphs.add(CourseStory.of(
                        course, hasKilledRun, history.files().tellsAnything(), history.victims(), times));
            }
        }
        lastOfJob.keySet().removeIf(job -> history.victims().has(job.toString(), null));
        lastOfJob.forEach((job, index) -> paragraphs.set(index, completed(paragraphs.get(index), job, history)));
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

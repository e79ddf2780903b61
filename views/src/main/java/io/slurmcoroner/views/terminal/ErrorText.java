package io.slurmcoroner.views.terminal;

import io.slurmcoroner.engine.explain.ErrorDigest;
import io.slurmcoroner.engine.explain.ErrorLines;
import io.slurmcoroner.engine.explain.LineMeaning;
import io.slurmcoroner.engine.why.JobAnswer;
import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.TimelineEntry;
import io.slurmcoroner.views.text.Times;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The errors in some files that no incident tells of. */
public final class ErrorText {
    private static final int SHOWN = 15;
    private static final int SHOWN_BESIDE_INCIDENTS = 5;

    private ErrorText() {}

    /** Beside incidents only a few are printed: those that are fatal or known, and that no incident shows. */
    public static void print(
            ErrorDigest digest, List<Incident> incidents, List<JobAnswer> answers, TerminalLayout layout, Times times) {
        Set<String> shown = new HashSet<>();
        for (Incident incident : incidents) {
            Stream.concat(incident.getTimeline().stream(), incident.getNearby().stream())
                    .forEach(entry -> shown.add(ErrorLines.wordingOf(entry.getLine())));
        }
        Set<String> told = answers.stream()
                .flatMap(answer -> answer.paragraphs().stream())
                .flatMap(paragraph -> paragraph.evidence().stream())
                .map(entry -> ErrorLines.wordingOf(entry.getLine()))
                .collect(Collectors.toSet());
        List<ErrorDigest.Folded> errors = digest.folded().stream()
                .filter(each -> !told.contains(ErrorLines.wordingOf(each.first().getLine())))
                .filter(each -> incidents.isEmpty()
                        || ((each.fatal()
                                        || (each.meaning() != null
                                                && each.meaning().explainsNode()))
                                && !shown.contains(
                                        ErrorLines.wordingOf(each.first().getLine()))))
                .toList();
        if (errors.isEmpty()) {
            return;
        }
        int most = incidents.isEmpty() ? SHOWN : SHOWN_BESIDE_INCIDENTS;
        layout.title(
                incidents.isEmpty()
                        ? (told.isEmpty() ? "Errors in these logs:" : "Other errors in these logs:")
                        : "Errors that no incident shows:");
        layout.blank();
        errors.stream().limit(most).forEach(each -> print(each, layout, times));
        long more =
                errors.stream().skip(most).mapToLong(ErrorDigest.Folded::count).sum()
                        + (incidents.isEmpty() ? digest.unfolded() : 0);
        if (more > 0) {
            layout.aside("and " + Text.count(more, "more line") + " with other wordings");
            layout.blank();
        }
    }

    private static void print(ErrorDigest.Folded error, TerminalLayout layout, Times times) {
        TimelineEntry first = error.first();
        layout.line(first.getLine());
        layout.labelled("Logged", logged(error, times));
        LineMeaning meaning = error.meaning();
        if (meaning != null) {
            layout.labelled("Means", meaning.text());
            if (error.fatal()) {
                layout.labelled(
                        "",
                        "The error was fatal, so "
                                + (Set.of("slurmd", "slurmctld").contains(first.getSource())
                                        ? first.getSource()
                                        : "the program")
                                + " exited.");
            }
            if (meaning.advice() != null) {
                layout.labelled("Do", meaning.advice());
            }
        }
        layout.blank();
    }

    private static String logged(ErrorDigest.Folded error, Times times) {
        TimelineEntry first = error.first();
        StringJoiner logged = new StringJoiner(" ");
        logged.add(error.count() == 1 ? "once" : Text.number(error.count()) + " times");
        logged.add(
                switch (first.getSource()) {
                    case "job_output" -> "in a job's or a command's output";
                    case "slurm" -> "by a Slurm daemon";
                    case "kernel" -> "by the kernel";
                    default -> "by " + first.getSource();
                });
        if (!error.hosts().isEmpty()) {
            logged.add("on " + Text.shorten(HostList.fold(error.hosts()), 200));
        }
        Instant from = first.getAt();
        Instant to = error.lastAt();
        if (from != null) {
            logged.add(
                    to == null || to.equals(from)
                            ? "at " + times.full(from)
                            : "from " + times.full(from) + " to " + times.near(to, from));
        }
        return logged.toString();
    }
}

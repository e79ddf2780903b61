package io.slurmcoroner.views.terminal;

import io.slurmcoroner.views.incident.IncidentDetails;
import io.slurmcoroner.views.incident.LabelledText;
import io.slurmcoroner.views.incident.LogRow;
import io.slurmcoroner.views.incident.ResumeAdvice;
import io.slurmcoroner.views.model.Coverage;
import io.slurmcoroner.views.text.TerminalStyle;
import java.io.PrintWriter;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The pieces that every text is laid out from. Whatever is passed as plain text is made safe here. */
public final class TerminalLayout {
    private static final int LABEL_WIDTH = 9;
    static final String UNDER_LABEL = " ".repeat(2 + LABEL_WIDTH);

    final PrintWriter out;
    final TerminalStyle style;

    public TerminalLayout(PrintWriter out, boolean colour) {
        this.out = out;
        this.style = new TerminalStyle(colour);
    }

    public void title(String text) {
        out.println(style.bold(text));
    }

    public void line(String text) {
        out.println(style.plain(text));
    }

    public void aside(String text) {
        out.println(style.faint(text));
    }

    public void command(String indent, String command) {
        out.println(indent + style.command(command));
    }

    public void blank() {
        out.println();
    }

    void heading(String text) {
        blank();
        title(text);
    }

    void labelled(String label, String text) {
        labelledStyled(label, style.plain(text));
    }

    void labelledStyled(String label, String styled) {
        out.println("  " + style.faint(pad(label, LABEL_WIDTH)) + styled);
    }

    /** The label stands before the first only. */
    void labelled(String label, List<String> texts) {
        for (int i = 0; i < texts.size(); i++) {
            labelled(i == 0 ? label : "", texts.get(i));
        }
    }

    /** What was read, and what could not be seen. */
    public void coverage(Coverage coverage) {
        aside(coverage.read());
        gaps(coverage);
    }

    public void gaps(Coverage coverage) {
        for (Coverage.Gap gap : coverage.gaps()) {
            out.println(gap.serious() ? style.alarm("Warning: " + gap.text()) : style.plain("Note: " + gap.text()));
        }
    }

    void resume(@Nullable ResumeAdvice resume) {
        if (resume != null) {
            labelled("Resume", resume.verdict());
            labelled("Against", resume.against());
            labelled("For", resume.inFavour());
        }
    }

    /** A command has its line to itself, with no prompt, so that it can be pasted. */
    void steps(List<IncidentDetails.NextStep> steps) {
        String indent = UNDER_LABEL + "   ";
        for (int i = 0; i < steps.size(); i++) {
            IncidentDetails.NextStep step = steps.get(i);
            labelled(i == 0 ? "Do" : "", (i + 1) + ". " + step.reason());
            if (!step.check().isEmpty()) {
                aside(indent + "# check first:");
                command(indent, step.check());
            }
            if (!step.command().isEmpty()) {
                if (!step.check().isEmpty()) {
                    aside(indent + "# only then:");
                }
                command(indent, step.command());
            }
        }
    }

    void commands(List<LabelledText> commands) {
        for (int i = 0; i < commands.size(); i++) {
            labelled(i == 0 ? "Respond" : "", commands.get(i).label() + ":");
            command(UNDER_LABEL + "   ", commands.get(i).text());
        }
    }

    /** Log lines under a heading for each day. */
    public void log(String label, List<LogRow> lines) {
        int originWidth =
                lines.stream().mapToInt(line -> line.origin().length()).max().orElse(0);
        boolean timed = lines.stream().anyMatch(line -> !line.day().isEmpty());
        if (!timed && !lines.isEmpty()) {
            labelled(label, "in the order of the file");
        }
        String heading = "";
        for (LogRow line : lines) {
            String its = line.day() + ", times in " + line.zone();
            if (!line.day().isEmpty() && !its.equals(heading)) {
                heading = its;
                labelled(label, heading);
            }
            String clock = timed ? pad(line.clock().isEmpty() ? "(no time)" : line.clock(), 14) : "";
            out.println("    " + style.faint(clock + pad(line.origin(), originWidth)) + "  " + style.plain(line.text())
                    + (line.repeats().isEmpty() ? "" : "  " + style.bold("(" + line.repeats() + ")")));
        }
    }

    /** The rows as lines of aligned columns, not yet made safe. */
    static List<String> align(List<List<String>> rows, IntPredicate rightAligned) {
        int columns = rows.stream().mapToInt(List::size).max().orElse(0);
        int[] widths = new int[columns];
        rows.forEach(row -> IntStream.range(0, row.size())
                .forEach(i -> widths[i] = Math.max(widths[i], row.get(i).length())));
        return rows.stream()
                .map(row -> IntStream.range(0, row.size())
                        .mapToObj(i -> rightAligned.test(i)
                                ? " ".repeat(widths[i] - row.get(i).length()) + row.get(i)
                                : pad(row.get(i), widths[i]))
                        .collect(Collectors.joining("  "))
                        .stripTrailing())
                .toList();
    }

    private static String pad(String text, int width) {
        return text + " ".repeat(Math.max(0, width - text.length()));
    }
}

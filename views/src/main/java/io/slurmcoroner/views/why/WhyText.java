package io.slurmcoroner.views.why;

import io.slurmcoroner.engine.why.JobAnswer;
import io.slurmcoroner.views.incident.LogRow;
import io.slurmcoroner.views.terminal.TerminalLayout;
import io.slurmcoroner.views.text.Times;

/** Prints why a job was killed, each paragraph above the log lines behind it. */
public final class WhyText {
    private WhyText() {}

    public static void print(JobAnswer reply, TerminalLayout layout, Times times) {
        reply.before().forEach(layout::line);
        if (!reply.before().isEmpty()) {
            layout.blank();
        }

        for (JobAnswer.Paragraph paragraph : reply.paragraphs()) {
            String heading = heading(paragraph, reply);
            if (!heading.isEmpty()) {
                layout.aside(heading);
            }
            layout.title(paragraph.sentences().get(0));
            paragraph.sentences().stream().skip(1).forEach(layout::line);
            layout.log("Log", LogRow.fold(paragraph.evidence(), times));
            layout.blank();
        }
        reply.after().forEach(layout::line);
        if (reply.command() != null) {
            layout.command("  ", reply.command());
        }
    }

    /** What stands above a paragraph; it may be empty. */
    public static String heading(JobAnswer.Paragraph paragraph, JobAnswer reply) {
        boolean manyClusters = JobAnswer.hasManyClusters(reply.paragraphs());
        return ((manyClusters ? "Cluster " + paragraph.cluster() + ". " : "") + paragraph.heading()).strip();
    }

    /** The answer with a blank line after it, whatever it ends with. */
    public static void printAmongOthers(JobAnswer answer, TerminalLayout layout, Times times) {
        print(answer, layout, times);
        if (!answer.after().isEmpty()) {
            layout.blank();
        }
    }
}

package io.slurmcoroner.input.snapshot.read;

import static java.util.Objects.requireNonNullElse;

import io.slurmcoroner.input.snapshot.JobRow;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the subject of the mail that Slurm sends about a job, also where a mail client has folded it once. */
final class MailSubject {
    private static final Pattern START = Pattern.compile(
            "(?:SLURM|Slurm) (?:Array Task )?Job_id=(\\d{1,10}(?:[_+]\\d{1,10})?)(?: \\((\\d{1,10})\\))? Name=");

    /** It is held to the end, since the name before it is a user's. */
    private static final Pattern END = Pattern.compile(" (?:(Began), Queued time \\S++"
            + "|(Ended|Failed|Requeued), Run time ([\\d:-]++)(?:, ([A-Z_]++)(?:, ExitCode (\\d{1,3}))?)?"
            + "|Reached (?:\\d\\d% of )?time limit, Run time \\S++)[\"'.]?$");

    private static final int LONGEST = 2000;

    private final Consumer<JobRow> rows;
    private String begun = "";

    MailSubject(Consumer<JobRow> rows) {
        this.rows = rows;
    }

    /** Returns whether the line is, or ends, such a subject. */
    boolean take(String line) {
        boolean begins = line.contains("Job_id=");
        String text = begins ? line : begun + " " + line;
        if ((!begins && begun.isEmpty()) || text.length() > LONGEST) {
            return false;
        }
        Matcher start = START.matcher(text);
        Matcher end = END.matcher(text);
        boolean whole = start.find() && end.find(start.end());
        begun = begins && !whole ? line : "";
        if (!whole) {
            return false;
        }
        Map<String, String> fields = new HashMap<>();
        fields.put(JobFields.ID, start.group(1));
        fields.put("JOBIDRAW", requireNonNullElse(start.group(2), ""));
        fields.put("ELAPSED", requireNonNullElse(end.group(3), ""));
        fields.put("EXITCODE", requireNonNullElse(end.group(5), ""));
        String event = requireNonNullElse(end.group(2), "Began");
        // A warning of the time limit, like the mail at the start, shows only that the job ran.
        String state = event.equals("Began") ? "RUNNING" : event.equals("Requeued") ? "REQUEUED" : end.group(4);
        if (state != null) {
            fields.put(JobFields.STATE, state);
        }
        Stream.ofNullable(JobFields.read(JobRow.Origin.MAIL, null, fields, ZoneOffset.UTC))
                .forEach(rows);
        return true;
    }
}

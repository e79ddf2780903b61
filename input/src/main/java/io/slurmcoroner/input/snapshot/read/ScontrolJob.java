package io.slurmcoroner.input.snapshot.read;

import io.slurmcoroner.input.snapshot.JobRow;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Gathers and reads the records of {@code scontrol show job}, on one line or several, whole or grepped. */
final class ScontrolJob {
    private static final int MAX_LENGTH = 64 * 1024;

    /** An elision, or a name with line breaks, leaves so many lines with no field inside a record. */
    private static final int MAX_GAP = 5;

    private static final Pattern FIRST_LINE = Pattern.compile("JobId=(\\d{1,10})"
            + "(?: ArrayJobId=(\\d{1,10}) ArrayTaskId=([\\d,:%.-]++)(?: ArrayTaskThrottle=\\d++)?"
            + "| (?:Het|Pack)JobId=(\\d{1,10}) (?:Het|Pack)JobOffset=(\\d{1,5}))?(?: (?:Job)?Name=|$)");
    private static final Pattern COMMAND = Pattern.compile(
            "scontrol(?: -\\w{1,9})? show (?:-d{1,2} )?job(?:s|id)?[ =](?:-d{1,2} )?(\\d{1,10})(?!\\S)");
    private static final Pattern OTHER_RECORD = Pattern.compile("(?:NodeName|PartitionName|ReservationName|StepId)=");

    /** It follows the name, which is the first text that a user chooses. */
    private static final Pattern OWNER = Pattern.compile("\\sUserId=(\\S++) GroupId=");

    private static final Pattern FIELD = Pattern.compile(
            "\\s(JobState|ExitCode|StartTime|EndTime|RunTime|TimeLimit|NodeList|FailedNode|NumNodes|(?:Alloc)?TRES"
                    + "|Account|Partition|MinMemoryNode)=(\\S*+)");
    private static final Pattern REASON =
            Pattern.compile("\\sJobState=\\S++ Reason=(.*?)(?= (?:FailedNode|Dependency)=|\\n|$)");
    private static final Pattern LATER_TEXT =
            Pattern.compile("\\s(?:Command|WorkDir|Comment|AdminComment|SubmitLine)=");

    private final ZoneId zone;
    private final Consumer<JobRow> rows;
    private final LongConsumer unreadable;
    private final StringBuilder record = new StringBuilder();
    private long firstLine;
    private int gap;

    ScontrolJob(ZoneId zone, Consumer<JobRow> rows, LongConsumer unreadable) {
        this.zone = zone;
        this.rows = rows;
        this.unreadable = unreadable;
    }

    /** Returns whether the line is part of a record. */
    boolean take(String line, long number) {
        Matcher command = COMMAND.matcher(line);
        boolean first = FIRST_LINE.matcher(line).lookingAt();
        if (first
                || (line.contains("scontrol ")
                        && !ScontrolFields.KEY.matcher(line).lookingAt()
                        && command.find())) {
            finish();
            record.append(first ? line : "JobId=" + command.group(1) + " JobName=");
            firstLine = number;
            gap = 0;
            return first;
        }
        if (record.isEmpty()) {
            return false;
        }
        boolean fields = ScontrolFields.KEY.matcher(line).lookingAt();
        if (OTHER_RECORD.matcher(line).lookingAt() || line.contains("scontrol ") || (!fields && ++gap > MAX_GAP)) {
            finish();
            return false;
        }
        if (fields && record.length() < MAX_LENGTH) {
            record.append('\n').append(line);
        }
        return fields;
    }

    void finish() {
        String text = record.toString();
        record.setLength(0);
        Matcher first = FIRST_LINE.matcher(text);
        if (!first.lookingAt() || !text.contains("JobState=")) {
            return;
        }
        Map<String, String> fields = new HashMap<>();
        String job = shownId(first);
        fields.put(JobFields.ID, job);
        if (!job.contains("[")) {
            fields.put("JOBIDRAW", first.group(1));
        }
        List<MatchResult> owners = OWNER.matcher(text).results().toList();
        owners.forEach(owner -> fields.put("USER", owner.group(1)));
        String own = text.substring(
                owners.isEmpty()
                        ? Math.max(0, text.indexOf('\n'))
                        : owners.get(0).end());
        own = LATER_TEXT.split(own, 2)[0];
        FIELD.matcher(own)
                .results()
                .forEach(each -> fields.putIfAbsent(JobFields.nameOf(each.group(1)), each.group(2)));
        REASON.matcher(own).results().limit(1).forEach(reason -> fields.put(JobFields.REASON, reason.group(1)));
        // With two owners, a name or a comment imitates the record, and nothing says which is Slurm's.
        JobRow row = owners.size() > 1 || !fields.containsKey(JobFields.STATE)
                ? null
                : JobFields.read(JobRow.Origin.SCONTROL, null, fields, zone);
        if (row == null) {
            unreadable.accept(firstLine);
        } else {
            rows.accept(row);
        }
    }

    private static String shownId(Matcher first) {
        if (first.group(2) != null) {
            String tasks = first.group(3);
            return first.group(2) + "_" + (tasks.chars().allMatch(Character::isDigit) ? tasks : "[" + tasks + "]");
        }
        return first.group(4) != null ? first.group(4) + "+" + first.group(5) : first.group(1);
    }
}

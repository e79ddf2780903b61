package io.slurmcoroner.input.snapshot.read;

import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.snapshot.JobOwner;
import io.slurmcoroner.input.snapshot.UserName;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads whose a job is from {@code squeue}, and a user's uid from {@code scontrol show job}. */
final class OwnerLine {
    private static final String USER = "[\\w.@-]{1,128}";
    private static final Pattern JOB = Pattern.compile("\\d{1,10}(?:[_+]\\d{1,10})?");
    private static final Pattern NAME = Pattern.compile(USER);
    /** The default and the long form. A job's name can hold spaces, and the greedy match skips what it imitates. */
    private static final Pattern ROW = Pattern.compile("(" + JOB + ")\\s++\\S++\\s.{0,80}\\s(" + USER
            + ")\\s++[A-Z]{1,11}\\s++[\\d-]{0,9}\\d:[\\d:]{2,5}\\s++(?:\\S++\\s++)?\\d++(?:\\s|$)");

    private static final Pattern USER_ID = Pattern.compile("UserId=(" + USER + ")\\((\\d{1,10})\\) GroupId=");

    private List<String> header = List.of();

    /** Returns whether the line is the header of squeue, whose columns then hold for the rows below. */
    boolean takeHeader(String line) {
        if (!line.contains("JOBID")) {
            return false;
        }
        List<String> names = List.of(line.split("\\s+", -1));
        header = names.contains("JOBID") && names.contains("USER") ? names : List.of();
        return !header.isEmpty();
    }

    @Nullable
    JobOwner owner(String line) {
        Matcher row = ROW.matcher(line);
        if (row.lookingAt()) {
            return new JobOwner(row.group(1), row.group(2), completingOn(line, row));
        }
        String[] cells = header.isEmpty() ? new String[0] : line.split("\\s+", -1);
        if (cells.length == 0 || cells.length != header.size()) {
            return null;
        }
        String job = cells[header.indexOf("JOBID")];
        String user = cells[header.indexOf("USER")];
        return JOB.matcher(job).matches() && NAME.matcher(user).matches() ? new JobOwner(job, user) : null;
    }

    private static @Nullable String completingOn(String line, Matcher row) {
        String state = line.substring(row.end(2)).stripLeading();
        String nodes = line.substring(row.end()).strip();
        return (state.startsWith("CG ") || state.startsWith("COMPLETI")) && HostList.isValid(nodes) ? nodes : null;
    }

    static @Nullable UserName user(String line) {
        Matcher user = USER_ID.matcher(line);
        return user.lookingAt() ? new UserName(Long.parseLong(user.group(2)), user.group(1)) : null;
    }
}

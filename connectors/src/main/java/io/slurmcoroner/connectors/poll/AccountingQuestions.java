package io.slurmcoroner.connectors.poll;

import io.slurmcoroner.input.snapshot.read.FreshAccounting;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Asks {@code sacct} and {@code sacctmgr} about one stretch of time. */
final class AccountingQuestions {
    /** With these, sacct lists the runs that ended in the stretch, and not all that ran in it. */
    private static final String ENDED = "BF,CA,CD,DL,F,NF,OOM,PR,RQ,TO";

    private static final String FAILED_NODE = "FailedNode";
    private static final Pattern HIDES_JOBS = Pattern.compile("(?m)^PrivateData *=.*\\bjobs\\b");

    private final PollOptions options;
    private final TimedCommand command;
    private @Nullable List<String> columns;

    AccountingQuestions(PollOptions options, BooleanSupplier stop) {
        this.options = options;
        command = new TimedCommand(options.timeout(), stop, TimedCommand.Daemon.SLURMDBD);
    }

    /** Without --duplicates, the next run of a requeued job would hide the one that a node ended. */
    FreshAccounting.Rows runs(Instant from, Instant to) throws PollTrouble {
        List<String> asked = columns();
        String delimiter = "|" + UUID.randomUUID().toString().substring(0, 8) + "|";
        String output = command.output(List.of(
                besideScontrol("sacct"),
                "--allusers",
                "--local",
                "--allocations",
                "--duplicates",
                "--noheader",
                "--parsable2",
                "--delimiter=" + delimiter,
                "--state=" + ENDED,
                "--starttime=" + time(from),
                "--endtime=" + time(to),
                "--format=" + String.join(",", asked)));
        return FreshAccounting.runs(output, asked, delimiter, options.zone());
    }

    FreshAccounting.Rows events(Instant from, Instant to, Instant now) throws PollTrouble {
        String output = command.output(List.of(
                besideScontrol("sacctmgr"),
                "--parsable2",
                "show",
                "event",
                "Event=Node",
                "Start=" + time(from),
                "End=" + time(to),
                "Format=NodeName,TimeStart,TimeEnd,State,User,Reason"));
        return FreshAccounting.events(output, now.toEpochMilli(), options.zone());
    }

    /** Under slurmdbd's PrivateData=jobs, sacct lists no job of another user, and says nothing of that. */
    boolean hidesRunsFrom(String user) throws PollTrouble {
        String config = command.output(List.of(besideScontrol("sacctmgr"), "show", "config"));
        // Slurm's own configuration is printed first, and has keys of the same names.
        String ofSlurmdbd = config.substring(Math.max(0, config.indexOf("SlurmDBD configuration")));
        if (!HIDES_JOBS.matcher(ofSlurmdbd).find()
                || user.equals("root")
                || Pattern.compile("(?m)^SlurmUser *= " + Pattern.quote(user + "("))
                        .matcher(ofSlurmdbd)
                        .find()) {
            return false;
        }
        String level = command.output(
                List.of(besideScontrol("sacctmgr"), "--noheader", "--parsable2", "show", "user", user, "Format=Admin"));
        return !level.contains("Operator") && !level.contains("Administrator");
    }

    /** A job's name is not asked for. Slurm has had the failed node since 23.02, and refuses a column that it lacks. */
    private List<String> columns() throws PollTrouble {
        if (columns == null) {
            List<String> all = new ArrayList<>(List.of(
                    "JobID",
                    "JobIDRaw",
                    "UID",
                    "User",
                    "Partition",
                    "State",
                    "ExitCode",
                    "Start",
                    "End",
                    "NodeList",
                    "NNodes",
                    "AllocTRES",
                    FAILED_NODE,
                    "Account"));
            if (!command.output(List.of(besideScontrol("sacct"), "--helpformat"))
                    .contains(FAILED_NODE)) {
                all.remove(FAILED_NODE);
            }
            if (!options.users()) {
                all.remove("User");
            }
            columns = all;
        }
        return columns;
    }

    /** Seconds need no zone. */
    private static String time(Instant time) {
        return "uts" + time.getEpochSecond();
    }

    private String besideScontrol(String name) {
        return options.scontrol().substring(0, options.scontrol().lastIndexOf('/') + 1) + name;
    }
}

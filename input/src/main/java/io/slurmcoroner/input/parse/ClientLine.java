package io.slurmcoroner.input.parse;

import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.facts.JobId;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Message;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The lines of srun, salloc, sbatch and scancel. Any user can write them. */
final class ClientLine {
    static final List<String> PROGRAMS = List.of("srun", "salloc", "sbatch", "scancel");

    private static final String JOB = "(?<job>\\d{1,10})";
    private static final String STEP = "(?:job step |StepId=)?" + JOB + "(?:\\+\\d+)?\\.(?<step>\\w{1,16})";

    private record Form(Kind kind, Pattern pattern) {
        Form(Kind kind, String pattern) {
            this(kind, Pattern.compile(pattern));
        }
    }

    /** Compiled on the first client line. Each is matched from the start of the message. */
    private static final class Forms {
        static final List<Form> ALL = List.of(
                new Form(Kind.CLIENT_TASK_ENDED, "(?<nodes>[^ :]+): tasks? [\\d,-]+: (?<text>.+)"),
                new Form(Kind.CLIENT_NODE_FAILED, "Node failure on (?<nodes>\\S+)"),
                new Form(Kind.CLIENT_PROLOG_FAILED, "Prolog (?:failure|hung) on node (?<nodes>\\S+)"),
                new Form(Kind.CLIENT_MEMORY_LIMIT, "Exceeded job (?:virtual )?memory limit$"),
                new Form(Kind.CLIENT_TIME_LIMIT, "Job " + JOB + " has exceeded its time limit"),
                new Form(Kind.CLIENT_STEP_TERMINATED, "Terminating " + STEP),
                new Form(Kind.CLIENT_NOTICE, "(?:Force Terminated|Step created for) " + STEP),
                new Form(Kind.CLIENT_ALLOCATION_ENDED, "Force Terminated (?:job |JobId=|StepId=)" + JOB),
                new Form(Kind.CLIENT_ALLOCATION_ENDED, "Job allocation " + JOB + " has been revoked"),
                new Form(Kind.CLIENT_ALLOCATION_RETURNED, "Relinquishing job allocation " + JOB),
                new Form(
                        Kind.CLIENT_CANCEL_REFUSED,
                        "Kill job error on job (?:step )?id (?<target>" + JOB + "[^ .:]{0,200})[^ :]*: (?<text>.+)"),
                new Form(Kind.CLIENT_JOB_SUBMITTED, "job " + JOB + " queued and waiting"),
                new Form(Kind.CLIENT_JOB_SUBMITTED, "(?:Pending job allocation|Submitted batch job) " + JOB),
                new Form(Kind.CLIENT_JOB_GRANTED, "job " + JOB + " has been allocated"),
                new Form(Kind.CLIENT_JOB_GRANTED, "Granted job allocation " + JOB),
                new Form(Kind.CLIENT_ERROR, "Job " + JOB + " step creation (?:temporarily|still) disabled"),
                new Form(Kind.CLIENT_ERROR, "Task launch for " + STEP),
                new Form(Kind.CLIENT_NOTICE, "Job step aborted|forcing job termination|Step created for job"));

        private Forms() {}
    }

    private ClientLine() {}

    /** srun's name alone is too short for the sieve, so it has the first letters of the forms behind it. */
    static List<String> keywords() {
        return Stream.concat(
                        "EFJNPSTfj".chars().mapToObj(first -> "srun: " + (char) first),
                        PROGRAMS.stream().skip(1).map(program -> program + ": "))
                .toList();
    }

    /** The line from the program's name on. */
    static String text(LineHead head) {
        String before = head.line().substring(0, head.textStart());
        String program = PROGRAMS.stream().filter(before::contains).findFirst().orElse("client");
        String text = program + ": " + head.text();
        return ShapeValues.cut(text, 0, text.length());
    }

    static @Nullable Message read(LineHead head) {
        String message =
                ShapeValues.cut(head.line(), head.messageStart(), head.line().length());
        boolean error = head.level() == Level.ERROR || head.level() == Level.FATAL;
        if (!error && head.level() != Level.INFO) {
            return null;
        }
        for (Form form : Forms.ALL) {
            Matcher found = form.pattern().matcher(message);
            if (found.lookingAt()) {
                String job = group(found, "job");
                String nodes = group(found, "nodes");
                return new Message(
                        form.kind(),
                        job == null ? null : JobId.plain(Long.parseLong(job)),
                        group(found, "step"),
                        nodes != null && HostList.isValid(nodes) ? nodes : null,
                        group(found, "target"),
                        null,
                        null,
                        group(found, "text"),
                        null,
                        null);
            }
        }
        return error ? Message.of(Kind.CLIENT_ERROR, ErrorLine.jobIn(message), null) : null;
    }

    private static @Nullable String group(Matcher found, String name) {
        return found.pattern().pattern().contains("(?<" + name + ">") ? found.group(name) : null;
    }
}

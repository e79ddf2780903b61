package io.slurmcoroner.input.parse;

import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.facts.JobId;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Message;
import io.slurmcoroner.input.text.Text;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a daemon's error of any wording, and the few lines below that level which tell of one. */
final class ErrorLine {
    /** Munge's default time to live for a credential. */
    private static final long CREDENTIAL_SECONDS = 300;

    private static final String ENCODED = "ENCODED: ";
    private static final String COMMENT = "setting admin_comment to ";

    /** Slurm's own error numbers from 4002 on are failures of a launch. */
    private static final List<String> LAUNCH_CODES = List.of("slurm_rc = 40", "job_rc = 40", "SCRIPT, error:40");

    private static final List<String> NOTICES = List.of(
            "appears to have a different version of Slurm",
            "Count changed on node ",
            "Node configuration differs from hardware",
            "Node reconfigured socket");

    /** Compiled on the first error. */
    private static final class Names {
        static final Pattern JOB = Pattern.compile("\\b(?:(?:JobI[dD]=|[Jj]ob |jobid[ =])|(StepId=|job_))(?=\\d)");
        /** The folder of slurmd's copy of a script, a job's output, and the namespace plugins' bare ids. */
        static final Pattern BARE_JOB = Pattern.compile(
                "(?:/job|/slurm-(?=\\d++\\.(?:out|err))|_[gp]_(?:join|create|delete)\\w{0,20}(?:\\(| failed: ))(\\d{1,10})\\b");

        static final Pattern NODE = Pattern.compile(
                "(?:\\b(?:[Nn]ode(?:s|\\(s\\)|Name|_name)?|[Hh]ost|address for)[ =:]+\"?|\\[\\[|\\b(?:on|from|to) (?=[A-Za-z][\\w-]{0,40}\\d))"
                        + "([A-Za-z][\\w.-]{0,80}(?:\\[[\\d,-]{1,200}])?)");
        static final Set<String> WORDS =
                Set.of("node", "nodes", "host", "state", "name", "list", "is", "for", "in", "to");

        private Names() {}
    }

    private ErrorLine() {}

    static List<String> keywords() {
        List<String> keywords = new ArrayList<>(List.of("error: ", "fatal: ", ENCODED, COMMENT));
        keywords.addAll(NOTICES);
        keywords.addAll(List.of(" completed with slurm_rc ", "SCRIPT, error:40"));
        return keywords;
    }

    /** Null if the line tells of no error. */
    static @Nullable Message read(LineHead head) {
        if (head.level() == Level.ERROR || head.level() == Level.FATAL) {
            return head.line().contains("error: ") || head.line().contains("fatal: ") ? of(head, null) : null;
        }
        if (head.level() != Level.INFO) {
            return null;
        }
        Cursor in = new Cursor(head.line(), ShapeTree.afterPrefixes(head.line(), head.messageStart()));
        if (head.line().startsWith(ENCODED, in.at - ENCODED.length())) {
            String skew = skew(Stamps.read(in), head.time());
            return skew == null ? null : of(head, skew);
        }
        String message = head.line().substring(in.at);
        if (in.sees(COMMENT)) {
            String lower = message.toLowerCase(Locale.ROOT);
            return lower.contains("error") || lower.contains("fail") ? of(head, null) : null;
        }
        // These lines repeat what a user has typed.
        boolean notice = !in.sees("setting ") && NOTICES.stream().anyMatch(message::contains);
        return notice ? of(head, null) : null;
    }

    /** For a line that closes a step. */
    static boolean hasLaunchCode(String line) {
        return LAUNCH_CODES.stream().anyMatch(code -> line.contains(code) && !line.contains(code + "01"));
    }

    private static @Nullable String skew(@Nullable Stamp encoded, @Nullable Stamp logged) {
        // For a credential that it could not read at all, munge gives the epoch.
        if (encoded == null || logged == null || encoded.local().getYear() < 1980) {
            return null;
        }
        LocalDateTime now = logged.hasYear()
                ? logged.local()
                : logged.local().withYear(encoded.local().getYear());
        long seconds = Duration.between(encoded.local(), now).toSeconds();
        return Math.abs(seconds) < CREDENTIAL_SECONDS
                ? null
                : Text.duration(Math.abs(seconds) * 1000) + (seconds > 0 ? " behind" : " ahead of");
    }

    static Message of(LineHead head, @Nullable String detail) {
        String message =
                ShapeValues.cut(head.line(), head.messageStart(), head.line().length());
        StepId prefix = head.step();
        return new Message(
                Kind.ERROR,
                prefix != null ? JobId.plain(prefix.job()) : jobIn(message),
                prefix != null ? prefix.step() : null,
                nodesIn(message),
                null,
                null,
                null,
                detail,
                null,
                null);
    }

    static @Nullable JobId jobIn(String message) {
        if (!message.contains("ob")
                && !message.contains("StepId=")
                && !message.contains("/slurm-")
                && !message.contains("_g_")) {
            return null;
        }
        Matcher word = Names.JOB.matcher(message);
        if (!word.find()) {
            Matcher bare = Names.BARE_JOB.matcher(message);
            long id = bare.find() ? Long.parseLong(bare.group(1)) : 0;
            return id > 0 ? JobId.plain(id) : null;
        }
        Cursor in = new Cursor(message, word.end());
        JobId job = word.group(1) == null ? JobIds.read(in) : JobId.plain(in.number());
        return job == null || job.id() <= 0 ? null : job;
    }

    /** A word that is taken for a node's name by mistake is harmless: no incident is ever on it. */
    private static @Nullable String nodesIn(String message) {
        Matcher name = Names.NODE.matcher(message);
        for (int from = 0; name.find(from); from = name.start(1)) {
            String nodes = name.group(1).replaceFirst("\\.+$", "");
            if (!Names.WORDS.contains(nodes) && HostList.isValid(nodes)) {
                return nodes;
            }
        }
        return null;
    }
}

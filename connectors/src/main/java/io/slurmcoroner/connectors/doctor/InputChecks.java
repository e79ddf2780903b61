package io.slurmcoroner.connectors.doctor;

import static io.slurmcoroner.input.text.Text.count;

import io.slurmcoroner.input.summary.UnreadFile;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Whether the records can be read and their lines understood. */
final class InputChecks {
    private static final int SHOWN = 5;
    private static final long QUIET = Duration.ofHours(1).toMillis();

    private InputChecks() {}

    static List<CheckResult> of(LogSample sample, Instant now) {
        List<CheckResult> found = new ArrayList<>();
        if (sample.lines + sample.unreadable.total() == 0) {
            found.add(CheckResult.problem(
                    "There is no line to look at.",
                    "Check the shipper's broker and topic, or the path; docs/shipping.md has ready configurations."));
        } else if (sample.clusters.values().stream().allMatch(each -> each.controllerLines + each.nodeLines == 0)) {
            found.add(CheckResult.problem(
                    "No line of the sample is known to be from slurmd, slurmstepd or slurmctld.",
                    "Ship the files that `scontrol show config | grep LogFile` names. If the line is in a field of"
                            + " your own, name it in the setting field.message."));
        }
        if (sample.unreadable.total() > 0) {
            found.add(CheckResult.problem(
                            count(sample.unreadable.total(), "record") + " cannot be read, and any may hold a drain.",
                            "Follow the advice beside each count. The service keeps such records as dead letters.")
                    .with(sample.unreadable.top(SHOWN)));
        }
        if (!sample.unreadFiles.isEmpty()) {
            found.add(CheckResult.problem(
                            count(sample.unreadFiles.size(), "file") + " not read in full, and any may hold a drain.",
                            "Follow the advice beside each. If one is no log, give only the others.")
                    .with(UnreadFile.firstFew(sample.unreadFiles)));
        }
        if (sample.deadLetters.total() > 0) {
            found.add(CheckResult.warning(
                            "The dead-letter topic has records. The reasons of the newest "
                                    + count(sample.deadLetters.total(), "dead letter") + ":",
                            "Put the cause right, then ship those logs again; lines that come twice do no harm.")
                    .with(sample.deadLetters.top(SHOWN)));
        }
        lines(sample, found);
        if (sample.newestLive != Long.MIN_VALUE && now.toEpochMilli() - sample.newestLive > QUIET) {
            found.add(CheckResult.warning(
                    "Nothing has arrived for " + CheckResult.span(now.toEpochMilli() - sample.newestLive) + ".",
                    "If jobs have run since, check that the shippers are running and can reach Kafka."));
        }
        if (sample.formats.total() > 0) {
            found.add(CheckResult.note("Formats, in records:").with(sample.formats.top(Integer.MAX_VALUE)));
        }
        if (sample.unknown.total() > 0) {
            found.add(new CheckResult(
                    CheckResult.Grade.NOTE,
                    "The commonest kill- or drain-like lines that no pattern knows:",
                    sample.unknown.top(SHOWN),
                    "Most add nothing to the lines beside them. If one is the only sign of a kill or a drain, report it"
                            + " to the project with your Slurm version."));
        }
        return found;
    }

    private static void lines(LogSample sample, List<CheckResult> found) {
        if (sample.joined > 0) {
            found.add(CheckResult.warning(
                    count(sample.joined, "message") + " with several lines in one. What follows a newline is"
                            + " never believed, since a job can write it.",
                    "Send one line a message: turn the shipper's multiline joining off."));
        }
        if (sample.timeless > 0) {
            found.add(CheckResult.warning(
                    count(sample.timeless, "kill or drain line") + " with no time, so joins go by job or by arrival.",
                    "Set LogTimeFormat=rfc5424_ms in slurm.conf, or have the shipper send the journal's time."));
        }
        sample.drops.forEach((reason, number) -> {
            String lines = count(number, "line");
            switch (reason) {
                case NO_JOB ->
                    found.add(
                            CheckResult.warning(
                                    lines + " of slurmstepd with neither a step prefix nor a pid.",
                                    "Before Slurm 23.02 only the pid ties a syslog line to its step: ship it, or ship SlurmdLogFile."));
                case WRONG_DAEMON ->
                    found.add(
                            CheckResult.warning(
                                    lines + " ignored as the words of another daemon than" + " the file or tag names.",
                                    "Tag slurmctld's lines slurmctld and the nodes' slurmd. If they are, a job may have forged these."));
                case BAD_HOST_LIST, TOO_LONG ->
                    found.add(CheckResult.warning(
                            lines + " with a host list that is cut off, or too long.",
                            "Syslog cuts Slurm's lines at 500 characters through 24.11: ship SlurmctldLogFile."));
                // A missing host is a problem of its cluster, and the others hide nothing.
                case NOISE, NOT_NEEDED, NO_HOST, INCONSISTENT -> {}
            }
        });
        if (sample.overflow > 0) {
            found.add(CheckResult.warning(
                    count(sample.overflow, "line") + " of more clusters or hosts than the doctor follows.",
                    "Check that the key or field that gives the host or cluster is not a counter or an id."));
        }
    }
}

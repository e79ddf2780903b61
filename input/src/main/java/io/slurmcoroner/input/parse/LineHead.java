package io.slurmcoroner.input.parse;

import org.jspecify.annotations.Nullable;

/**
 * Everything in front of a line's message: {@code [syslog header] [program:] [[time]] [[job.step]] [level:]}.
 *
 * @param line the whole line, without trailing blanks
 * @param ownTime the time that Slurm or dmesg printed
 * @param syslogTime the time of the syslog, journalctl or container header
 * @param host from the syslog header
 * @param daemon from the syslog tag, else from the program name
 * @param node from a tag or program name such as {@code slurmstepd-cn01}
 * @param pid from the syslog tag, or 0
 * @param textStart where the step prefix or level begins; 0 if there is no time, header or program name
 */
public record LineHead(
        String line,
        @Nullable Stamp ownTime,
        @Nullable Stamp syslogTime,
        @Nullable String host,
        Daemon daemon,
        @Nullable String node,
        long pid,
        @Nullable StepId step,
        Level level,
        int textStart,
        int messageStart) {

    /** Reads any text; what is not there is null. */
    public static LineHead of(String line) {
        return new HeadReader(line.stripTrailing()).read();
    }

    /** The head of an export's message, with the time, tag and pid that its row gives in place of a syslog header. */
    public LineHead inRow(@Nullable Stamp time, @Nullable String tag, long rowPid) {
        Daemon tagged = tag == null ? Daemon.UNKNOWN : Daemon.ofTag(tag);
        return new LineHead(
                line,
                ownTime,
                time,
                host,
                tagged.isKnown() || daemon == Daemon.UNKNOWN ? tagged : daemon,
                node,
                Math.max(pid, rowPid),
                step,
                level,
                textStart,
                messageStart);
    }

    /** The time that counts: the line's own, else its header's. */
    public @Nullable Stamp time() {
        return ownTime != null ? ownTime : syslogTime;
    }

    /** The line from its step prefix on. */
    public String text() {
        return line.substring(textStart);
    }

    /** The line after its level. */
    public String message() {
        return line.substring(messageStart);
    }

    /** Whether this can only be the start of a log line. */
    public boolean beginsLogLine() {
        return ownTime != null || host != null || daemon != Daemon.UNKNOWN;
    }

    /** Whether nothing at all marks this as the start of a log line. */
    public boolean isBare() {
        return messageStart == 0;
    }
}

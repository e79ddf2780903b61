package io.slurmcoroner.input.parse;

import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.facts.Message;
import org.jspecify.annotations.Nullable;

/** Reads a {@link LineHead}. Each part is read once and in its place, so a message cannot pose as a head. */
final class HeadReader {
    private static final String[] CONTAINER_STREAMS = {"stdout F ", "stderr F ", "stdout P ", "stderr P "};
    private static final int MAX_TAG_LENGTH = 160;

    private final Cursor in;
    private @Nullable Stamp ownTime;
    private @Nullable Stamp syslogTime;
    private @Nullable String host;
    private Daemon daemon = Daemon.UNKNOWN;
    private @Nullable String node;
    private long pid;

    HeadReader(String line) {
        in = new Cursor(line, 0);
    }

    LineHead read() {
        if (in.peek() != '[') {
            header();
            programName();
            // SlurmSchedLogFile puts its prefix before the time.
            if (in.sees("sched: [") && Cursor.isDigit(in.peek(8))) {
                in.take("sched: ");
            }
        }
        boolean stamped = bracketedTime();
        if (stamped) {
            programName();
        }
        if (daemon == Daemon.KERNEL) {
            uptime();
        }
        int textStart = in.at;
        StepId step = stepPrefix(stamped);
        Level level = Level.at(in.text, in.at);
        if (level != Level.INFO) {
            in.at += level.prefixLength();
            in.skipSpaces();
        }
        return new LineHead(in.text, ownTime, syslogTime, host, daemon, node, pid, step, level, textStart, in.at);
    }

    private void header() {
        if (priority() && in.take("1 ")) {
            rfc5424();
            return;
        }
        int start = in.at;
        Stamp time = Stamps.read(in);
        if (time == null) {
            if (Stamps.skipClock(in) && !(in.take(' ') && isHeadAfterClock())) {
                in.at = start;
            }
            return;
        }
        int thread = Stamps.endOfThread(in);
        in.at = Math.max(in.at, thread);
        // A paste that lost its first bracket, or thread_id on a job's standard error.
        if (in.take(']') || (thread >= 0 && in.take(':'))) {
            ownTime = time;
            in.skipSpaces();
            return;
        }
        syslogTime = time;
        in.skipSpaces();
        if (!in.takeAny(CONTAINER_STREAMS) && in.peek() != '[' && !tag(true)) {
            hostAndTag();
        }
    }

    /** A time of day with no date tells nothing, but the line behind it counts. */
    private boolean isHeadAfterClock() {
        in.skipSpaces();
        if (in.peek() != '[' && !tag(true)) {
            int start = in.at;
            hostAndTag();
            if (!daemon.isKnown()) {
                in.at = start;
                host = null;
                daemon = Daemon.UNKNOWN;
                pid = 0;
                return Level.at(in.text, start) != Level.INFO || ShapeTree.match(in.text, start) != null;
            }
        }
        return true;
    }

    private boolean priority() {
        int start = in.at;
        return (in.take('<') && in.number() != Cursor.NONE && in.take('>')) || in.backTo(start);
    }

    private void rfc5424() {
        syslogTime = Stamps.read(in);
        nextField();
        String hostField = nextField();
        host = HostList.isName(hostField) ? hostField : null;
        named(nextField());
        pid = Math.max(new Cursor(nextField(), 0).number(), 0);
        nextField();
        if (!in.take('-')) {
            while (in.take('[')) {
                while (!in.atEnd() && !in.take(']')) {
                    in.at += in.peek() == '\\' && in.peek(1) != '\0' ? 2 : 1;
                }
            }
        }
        in.skipSpaces();
        in.take('\uFEFF');
    }

    private String nextField() {
        String field = in.word();
        in.take(' ');
        return field;
    }

    /** A word is only a host if a tag or Slurm's time follows; otherwise it begins the message. */
    private void hostAndTag() {
        int start = in.at;
        if (Redactions.skip(in) && in.take(' ') && tag(true)) {
            return;
        }
        in.at = start;
        String name = nextField();
        // Logstash prints the host as a map.
        if (name.startsWith("{name=") && name.endsWith("}")) {
            name = name.substring("{name=".length(), name.length() - 1);
        }
        if (HostList.isName(name) && (tag(false) || in.peek() == '[' || Level.at(in.text, in.at) != Level.INFO)) {
            host = name;
        } else {
            in.at = start;
        }
    }

    /** Reads {@code name[pid]:} or {@code name:}; rsyslog's imfile may leave the colon out. */
    private boolean tag(boolean onlyKnown) {
        int start = in.at;
        int end = in.endOfWord();
        if (in.text.startsWith(" stepmgr]", end)) {
            in.at = end + 1;
            end = in.endOfWord();
            in.at = start;
        }
        if (end == start || end - start > MAX_TAG_LENGTH || Level.at(in.text, start) != Level.INFO) {
            return false;
        }
        boolean colon = in.text.charAt(end - 1) == ':';
        String name = in.text.substring(start, colon ? end - 1 : end);
        long tagPid = 0;
        int open = name.lastIndexOf('[');
        if (open >= 0 && name.endsWith("]")) {
            Cursor digits = new Cursor(name, open + 1);
            long number = digits.number();
            if (number != Cursor.NONE && digits.at == name.length() - 1 && (colon || open > 0)) {
                tagPid = number;
                name = name.substring(0, open);
            }
        }
        boolean marked = colon || tagPid > 0;
        boolean known = Daemon.ofTag(name).isKnown();
        boolean isTag = onlyKnown ? marked && (known || tagPid > 0) : marked || (known && !name.endsWith("]"));
        if (!isTag) {
            return false;
        }
        named(name);
        pid = tagPid;
        in.at = end;
        in.skipSpaces();
        return true;
    }

    /** A foreground daemon's {@code slurmd: }, which the journal puts behind its own tag. */
    private void programName() {
        if (in.peek() != 's' && !in.sees("kernel: ") && !in.sees(ProbeLine.TAG)) {
            return;
        }
        int end = in.endOfWord();
        if (in.text.charAt(end - 1) != ':' || end - in.at > MAX_TAG_LENGTH) {
            return;
        }
        String name = in.text.substring(in.at, end - 1);
        int cut = 0;
        while (cut < name.length() && Cursor.isLetter(name.charAt(cut))) {
            cut++;
        }
        boolean program = switch (name.substring(0, cut)) {
            case "slurmd", "slurmstepd", "slurmctld" -> cut == name.length() || namesNode(name, cut);
            case "spank" -> name.equals("spank-prolog") || name.equals("spank-epilog");
            default -> name.equals("kernel") || name.equals(ProbeLine.TAG) || ClientLine.PROGRAMS.contains(name);
        };
        if (program) {
            // imfile tags all of slurmd.log alike, the probe's lines too.
            if (daemon == Daemon.UNKNOWN
                    || (daemon == Daemon.OTHER && ClientLine.PROGRAMS.contains(name))
                    || (daemon == Daemon.SLURMD && name.equals(ProbeLine.TAG))) {
                named(name.charAt(name.length() - 1) == ']' ? name.substring(0, cut) : name);
            }
            in.at = end;
            in.skipSpaces();
        }
    }

    /** {@code slurmd-cn01} or {@code slurmd[cn01]}, but not the file name that grep puts in front. */
    private static boolean namesNode(String name, int cut) {
        return (name.charAt(cut) == '-' || name.charAt(cut) == '[') && !name.contains(":") && !name.contains(".log");
    }

    private void named(String tag) {
        daemon = Daemon.ofTag(tag);
        if (tag.startsWith("slurmd-") || tag.startsWith("slurmstepd-")) {
            String name = tag.substring(tag.indexOf('-') + 1);
            node = HostList.isName(name) ? name : null;
        }
    }

    private boolean bracketedTime() {
        int start = in.at;
        if (ownTime != null || in.peek() != '[') {
            return ownTime != null;
        }
        if (!daemon.isKnown() && uptime()) {
            return true;
        }
        in.at++;
        Stamp time = Stamps.read(in);
        if (time != null && in.peek() != ']') {
            in.at = Math.max(in.at, Stamps.endOfThread(in));
        }
        // LogTimeFormat=clock prints CPU time, which says nothing about when.
        if ((time == null && !Stamps.skipClock(in) && in.number() == Cursor.NONE) || !in.take(']')) {
            return in.backTo(start);
        }
        ownTime = time;
        in.skipSpaces();
        return true;
    }

    /** dmesg's {@code [  123.456789]}, and the thread that newer kernels add. */
    private boolean uptime() {
        int start = in.at;
        if (!in.take('[')) {
            return false;
        }
        in.skipSpaces();
        if (in.number() == Cursor.NONE || !in.take('.') || in.digits(6) < 0 || !in.take(']')) {
            return in.backTo(start);
        }
        int end = in.at;
        if (in.take('[')) {
            in.skipSpaces();
            boolean caller = (in.take('T') || in.take('C')) && in.number() != Cursor.NONE && in.take(']');
            in.at = caller ? in.at : end;
        }
        in.skipSpaces();
        return true;
    }

    private @Nullable StepId stepPrefix(boolean stamped) {
        int start = in.at;
        long job = in.take('[') ? in.number() : Cursor.NONE;
        String step = null;
        if (job != Cursor.NONE) {
            // Before 17.11 the batch step's prefix was the job alone.
            step = in.take('.') ? StepId.readName(in, false) : stamped ? Message.BATCH : null;
            in.take(" stepmgr");
        }
        if (step == null || step.isEmpty() || !in.take(']')) {
            in.at = start;
            return null;
        }
        in.skipSpaces();
        return new StepId(job, step);
    }
}

package io.slurmcoroner.input.parse;

import io.slurmcoroner.input.envelope.RawLine;
import io.slurmcoroner.input.facts.ClusterFact;
import io.slurmcoroner.input.facts.Details;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.facts.JobId;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Line;
import io.slurmcoroner.input.facts.Message;
import io.slurmcoroner.input.facts.Source;
import io.slurmcoroner.input.facts.Timing;
import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns one line into a fact, or says why not. It never throws. Use one instance per thread. */
public final class LineParser {
    /** In characters. The longest real lines are host lists of scattered nodes, at some tens of thousands. */
    public static final int MAX_LINE_LENGTH = 128 * 1024;

    /** More than any wrong time zone, which must never silence a page. */
    private static final int SIGCONT = 18;

    private static final int MAX_HOST_LENGTH = 255;

    private final ParseOptions options;
    private final RepeatedHour repeatedHour = new RepeatedHour();
    private @Nullable String lastFile;
    private LogName lastName = LogName.of(null);

    /** A line with everything that says who wrote it. */
    private record Input(
            RawLine raw,
            LineHead head,
            LogName name,
            Daemon daemon,
            Instant arrivedAt,
            long storedAt,
            boolean streamed) {}

    public LineParser(ParseOptions options) {
        this.options = options;
    }

    public Parsed parse(RawLine line, Instant arrivedAt) {
        return parse(line, arrivedAt, arrivedAt.toEpochMilli(), false);
    }

    /** For a reader of files that has parted glued lines, and has read this one's head. */
    public Parsed parse(RawLine line, LineHead head, Instant arrivedAt) {
        return parse(line, head, arrivedAt, arrivedAt.toEpochMilli(), false);
    }

    /** For a line that has waited in Kafka since {@code storedAt}: whether it is dated ahead goes by that time. */
    public Parsed parse(RawLine line, Instant arrivedAt, long storedAt) {
        return parse(line, arrivedAt, storedAt, true);
    }

    private Parsed parse(RawLine line, Instant arrivedAt, long storedAt, boolean streamed) {
        if (line.message().length() > MAX_LINE_LENGTH) {
            return drop(DropReason.TOO_LONG);
        }
        String text = line.message().stripLeading();
        // A reader of files has parted them, and kept the half too.
        return parse(
                line, LineHead.of(text.substring(Math.max(GluedLine.start(text), 0))), arrivedAt, storedAt, streamed);
    }

    private Parsed parse(RawLine line, LineHead head, Instant arrivedAt, long storedAt, boolean streamed) {
        LogName name = nameOf(line.file());
        Daemon tagged = line.tag() == null ? Daemon.UNKNOWN : Daemon.ofTag(line.tag());
        if (tagged.carriesUserText() && head.syslogTime() != null) {
            return drop(DropReason.WRONG_DAEMON);
        }
        if (hasForeignTag(head, tagged, name.daemon())) {
            return drop(ShapeMatch.of(head) == null ? DropReason.NOISE : DropReason.WRONG_DAEMON);
        }
        Input input = new Input(line, head, name, writer(head, tagged, name.daemon()), arrivedAt, storedAt, streamed);
        return switch (input.daemon()) {
            case KERNEL, GPFS -> kernel(input);
            case CLIENT -> client(input);
            case PROBE -> probe(input);

            default -> slurm(input);
        };
    }

    /** Anyone can log under a tag of their own. Only a shipper that names a daemon's file may label it as it likes. */
    static boolean hasForeignTag(LineHead head, Daemon tagged, Daemon ofFile) {
        return ofFile != Daemon.JOB
                && head.daemon() != Daemon.CLIENT
                && (head.daemon() == Daemon.OTHER || (tagged == Daemon.OTHER && ofFile == Daemon.UNKNOWN));
    }

    /** The outermost evidence wins, since a user can write what is inside it. */
    private static Daemon writer(LineHead head, Daemon tagged, Daemon ofFile) {
        // Anyone can write a client's line, so it gains nothing by where it stands.
        if (head.daemon() == Daemon.CLIENT) {
            return Daemon.CLIENT;
        }
        Daemon claimed = tagged.isKnown() || head.daemon() == Daemon.UNKNOWN ? tagged : head.daemon();
        if (head.daemon() == Daemon.PROBE && tagged == Daemon.SLURMD) {
            claimed = Daemon.PROBE;
        }
        if (ofFile == Daemon.JOB || !claimed.isKnown()) {
            return ofFile;
        }
        boolean foreign = claimed == Daemon.SLURMCTLD || claimed == Daemon.KERNEL || claimed == Daemon.GPFS;
        if (ofFile == Daemon.SLURMD && foreign) {
            return ofFile;
        }
        return ofFile == Daemon.SLURMCTLD && head.syslogTime() == null && !tagged.isKnown() ? ofFile : claimed;
    }

    private Parsed slurm(Input input) {
        LineHead head = input.head();
        Match match = ShapeTree.match(head.line(), head.messageStart());
        if (match == null) {
            boolean untagged = input.daemon() == Daemon.UNKNOWN && head.messageStart() == head.textStart();
            Message error = ErrorLine.read(head);
            if (error != null) {
                return error(input, error);
            }
            Message shell = untagged || input.daemon() == Daemon.JOB ? ScriptLine.read(head.line()) : null;
            if (shell != null) {
                return ofUser(input, shell, text(head));
            }
            return untagged ? kernel(input) : drop(DropReason.NOISE);
        }
        Kind kind = match.shape().kind();
        ShapeValues values = match.values();
        boolean closes = kind == Kind.BATCH_FINISHED || kind == Kind.BATCH_COMPLETE_SENT;
        if (kind == Kind.PROLOG_FAILED || (closes && ErrorLine.hasLaunchCode(head.line()))) {
            return error(input, ErrorLine.of(head, null));
        }
        boolean signal = kind == Kind.SIGNAL_SENT || kind == Kind.SIGNAL_FAILED;
        if (kind.subject() == Kind.Subject.NOTHING || (signal && values.number != null && values.number == SIGCONT)) {
            return drop(DropReason.NOT_NEEDED);
        }
        if (!canHaveWritten(input, match.shape())) {
            return drop(DropReason.WRONG_DAEMON);
        }
        if (values.nodes != null
                && !(values.oneNode ? HostList.isName(values.nodes) : HostList.isValid(values.nodes))) {
            return drop(DropReason.BAD_HOST_LIST);
        }
        // With a placeholder for its node, it can still be told of.
        if (values.nodes == null && (kind.subject() == Kind.Subject.NODE || kind == Kind.TERMINATE_RESENT)) {
            return error(input, ErrorLine.of(head, null));
        }
        return kind.isControllers() ? controller(input, kind, values) : node(input, match.shape(), values);
    }

    private static boolean canHaveWritten(Input input, Shape shape) {
        LineHead head = input.head();
        Daemon daemon = input.daemon();
        boolean byStep = head.step() != null || daemon == Daemon.SLURMSTEPD || daemon == Daemon.JOB;
        return switch (shape.writer()) {
            case SLURMCTLD -> !byStep && daemon != Daemon.SLURMD;
            case SLURMD -> !byStep && daemon != Daemon.SLURMCTLD;
            case SLURMSTEPD -> daemon != Daemon.SLURMCTLD;
            case SLURMSTEPD_NO_ERROR -> daemon != Daemon.SLURMCTLD && head.level() != Level.ERROR;
        };
    }

    private Parsed reservation(Input input, Kind kind, ShapeValues values) {
        String text = input.head().line();
        String host = host(input);
        ZoneId zone = LineZone.of(
                input.head(), input.raw(), options.zoneOfClusterAndHost().apply(cluster(input.raw()), host));
        Details.Reserved times = ReservationLine.times(text, zone);
        String nodes = ReservationLine.value(text, "nodes");
        if (times == null || (nodes != null && !HostList.isValid(nodes))) {
            return drop(times == null ? DropReason.INCONSISTENT : DropReason.BAD_HOST_LIST);
        }
        return recognised(
                input,
                line(input, time(input, host, null), Source.SLURMCTLD, host, 0, text(input.head())),
                new Message(kind, null, null, nodes, null, null, null, values.text, null, times));
    }

    private Parsed controller(Input input, Kind kind, ShapeValues values) {
        if (kind == Kind.RESERVATION_CREATED || kind == Kind.RESERVATION_UPDATED) {
            return reservation(input, kind, values);
        }
        if (kind == Kind.NODE_REASON_SET && values.text == null) {
            values.text = "";
        } else if (kind == Kind.KILL_DENIED && values.job != null) {
            values.target = values.job.display();
        }
        return fact(input, Source.SLURMCTLD, host(input), 0, kind, values);
    }

    private Parsed node(Input input, Shape shape, ShapeValues values) {
        Kind kind = shape.kind();
        StepId prefix = input.head().step();
        if (prefix != null) {
            if (contradicts(prefix, values, input.head())) {
                return drop(DropReason.INCONSISTENT);
            }
            values.job = values.job != null ? values.job : JobId.plain(prefix.job());
            values.step = prefix.step();
        }
        boolean unprefixed = prefix == null && shape.writer() != Shape.Writer.SLURMD;
        long pid = unprefixed && input.daemon() != Daemon.JOB ? pid(input) : 0;
        boolean output = input.daemon() == Daemon.JOB || (unprefixed && pid == 0);
        String host = host(input);
        host = host.isEmpty() && values.nodes != null ? values.nodes : host;
        // A cancel line with a placeholder for its node counts, but the lines of its end will find no host.
        boolean nowhere = host.isEmpty() && kind.isCancelLine();
        Parsed parsed = fact(
                input, output ? Source.JOB_OUTPUT : nowhere ? Source.SLURM : Source.SLURMD, host, pid, kind, values);
        if (values.job == null && pid == 0 && kind.subject() != Kind.Subject.HOST) {
            return partial(DropReason.NO_JOB, parsed);
        }
        return host.isEmpty() && !output && !nowhere && !kind.isVerdict()
                ? partial(DropReason.NO_HOST, parsed)
                : parsed;
    }

    private static Parsed partial(DropReason reason, Parsed parsed) {
        return parsed instanceof Parsed.Recognised whole ? new Parsed.Dropped(reason, whole.fact()) : parsed;
    }

    private Parsed client(Input input) {
        // Behind a syslog tag with a pid, the sieve knows only the errors, and no reader may see more than it does.
        Message message = Sieve.mayMatter(input.head().line()) ? ClientLine.read(input.head()) : null;
        return message == null ? drop(DropReason.NOISE) : ofUser(input, message, ClientLine.text(input.head()));
    }

    private Parsed ofUser(Input input, Message message, String text) {
        Line line = line(input, time(input, host(input), null), Source.JOB_OUTPUT, "", 0, text);
        Parsed parsed = recognised(input, line, message);
        return message.job() == null ? partial(DropReason.NO_JOB, parsed) : parsed;
    }

    private Parsed error(Input input, Message message) {
        LineHead head = input.head();
        Daemon daemon = input.daemon();
        boolean stepd = head.daemon() == Daemon.SLURMSTEPD || daemon == Daemon.SLURMSTEPD;
        // A job's own program logs errors too, and so does any other that puts only a time in front.
        boolean foreign = daemon == Daemon.JOB
                ? head.ownTime() == null
                : daemon == Daemon.UNKNOWN
                        && head.syslogTime() != null
                        && head.host() == null
                        && head.ownTime() == null;
        if (foreign && !stepd && head.step() == null) {
            return drop(DropReason.NOISE);
        }
        long pid = stepd && head.step() == null ? pid(input) : 0;
        Source source = sourceOfError(input, stepd && head.step() == null && pid == 0);
        String host = source == Source.JOB_OUTPUT && head.node() == null ? "" : host(input);
        Parsed parsed =
                recognised(input, line(input, time(input, host(input), null), source, host, pid, text(head)), message);
        if (source == Source.JOB_OUTPUT && message.job() == null) {
            return partial(DropReason.NO_JOB, parsed);
        }
        return parsed;
    }

    private static Source sourceOfError(Input input, boolean bareStepd) {
        if (input.daemon() == Daemon.JOB
                || (bareStepd
                        && input.name().daemon() != Daemon.SLURMD
                        && input.head().host() == null)) {
            return Source.JOB_OUTPUT;
        }
        if (input.daemon() == Daemon.UNKNOWN) {
            return input.head().step() != null ? Source.SLURMD : Source.SLURM;
        }
        return input.daemon() == Daemon.SLURMCTLD ? Source.SLURMCTLD : Source.SLURMD;
    }

    private static boolean contradicts(StepId prefix, ShapeValues values, LineHead head) {
        if (values.job == null) {
            return false;
        }
        return values.job.id() != prefix.job()
                || (!prefix.step().equals(values.step) && head.line().indexOf("*** ", head.messageStart()) >= 0);
    }

    private Parsed kernel(Input input) {
        LineHead head = input.head();
        boolean gpfs = input.daemon() == Daemon.GPFS;
        String line = gpfs ? "mmfs: " + head.text() : head.line();
        int start = gpfs ? 0 : head.textStart();
        Message message = options.kernel().read(line, start);
        return message == null
                ? drop(DropReason.NOISE)
                : ofHost(input, Source.KERNEL, message, ShapeValues.cut(line, start, line.length()));
    }

    private Parsed probe(Input input) {
        LineHead head = input.head();
        String text = ProbeLine.TAG + ": " + text(head);
        Message message = ProbeLine.read(head.line(), head.textStart());
        return ofHost(input, Source.PROBE, message, ShapeValues.cut(text, 0, text.length()));
    }

    private Parsed ofHost(Input input, Source source, @Nullable Message message, String text) {
        String host = host(input);
        if (message == null) {
            return drop(DropReason.NOISE);
        }
        Parsed parsed = recognised(input, line(input, time(input, host, null), source, host, 0, text), message);
        return host.isEmpty() ? partial(DropReason.NO_HOST, parsed) : parsed;
    }

    private Parsed fact(Input input, Source source, String host, long pid, Kind kind, ShapeValues values) {
        EventTime time = time(input, host, values.at);
        Message message = new Message(
                kind,
                values.job,
                values.step,
                values.nodes,
                values.target,
                values.uid,
                values.number,
                values.text,
                time.saidAt(),
                null);
        return recognised(input, line(input, time, source, host, pid, text(input.head())), message);
    }

    private Parsed recognised(Input input, Line line, Message message) {
        return new Parsed.Recognised(new ClusterFact(cluster(input.raw()), new Fact(line, message)));
    }

    private static Line line(Input input, EventTime time, Source source, String host, long pid, String text) {
        boolean old = time.timing() != Timing.ORDER_ONLY
                && Line.isOld(time.at(), input.arrivedAt().toEpochMilli());
        return new Line(
                        time.at(),
                        time.timing(),
                        source,
                        host,
                        pid,
                        time.offset(),
                        text,
                        input.raw().backfill() || old,
                        0,
                        old && !input.raw().backfill())
                .storedBy(input.storedAt());
    }

    private EventTime time(Input input, String host, @Nullable Stamp said) {
        RawLine raw = input.raw();
        ZoneId site = options.zoneOfClusterAndHost().apply(cluster(raw), host);
        ZoneId zone = LineZone.of(input.head(), raw, site);
        return EventTime.of(
                input.head(), said, raw, input.streamed() ? passOf(input, host, zone) : zone, site, input.arrivedAt());
    }

    /** With no time in its envelope, a line of the repeated hour goes by its record's time, or else by its order. */
    private ZoneId passOf(Input input, String host, ZoneId zone) {
        RawLine raw = input.raw();
        Stamp header = input.head().syslogTime();
        Stamp printed = input.head().time();
        // A reader of files has said what their order shows.
        boolean placed = raw.backfill() && raw.timezone() != null;
        if (printed == null || raw.time() != null || placed || (header != null && header.hasZone())) {
            return zone;
        }
        Stamp stamp = printed.inYearOf(input.arrivedAt(), zone);
        ZoneOffsetTransition change = stamp.repeatedIn(zone);
        if (change == null) {
            return zone;
        }
        long first = stamp.toMillis(zone, null);
        boolean prompt =
                Math.abs(input.storedAt() - first) < -2 * change.getDuration().toMillis();
        boolean second = prompt
                ? stamp.toMillis(zone, Instant.ofEpochMilli(input.storedAt())) != first
                : repeatedHour.isSecondPass(
                        cluster(raw) + " " + host + " " + raw.file(), stamp.local(), change, raw.message());
        return second ? change.getOffsetAfter() : zone;
    }

    private static String text(LineHead head) {
        String text = ShapeValues.cut(head.line(), head.textStart(), head.line().length());
        // Worded as in slurmctld.log, so that a line from SlurmSchedLogFile is the same line.
        return head.line().startsWith("sched: [") && head.textStart() > 0 && head.level() == Level.INFO
                ? ShapeValues.cut("sched: " + text, 0, "sched: ".length() + text.length())
                : text;
    }

    private static String host(Input input) {
        String host =
                input.head().host() != null ? input.head().host() : input.raw().host();
        if (host == null || host.isEmpty() || host.length() > MAX_HOST_LENGTH) {
            host = input.name().node() != null
                    ? input.name().node()
                    : input.head().node();
        }
        return host != null ? host : "";
    }

    private static long pid(Input input) {
        return input.head().pid() > 0
                ? input.head().pid()
                : Math.max(input.raw().pid(), 0);
    }

    private String cluster(RawLine raw) {
        String cluster = raw.cluster();
        return cluster == null || cluster.isEmpty() ? options.defaultCluster() : cluster;
    }

    private LogName nameOf(@Nullable String file) {
        if (!Objects.equals(file, lastFile)) {
            lastName = LogName.of(file);
            lastFile = file;
        }
        return lastName;
    }

    private static Parsed drop(DropReason reason) {
        return new Parsed.Dropped(reason);
    }
}

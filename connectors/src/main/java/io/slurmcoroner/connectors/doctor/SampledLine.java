package io.slurmcoroner.connectors.doctor;

import io.slurmcoroner.input.envelope.RawLine;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Source;
import io.slurmcoroner.input.parse.Daemon;
import io.slurmcoroner.input.parse.LineHead;
import io.slurmcoroner.input.parse.LogName;
import io.slurmcoroner.input.parse.ShapeMatch;
import io.slurmcoroner.input.parse.Stamp;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who wrote a line and when, also for the noise that the parser tells nothing about.
 *
 * @param host empty if nothing gives one
 */
record SampledLine(RawLine raw, LineHead head, @Nullable Fact fact, Daemon daemon, String host) {
    static SampledLine of(RawLine raw, LineHead head, @Nullable Fact fact) {
        LogName file = LogName.of(raw.file());
        String host = Stream.of(head.host(), raw.host(), file.node(), head.node())
                .filter(Objects::nonNull)
                .findFirst()
                .orElse("");
        return new SampledLine(raw, head, fact, writer(raw, head, fact, file.daemon()), host);
    }

    private static Daemon writer(RawLine raw, LineHead head, @Nullable Fact fact, Daemon ofFile) {
        Source source = fact == null ? null : fact.line().source();
        if (ofFile == Daemon.JOB || source == Source.KERNEL || source == Source.PROBE) {
            return Daemon.OTHER;
        }
        if (source == Source.SLURMCTLD) {
            return Daemon.SLURMCTLD;
        }
        if (head.step() != null) {
            return Daemon.SLURMSTEPD;
        }
        Daemon tagged = raw.tag() == null ? Daemon.UNKNOWN : Daemon.ofTag(raw.tag());
        Daemon claimed = Stream.of(tagged, head.daemon(), ofFile)
                .filter(each -> each != Daemon.UNKNOWN && each != Daemon.OTHER)
                .findFirst()
                .orElse(Daemon.UNKNOWN);
        if (claimed != Daemon.UNKNOWN) {
            return claimed;
        }
        ShapeMatch gist = ShapeMatch.of(head);
        if (gist != null) {
            return gist.kind().isControllers() ? Daemon.SLURMCTLD : Daemon.SLURMD;
        }
        return head.ownTime() != null ? Daemon.UNKNOWN : Daemon.OTHER;
    }

    /** Whether it is from one of Slurm's daemons, and which is known. */
    boolean isDaemons() {
        return daemon == Daemon.SLURMCTLD || daemon == Daemon.SLURMD || daemon == Daemon.SLURMSTEPD;
    }

    /** Whether it has at least the look of a Slurm line. */
    boolean mayBeSlurms() {
        return isDaemons() || daemon == Daemon.UNKNOWN;
    }

    boolean isControllers() {
        return daemon == Daemon.SLURMCTLD;
    }

    /** The time that the rules would go by. */
    @Nullable
    Instant loggedAt(ZoneId zone, Instant arrivedAt) {
        Stamp stamp = head.time();
        Instant shipped = shippedAt(zone);
        if (stamp == null) {
            return raw.time();
        }
        Instant near = shipped != null ? shipped : arrivedAt;
        return Instant.ofEpochMilli(stamp.inYearOf(near, zone).toMillis(zone, near));
    }

    /** The time of the envelope, or of a syslog header around a line that has its own. */
    @Nullable
    Instant shippedAt(ZoneId zone) {
        Stamp header = head.ownTime() == null ? null : head.syslogTime();
        return header != null && header.hasZone() ? Instant.ofEpochMilli(header.toMillis(zone, null)) : raw.time();
    }
}

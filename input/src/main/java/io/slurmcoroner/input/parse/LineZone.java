package io.slurmcoroner.input.parse;

import io.slurmcoroner.input.envelope.RawLine;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** The zone of a line's time, where that states none. */
public final class LineZone {
    private static final long PROMPT_MILLIS = 120_000;

    private LineZone() {}

    /** The envelope's, else that of the syslog header around the line, else {@code site}: the host's or the cluster's. */
    public static ZoneId of(LineHead head, RawLine raw, ZoneId site) {
        ZoneId sent = raw.timezone();
        Instant sentAt = raw.time();
        if (sent != null) {
            return sent instanceof ZoneOffset offset && sentAt != null ? widened(offset, sentAt, site) : sent;
        }
        Stamp own = head.ownTime();
        Stamp header = own == null || own.hasZone() ? null : head.syslogTime();
        ZoneOffset stated = header == null ? null : header.offset();
        // Exporters write UTC, wherever a line is from.
        if (own == null || header == null || stated == null || stated.equals(ZoneOffset.UTC)) {
            return site;
        }
        Instant seenAt = Instant.ofEpochMilli(header.toMillis(site, null));
        // A relay in another zone may have written the header.
        long off = own.inYearOf(seenAt, site).toMillis(site, seenAt) - seenAt.toEpochMilli();
        return Math.abs(off) < PROMPT_MILLIS ? site : widened(stated, seenAt, site);
    }

    /** An offset is that of the moment of shipping. A zone that agrees with it also knows the offset of older lines. */
    private static ZoneId widened(ZoneOffset offset, Instant at, ZoneId site) {
        return site.getRules().getOffset(at).equals(offset) ? site : offset;
    }
}

package io.slurmcoroner.input.files;

import io.slurmcoroner.input.Failure;
import io.slurmcoroner.input.envelope.EnvelopeOptions;
import io.slurmcoroner.input.envelope.LineSieve;
import io.slurmcoroner.input.facts.HostList;
import java.time.Instant;
import java.time.ZoneId;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * How to read files.
 *
 * @param node the host of every node line, whatever its file says
 * @param zoneOfHost the zone of times that state none; the host is empty if unknown
 * @param now the present
 * @param latest what a missing year is inferred from; before {@code now} if the logs are last year's
 * @param fields the site's own names for the fields of an export
 * @param sieve leaves out lines that cannot give a fact; null to keep all
 * @param progress hears how many more bytes of the file, as stored, were read
 */
public record ReadOptions(
        @Nullable String node,
        Function<String, ZoneId> zoneOfHost,
        Instant now,
        Instant latest,
        EnvelopeOptions fields,
        @Nullable LineSieve sieve,
        LongConsumer progress) {
    public ReadOptions {
        if (node != null && !HostList.isName(node)) {
            throw Failure.usage("--node takes one node name of letters, digits, '.', '_' and '-'");
        }
    }

    /** Every line, with no progress. */
    public static ReadOptions of(Function<String, ZoneId> zoneOfHost, Instant now) {
        return new ReadOptions(null, zoneOfHost, now, now, EnvelopeOptions.defaults("file"), null, bytes -> {});
    }

    public ReadOptions withNode(@Nullable String name) {
        return new ReadOptions(name, zoneOfHost, now, latest, fields, sieve, progress);
    }

    public ReadOptions endingBy(Instant time) {
        return new ReadOptions(node, zoneOfHost, now, time, fields, sieve, progress);
    }

    public ReadOptions withFields(EnvelopeOptions names) {
        return new ReadOptions(node, zoneOfHost, now, latest, names, sieve, progress);
    }

    public ReadOptions withProgress(LongConsumer listener) {
        return new ReadOptions(node, zoneOfHost, now, latest, fields, sieve, listener);
    }

    public ReadOptions sieved(LineSieve by) {
        return new ReadOptions(node, zoneOfHost, now, latest, fields, by, progress);
    }
}

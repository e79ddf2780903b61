package io.slurmcoroner.views.live;

import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Status;
import io.slurmcoroner.views.model.Coverage;
import io.slurmcoroner.views.text.ViewJson;
import java.io.IOException;
import java.io.Writer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The newest changes, as server-sent events. Whoever writes never waits for a client: each client has its own place
 * in one short list, and one that has fallen off its end is told to read everything again.
 */
final class ChangeEvents {
    static final int KEPT = 5000;

    private static final Duration HEARTBEAT = Duration.ofSeconds(2);

    private record IncidentChange(
            String id, long revision, Status status, IncidentKind kind, String cluster, String summary) {}

    private record Heartbeat(List<Coverage.Gap> gaps) {}

    /** @param changes null if some were lost */
    private record Unsent(@Nullable List<IncidentChange> changes, long next) {}

    /** Tells an id of this process from one that a client had from the last. */
    private final String run = Long.toString(System.currentTimeMillis(), Character.MAX_RADIX) + "-";

    private final IncidentChange[] ring = new IncidentChange[KEPT];
    private final Supplier<Coverage> coverage;
    private long count;
    private long resetAt;

    ChangeEvents(Supplier<Coverage> coverage) {
        this.coverage = coverage;
    }

    synchronized void add(Incident it) {
        ring[(int) (count++ % KEPT)] = new IncidentChange(
                it.getId(), it.getRevision(), it.getStatus(), it.getKind(), it.getCluster(), it.getSummary());
        notifyAll();
    }

    /** Tells every client to read everything again. */
    synchronized void reset() {
        count++;
        resetAt = count;
        notifyAll();
    }

    /** Writes until the client goes or the thread is interrupted. */
    void stream(@Nullable String lastEventId, Writer out) throws IOException, InterruptedException {
        long next = placeOf(lastEventId);
        out.write("retry: 1000\n");
        for (long beat = System.nanoTime(); ; ) {
            if (System.nanoTime() - beat >= 0) {
                write(out, next, "alive", new Heartbeat(coverage.get().gaps()));
                beat = System.nanoTime() + HEARTBEAT.toNanos();
            }
            out.flush();
            Unsent unsent = awaitChanges(next, beat);
            if (unsent.changes == null) {
                write(out, unsent.next, "reset", Map.of());
            } else {
                for (IncidentChange change : unsent.changes) {
                    write(out, ++next, "incident", change);
                }
            }
            next = unsent.next;
        }
    }

    private synchronized long placeOf(@Nullable String lastEventId) {
        if (lastEventId == null) {
            return count;
        }
        return lastEventId.matches(run + "\\d{1,18}") ? Long.parseLong(lastEventId.substring(run.length())) : -1;
    }

    private synchronized Unsent awaitChanges(long next, long deadline) throws InterruptedException {
        while (next == count && deadline - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
        if (next < Math.max(resetAt, count - KEPT) || next > count) {
            return new Unsent(null, count);
        }
        return new Unsent(
                LongStream.range(next, count)
                        .mapToObj(i -> ring[(int) (i % KEPT)])
                        .toList(),
                count);
    }

    private void write(Writer out, long place, String event, Object data) throws IOException {
        out.write("id: " + run + place + "\nevent: " + event + "\ndata: " + ViewJson.forPrograms(data) + "\n\n");
    }
}

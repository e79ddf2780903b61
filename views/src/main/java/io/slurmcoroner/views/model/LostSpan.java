package io.slurmcoroner.views.model;

import io.slurmcoroner.engine.text.Terms;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.LostCause;
import io.slurmcoroner.schemas.LostTime;
import io.slurmcoroner.views.text.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of an incident's {@code lost}, cut where what is known ends.
 *
 * @param gpus the node's, if any of its incidents has them
 */
public record LostSpan(
        Incident incident,
        LostCause lostTo,
        Instant from,
        Instant to,
        @Nullable Integer gpus) {

    /**
     * Those of one node.
     *
     * @param ofOneNode oldest first
     * @param end up to when whatever goes on is counted
     */
    public static List<LostSpan> of(List<Incident> ofOneNode, @Nullable Instant end) {
        Integer gpus = ofOneNode.stream()
                .map(Incident::getGpus)
                .filter(Objects::nonNull)
                .reduce((earlier, later) -> later)
                .orElse(null);
        List<LostSpan> spans = new ArrayList<>();
        for (Incident incident : ofOneNode) {
            for (LostTime lost : incident.getLost()) {
                Stream.of(lost.getUntil(), end)
                        .filter(Objects::nonNull)
                        .reduce(Times::earlier)
                        .filter(to -> !to.isBefore(lost.getFrom()))
                        .ifPresent(to -> spans.add(new LostSpan(incident, lost.getCause(), lost.getFrom(), to, gpus)));
            }
        }
        return spans;
    }

    /** In words: the class of the reason that opened the outage, why it was planned, or the job. */
    public String cause() {
        return cause(incident, lostTo);
    }

    static String cause(Incident incident, LostCause lostTo) {
        return switch (lostTo) {
            case completing -> "job in COMPLETING";
            case outage ->
                incident.getOutage() == null
                        ? "outage"
                        : Terms.of(incident.getOutage().getReasonClass());
            case maintenance, reboot, silenced -> lostTo.name();
        };
    }

    public boolean planned() {
        return isPlanned(lostTo);
    }

    static boolean isPlanned(LostCause lostTo) {
        return lostTo != LostCause.completing && lostTo != LostCause.outage;
    }

    public long millisIn(TimeRange range) {
        return range.millisOf(from, to);
    }
}

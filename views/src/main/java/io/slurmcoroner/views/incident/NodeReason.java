package io.slurmcoroner.views.incident;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.slurmcoroner.schemas.Current;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Outage;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.views.text.Times;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The state and reason of a node that is out, as {@code sinfo -R} would show them.
 *
 * @param state DRAIN, DOWN, FAIL or COMPLETING
 * @param latest false where a record has no latest word, so that this is what opened the outage
 */
public record NodeReason(
        String state,
        @Nullable String reason,
        @Nullable String by,
        @Nullable Instant since,
        @JsonIgnore ReasonClass reasonClass,
        boolean latest) {

    private static final String COMPLETING = "COMPLETING";

    /** Of a node that is not drained, but that this hang's job holds. */
    public static NodeReason completing(Incident hang) {
        return new NodeReason(COMPLETING, null, null, hang.getStartedAt(), ReasonClass.other, true);
    }

    /** Of an incident that carries an outage. */
    public static NodeReason of(Incident incident) {
        Outage outage = incident.getOutage();
        Current current = incident.getCurrent();
        if (current == null) {
            return new NodeReason(
                    capitals(outage.getState().name()),
                    outage.getReason(),
                    null,
                    outage.getStartedAt(),
                    outage.getReasonClass(),
                    false);
        }
        return new NodeReason(
                capitals(current.getState().name()),
                current.getReason(),
                current.getReasonBy(),
                current.getSince() != null ? current.getSince() : current.getSeenAt(),
                current.getReasonClass(),
                true);
    }

    static String capitals(String state) {
        return state.toUpperCase(Locale.ROOT);
    }

    static String quoted(@Nullable String reason) {
        return reason == null ? "no reason logged" : "\"" + reason + "\"";
    }

    /** Such as {@code DOWN, "RMA 1234" set by root, since 2026-03-05 09:00:00 UTC}. */
    public String describe(Times times) {
        return state
                + (words().isEmpty() ? "" : ", " + words())
                + (since == null ? "" : ", since " + times.full(since));
    }

    /** Such as {@code "RMA 1234" set by root}; empty for a node that only a job holds, which has no reason. */
    public String words() {
        return state.equals(COMPLETING) ? "" : quoted(reason) + (by == null ? "" : " set by " + by);
    }
}

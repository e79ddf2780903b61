package io.slurmcoroner.views.incident;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.slurmcoroner.engine.text.Terms;
import io.slurmcoroner.schemas.Current;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Incidents;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.views.text.Times;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The state and reason of a node that is out, as {@code sinfo -R} would show them.
 *
 * @param state DRAIN, DOWN, FAIL or COMPLETING
 * @param onlySeen whether {@code since} is only when this was first seen
 * @param cut whether the reason may be only its beginning
 */
public record NodeReason(
        String state,
        @Nullable String reason,
        @Nullable String by,
        @Nullable Instant since,
        @JsonIgnore ReasonClass reasonClass,
        @JsonIgnore boolean onlySeen,
        @JsonIgnore boolean cut) {

    private static final String COMPLETING = "COMPLETING";

    /** Of a node that is not drained, but that this hang's job holds. */
    public static NodeReason completing(Incident hang) {
        return new NodeReason(COMPLETING, null, null, hang.getStartedAt(), ReasonClass.other, false, false);
    }

    /** Of an incident whose node is out. */
    public static NodeReason of(Incident incident) {

        Current current = incident.getCurrent();

        return new NodeReason(
                capitals(current.getState().name()),
                current.getReason(),
                current.getReasonBy(),
                current.getSince() != null ? current.getSince() : current.getSeenAt(),
                current.getReasonClass(),
                current.getSince() == null,
                incident.getTruncated().contains(Incidents.CUT_REASON));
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
                + (since == null ? "" : (onlySeen ? ", first seen " : ", since ") + times.full(since));
    }

    /** Such as {@code "RMA 1234" set by root}; empty for a node that only a job holds, which has no reason. */
    public String words() {
        return state.equals(COMPLETING)
                ? ""
                : quoted(reason) + (cut ? Terms.CUT_REASON : "") + (by == null ? "" : " set by " + by);
    }
}

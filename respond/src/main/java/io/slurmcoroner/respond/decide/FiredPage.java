package io.slurmcoroner.respond.decide;

import io.slurmcoroner.respond.state.PageState;
import io.slurmcoroner.schemas.Incident;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A page that has fired, as the outputs need it.
 *
 * @param incident the one to show; null if the topic no longer has it
 * @param storm the name of the storm's page that now speaks for this node
 * @param flaps the node's outages in a row if it is flapping, else 0
 * @param calm how long the node must stay in service for the page to clear
 */
public record FiredPage(
        PageState page,
        @Nullable Incident incident,
        @Nullable String storm,
        int flaps,
        Duration calm) {
    public boolean firing() {
        return page.phase() == PageState.Phase.FIRING;
    }

    /** The same with nothing but its subject. */
    public FiredPage bare() {
        return new FiredPage(page, null, storm, flaps, calm);
    }

    public String summary() {
        PageState.Notice notice = page.notice();
        if (notice != null) {
            return notice.summary();
        }
        return incident == null ? page.subject().name() : incident.getSummary();
    }
}

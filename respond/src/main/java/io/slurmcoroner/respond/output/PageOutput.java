package io.slurmcoroner.respond.output;

import io.slurmcoroner.respond.decide.FiredPage;
import java.util.List;

/** Somewhere that pages go. */
public interface PageOutput {
    /** Brings it up to date with all the pages, as far as it can. What fails is left for a later call. */
    void deliver(List<FiredPage> pages);
}

package io.slurmcoroner.views.incident;

import io.slurmcoroner.engine.text.Causes;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.Cause;
import io.slurmcoroner.schemas.Hint;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Timeouts;
import java.util.ArrayList;
import java.util.List;

/** What would keep a hang from coming again, as far as its evidence says. */
final class Prevention {
    /** Slurm's default, which slow I/O alone can outlast. */
    private static final long SHORT_TIMEOUT_SECONDS = 60;

    private Prevention() {}

    static List<String> of(Incident hang, Timeouts timeouts) {
        List<String> steps = new ArrayList<>();
        boolean mayBeSlow = false;
        boolean whyKnown = false;
        for (Hint hint : hang.getHints()) {
            whyKnown |= !Causes.isWhatIsStuck(hint.getCause());
            mayBeSlow |= hint.getCause() == Cause.filesystem || hint.getCause() == Cause.memory_pressure;
            if (hint.getCause() == Cause.filesystem && hint.getSubject() != null) {
                steps.add("find out why " + Text.shorten(hint.getSubject(), 80)
                        + " stalled: no signal ends a process that waits for it");
            } else if (hint.getCause() == Cause.epilog) {
                steps.add("put the epilog's slow commands under timeout(1), or set PrologEpilogTimeout");
            }
        }
        if (hang.getKind() != IncidentKind.unkillable_step) {
            return steps;
        }
        if (mayBeSlow && timeouts.getUnkillableTimeoutSeconds() <= SHORT_TIMEOUT_SECONDS) {
            steps.add("if the process ended by itself a little later, a longer UnkillableStepTimeout, such as 180 s,"
                    + " would have spared the drain");
        }
        if (!whyKnown && hang.getProcesses().isEmpty()) {
            steps.add("set UnkillableStepProgram to coroner-probe, which logs where the next stuck process waits");
        }
        return steps;
    }
}

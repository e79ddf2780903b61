package io.slurmcoroner.engine.rules.outage;

import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.ReasonText;
import io.slurmcoroner.schemas.ReasonClass;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Why a node was taken out, and the line that says so. */
public record Reason(String text, ReasonClass reasonClass, Fact line) {
    private static final Set<String> WHOLE = Set.of("Job step not running", "Job env setup error");

    /** The reason that a line gives, in the words that sinfo shows where the line has none of its own. */
    static @Nullable Reason of(Fact fact, Rules rules) {
        String text = Objects.requireNonNullElse(fact.message().text(), "");
        if (fact.isKillFailure()) {
            return new Reason(text, ReasonClass.kill_failed, fact);
        }
        return switch (fact.kind()) {
            case NODE_REASON_SET -> new Reason(text, ReasonClasses.of(text, rules), fact);
            case NODE_SNAPSHOT -> text.isEmpty() ? null : new Reason(text, ReasonClasses.of(text, rules), fact);
            case BATCH_NODE_ERROR -> new Reason(text, ReasonClass.launch_failure, fact);
            case NODE_DUPLICATE_JOBID -> new Reason("Duplicate jobid", ReasonClass.launch_failure, fact);
            case NODE_EPILOG_ERROR -> new Reason("Epilog error", ReasonClass.epilog, fact);
            case NODE_PROLOG_ERROR -> new Reason("Prolog error", ReasonClass.prolog, fact);
            case NODE_PROLOG_EPILOG_ERROR -> new Reason("Prolog/Epilog failure", ReasonClass.prolog, fact);
            case NODE_LOW_RESOURCE -> new Reason("Low " + text, ReasonClass.registration, fact);
            case NODE_REGISTRATION_INVALID -> new Reason(text, ReasonClass.registration, fact);
            case NODES_DOWN_NOT_RESPONDING -> new Reason("Not responding", ReasonClass.not_responding, fact);
            case NODE_UNEXPECTED_REBOOT ->
                new Reason("Node unexpectedly rebooted", ReasonClass.unexpected_reboot, fact);
            case NODE_RESUME_TIMEOUT -> new Reason("ResumeTimeout reached", ReasonClass.resume_timeout, fact);
            default -> null;
        };
    }

    /** Whether the text may be only the beginning of the reason, as sinfo prints it. */
    public boolean isCut() {
        // A reason of Slurm's own can just fill the column.
        return Latest.isCut(line) && text.equals(line.message().text()) && !WHOLE.contains(text);
    }

    /**
     * Whether its time is that of the event: a snapshot may lack one, or have that of a later addition, and a row of
     * accounting has that at which its node emptied.
     */
    public static boolean isDated(Fact fact) {
        return !fact.is(Kind.NODE_SNAPSHOT)
                || (fact.message().saidAt() != null
                        && !EventRows.isBeginning(fact)
                        && !ReasonText.isAppendedTo(
                                Objects.requireNonNullElse(fact.message().text(), "")));
    }
}

package io.slurmcoroner.engine.why;

import io.slurmcoroner.schemas.RefusedCancel;
import java.util.List;
import java.util.Locale;

/** A cancel that the controller turned down, in sentences for the user who tried. */
final class RefusalStory {
    private RefusalStory() {}

    static List<String> of(RefusedCancel refusal, String at) {
        String by = refusal.getRequestedByUid() == null ? "" : " by uid " + refusal.getRequestedByUid();
        return of(refusal.getJob(), by, at, refusal.getError());
    }

    static List<String> of(String job, String by, String at, String error) {
        return List.of(
                "Slurm refused a request" + by + " to cancel or signal job " + job + at + ": \"" + error + "\".",
                meaning(error.toLowerCase(Locale.ROOT)));
    }

    private static String meaning(String error) {
        if (error.startsWith("job can not be")) {
            return "The job was between two states, for instance requeued while its last run was still COMPLETING."
                    + " Try again shortly. If it stays so because a node does not answer, an administrator can free it by"
                    + " setting that node DOWN.";
        }
        if (error.contains("denied") || error.contains("security violation")) {
            return "Only a job's owner, a coordinator of its account, an operator or an administrator may do that."
                    + " This request did nothing to the job.";
        }
        if (error.contains("invalid job id")) {
            return "The controller knew no such job: the id was mistyped, belongs to another cluster, or is of a job that"
                    + " ended long enough ago to be forgotten.";
        }
        if (error.contains("already complet") || error.contains("already finished")) {
            return "The job had already ended, so there was nothing left to cancel.";
        }
        return "The logs give no more than those words.";
    }
}

package io.slurmcoroner.views.incident;

import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Objection;
import io.slurmcoroner.schemas.Resume;
import io.slurmcoroner.schemas.ResumeCode;
import io.slurmcoroner.views.model.KnownHangs;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An incident's {@code resume} in words. A view adds one thing of its own: it advises nothing on old news. */
public record ResumeAdvice(String verdict, boolean advised, List<String> inFavour, List<String> against) {
    private static final String STALE = "What is known may be old: ask scontrol show node first.";

    /**
     * Null unless the incident keeps its node out.
     *
     * @param stale whether the records may lack something that has happened since
     */
    public static @Nullable ResumeAdvice of(Incident incident, boolean stale) {
        Resume resume = incident.getResume();
        if (resume == null) {
            return KnownHangs.isCompleting(incident)
                    ? new ResumeAdvice(
                            "It is not drained, so there is nothing to resume.",
                            false,
                            List.of(),
                            List.of("A job is still COMPLETING on it."))
                    : null;
        }
        boolean advised = resume.getAllowed() && !stale;
        return new ResumeAdvice(
                advised ? "Resume it only after the check." : "Do not resume it.",
                advised,
                resume.getInFavour(),
                Stream.concat(
                                resume.getAgainst().stream().map(Objection::getText),
                                stale ? Stream.of(STALE) : Stream.of())
                        .toList());
    }

    /** The same in a few words that many nodes can share; empty if and only if a resume is advised. */
    public static String warning(Incident incident, boolean stale) {
        Resume resume = incident.getResume();
        if (resume == null) {
            return "do not resume: it is not drained, and a job is still COMPLETING";
        }
        if (resume.getAllowed()) {
            return stale ? "do not resume: what is known may be old" : "";
        }
        return resume.getAgainst().stream()
                .map(Objection::getCode)
                .distinct()
                .map(ResumeAdvice::brief)
                .collect(Collectors.joining("; ", "do not resume: ", ""));
    }

    private static String brief(ResumeCode code) {
        return switch (code) {
            case held -> "held by an administrator or a health check";
            case no_proof -> "unknown whether anyone else wants it out";
            case reboot -> "a reboot was requested";
            case planned -> "silenced or in maintenance";
            case operator -> "acknowledged, or has a note";
            case completing -> "a job is still COMPLETING";
            case fault -> "a failed part is not known to be mended";
            case down -> "down, not responding or not registered";
            case storm -> "in an open storm";
            case repeat -> "repeat offender";
            case cause -> "mend the cause first";
        };
    }
}

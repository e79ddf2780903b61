package io.slurmcoroner.engine.rules.resume;

import io.slurmcoroner.schemas.Objection;
import io.slurmcoroner.schemas.ResumeCode;
import java.util.List;
import java.util.stream.Stream;

/** What a node's lines and snapshots say for and against a resume, beyond what its incidents' own fields show. */
public record ResumeEvidence(List<Objection> against, List<String> inFavour) {
    public static final ResumeEvidence NONE = new ResumeEvidence(List.of(), List.of());

    static ResumeEvidence against(ResumeCode code, String text) {
        return new ResumeEvidence(List.of(new Objection(code, text)), List.of());
    }

    static ResumeEvidence inFavour(String text) {
        return new ResumeEvidence(List.of(), List.of(text));
    }

    public ResumeEvidence and(ResumeEvidence more) {
        return new ResumeEvidence(
                Stream.concat(against.stream(), more.against.stream())
                        .distinct()
                        .toList(),
                Stream.concat(inFavour.stream(), more.inFavour.stream())
                        .distinct()
                        .toList());
    }
}

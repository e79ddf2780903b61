package io.slurmcoroner.views.why;

import io.slurmcoroner.engine.why.JobAnswer;
import io.slurmcoroner.engine.why.JobHistory;
import io.slurmcoroner.engine.why.VictimRuns;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.KillRecord;
import io.slurmcoroner.schemas.RefusedCancel;
import io.slurmcoroner.views.model.Coverage;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The answer about a job for programs: its sentences, and the records behind them. */
public record WhyReply(
        String job,
        List<String> before,
        List<Paragraph> paragraphs,
        List<String> after,
        @Nullable String command,
        List<KillRecord> kills,
        List<Incident> incidents,
        List<RefusedCancel> refusals,
        Coverage coverage) {

    /** Without its log lines, which the records hold. */
    public record Paragraph(String cluster, @Nullable Instant at, String heading, List<String> sentences) {}

    public static WhyReply of(JobAnswer answer, JobHistory history, Coverage coverage) {
        return new WhyReply(
                answer.job(),
                answer.before(),
                answer.paragraphs().stream()
                        .map(each -> new Paragraph(each.cluster(), each.at(), each.heading(), each.sentences()))
                        .toList(),
                answer.after(),
                answer.command(),
                history.kills(),
                Stream.concat(
                                history.victims().listed().stream().map(VictimRuns.Hurt::incident),
                                history.incidents().stream())
                        .distinct()
                        .toList(),
                history.refusals(),
                coverage);
    }
}

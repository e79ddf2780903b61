package io.slurmcoroner.views.review;

import io.slurmcoroner.engine.explain.SlowCleanUps;
import io.slurmcoroner.engine.text.Triggers;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.views.text.Amounts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The review's tables of how jobs were killed. */
final class KillTables {
    private KillTables() {}

    static List<FigureTable> timeToDie(Review review) {
        String title = "How long steps take to die";
        if (review.timeToDie().isEmpty()) {
            return List.of(new FigureTable(
                    "time-to-die",
                    title,
                    Objects.equals(review.period().hangs(), 0L) ? "" : TimeToDie.NO_STEPS,
                    List.of(),
                    List.of(),
                    List.of()));
        }
        List<FigureTable> tables = new ArrayList<>();
        for (TimeToDie times : review.timeToDie()) {
            double most = times.bins().stream()
                    .mapToLong(bin -> bin.ended() + bin.gaveUp())
                    .reduce(1, Math::max);
            tables.add(new FigureTable(
                    "time-to-die",
                    title,
                    times.reading(),
                    List.of("From the kill", "Ended", "Given up"),
                    times.bins().stream()
                            .map(bin -> new FigureRow(
                                    bin.limit().isEmpty() ? "" : "From " + bin.limit(),
                                    List.of(bin.range(), Text.number(bin.ended()), Text.number(bin.gaveUp())),
                                    (bin.ended() + bin.gaveUp()) / most,
                                    0,
                                    bin.gaveUp() > bin.ended() ? "fault" : "neutral",
                                    bin.gaveUp() == 0 ? null : Map.of("kind", IncidentKind.unkillable_step.name())))
                            .toList(),
                    notes(
                            times.timeouts() + ".",
                            times.onlySlowestSteps() ? "Of very wide jobs only the slowest steps are known." : "")));
        }
        return tables;
    }

    static FigureTable slowCleanUps(SlowCleanUps all, Review review) {
        boolean manyClusters = review.coverage().ends().size() > 1;
        return new FigureTable(
                "slow-clean-ups",
                "Slow clean-ups",
                Text.count(all.jobs(), "job") + " stayed in COMPLETING for over a minute."
                        + (all.alike() ? " " + all.likeness() : ""),
                List.of("Node", "Jobs", "Longest", "Median", ""),
                true,
                review.slowCleanUpsByNode().stream()
                        .map(row -> FigureRow.plain(
                                List.of(
                                        (row.node().isEmpty() ? Amounts.UNKNOWN : row.node())
                                                + (manyClusters ? " (" + row.cluster() + ")" : ""),
                                        Text.number(row.jobs()),
                                        Amounts.seconds(row.longestSeconds()),
                                        Amounts.seconds(row.medianSeconds()),
                                        row.alike() ? "most take the same time" : ""),
                                null))
                        .toList(),
                List.of(
                        "The nodes with the most.",
                        "Slurm does not log which of a job's nodes was slow, so a job counts for each."));
    }

    static FigureTable kills(Review review) {
        List<Review.KillCount> kills = review.killsByTrigger();
        return new FigureTable(
                "kills",
                "Kills by trigger",
                "",
                List.of("Trigger", "Kills"),
                kills.stream()
                        .map(row -> new FigureRow(
                                "",
                                List.of(Triggers.name(row.trigger()), Text.number(row.count())),
                                (double) row.count() / kills.get(0).count(),
                                0,
                                "neutral",
                                null))
                        .toList(),
                List.of("Clean kills are included."));
    }

    private static List<String> notes(String... sentences) {
        return Stream.of(sentences).filter(sentence -> !sentence.isEmpty()).toList();
    }
}

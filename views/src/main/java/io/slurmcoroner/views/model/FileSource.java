package io.slurmcoroner.views.model;

import io.slurmcoroner.engine.explain.ControllerLog;
import io.slurmcoroner.engine.explain.ErrorDigest;
import io.slurmcoroner.input.summary.InputSummary;
import io.slurmcoroner.input.summary.LoggedPeriod;
import io.slurmcoroner.input.summary.UnreadFile;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.views.text.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Records from files. Those say nothing about today, so time stops where they end. */
public record FileSource(InputSummary input, @Nullable ErrorDigest errors) implements RecordSource {
    private static final int FILES_NAMED = 20;

    /** For a view that shows no review. */
    public FileSource(InputSummary input) {
        this(input, null);
    }

    @Override
    public ControllerLog.@Nullable Summary controller(TimeRange period) {
        return errors == null || input.controller().lines() == 0
                ? null
                : errors.ofController(period.since(), period.until());
    }

    @Override
    public Coverage coverage(Map<String, ClusterSpan> spans, Times times) {
        List<LoggedPeriod> periods = List.of(input.controller(), input.nodes(), input.states(), input.events());
        Optional<Instant> first =
                periods.stream().flatMap(each -> each.first().stream()).reduce(Times::earlier);
        Optional<Instant> last =
                periods.stream().flatMap(each -> each.last().stream()).reduce(Times::later);
        // Only the controller could have shown a return.
        Optional<Instant> known = Stream.of(input.controller(), input.states(), input.events())
                .flatMap(each -> each.last().stream())
                .reduce(Times::later)
                .or(() -> last);
        Map<String, Instant> ends = new HashMap<>();
        spans.forEach((cluster, span) -> Stream.concat(known.stream(), Stream.ofNullable(span.last()))
                .forEach(end -> ends.merge(cluster, end, Times::later)));
        return new Coverage(
                "Read " + Text.count(input.lines(), "line") + " in " + Text.count(input.files(), "file")
                        + first.map(from -> ", " + times.range(from, last.orElseThrow()))
                                .orElse("") + ".",
                first.orElse(null),
                Stream.concat(last.stream(), ends.values().stream())
                        .reduce(Times::later)
                        .orElse(null),
                gaps(),
                ends,
                Set.of(),
                true,
                input.controller().with(input.states()).with(input.events()),
                ends.size() > 1 || input.severalClusters());
    }

    private List<Coverage.Gap> gaps() {
        List<Coverage.Gap> gaps = new ArrayList<>();
        if (input.controller().lines() == 0 && input.events().lines() > 0) {
            gaps.add(new Coverage.Gap(
                    false,
                    "There is no controller log, so outages are as Slurm's accounting has them: a drain begins when"
                            + " its node was empty."));
        } else if (input.controller().lines() == 0 && input.states().lines() > 0) {
            gaps.add(new Coverage.Gap(
                    false,
                    "There is no controller log, so only the nodes in Slurm's output are known, and not their past."));
        } else if (input.controller().lines() + input.nodes().lines() == 0) {
            gaps.add(new Coverage.Gap(
                    true,
                    "No line is a known line of slurmctld or slurmd, so drains and returns cannot be seen."
                            + " `coroner doctor` on the same files says more."));
        } else if (input.controller().lines() == 0) {
            gaps.add(new Coverage.Gap(true, "There is no controller log, so drains and returns cannot be seen."));
        } else if (input.nodes().lines() == 0) {
            gaps.add(new Coverage.Gap(
                    false, "There is no line from a node's slurmd log, so steps and what held them cannot be seen."));
        }
        input.zone()
                .text()
                .ifPresent(text -> gaps.add(new Coverage.Gap(input.zone().isContradicted(), text)));
        List<UnreadFile> unread = input.unread();
        unread.stream()
                .sorted(UnreadFile.LOGS_FIRST)
                .limit(FILES_NAMED)
                .forEach(file -> gaps.add(new Coverage.Gap(file.isLog(), file.toString())));
        if (unread.size() > FILES_NAMED) {
            gaps.add(new Coverage.Gap(
                    false,
                    Text.count(unread.size() - FILES_NAMED, "more file") + " not read; `coroner doctor` names all."));
        }
        return gaps;
    }
}

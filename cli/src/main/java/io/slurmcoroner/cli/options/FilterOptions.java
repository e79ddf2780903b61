package io.slurmcoroner.cli.options;

import io.slurmcoroner.cli.settings.Settings;
import io.slurmcoroner.cli.settings.ViewSettings;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.schemas.Status;
import io.slurmcoroner.schemas.TriggerKind;
import io.slurmcoroner.views.model.RecordFilter;
import io.slurmcoroner.views.model.TimeRange;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The filters, which mean the same on files, on the topics and in the index. */
public final class FilterOptions {
    /** Withdrawn records are never listed. */
    enum ListedStatus {
        open,
        resolved
    }

    // With files, --node and --cluster say where the lines are from, so the filters have sinfo's names.
    @Option(names = "--nodes", paramLabel = "NODES", description = "Only this node, or host list such as cn[01-04].")
    @Nullable
    String nodes;

    @Option(names = "--clusters", paramLabel = "NAME", split = ",", description = "Only these clusters.")
    List<String> clusters = new ArrayList<>();

    @Option(
            names = "--job",
            paramLabel = "ID",
            split = ",",
            description = "That hung or was ended: 4101, 4100_3, or an array's 4100.")
    List<String> jobs = new ArrayList<>();

    @Option(
            names = "--user",
            paramLabel = "USER",
            split = ",",
            description = "The uid or name of the owner of such a job, or of whoever cancelled.")
    List<String> users = new ArrayList<>();

    @Option(names = "--kind", paramLabel = "KIND", split = ",", description = "${COMPLETION-CANDIDATES}.")
    List<IncidentKind> kinds = new ArrayList<>();

    @Option(names = "--trigger", paramLabel = "KIND", split = ",", description = "${COMPLETION-CANDIDATES}.")
    List<TriggerKind> triggers = new ArrayList<>();

    @Option(names = "--status", paramLabel = "STATUS", split = ",", description = "open or resolved.")
    List<ListedStatus> statuses = new ArrayList<>();

    @Option(
            names = "--class",
            paramLabel = "CLASS",
            split = ",",
            description = "Of the reason that opened the outage: ${COMPLETION-CANDIDATES}.")
    List<ReasonClass> classes = new ArrayList<>();

    @Option(
            names = "--explanation",
            paramLabel = "CODE",
            split = ",",
            description = "A cause that a line states, by its code.")
    List<String> explanations = new ArrayList<>();

    @Option(names = "--planned", negatable = true, description = "Only planned outages; with --no-planned, all else.")
    @Nullable
    Boolean planned;

    @Option(
            names = "--since",
            paramLabel = "TIME",
            description = "Only what went on at or after: " + TimeOption.FORMS + ".")
    @Nullable
    String since;

    @Option(names = "--until", paramLabel = "TIME", description = "Only what began before. " + TimeOption.UNTIL)
    @Nullable
    String until;

    /**
     * The filter that these options make.
     *
     * @param node the value of {@code --node} where that is a filter too, as it is for records from Kafka
     */
    public RecordFilter filter(Settings settings, @Nullable String node, boolean ofKills) {
        if (ofKills && !kinds.isEmpty()) {
            throw Failure.usage("kill records have no --kind; filter them with --trigger");
        }
        if (ofKills && (planned != null || !classes.isEmpty())) {
            throw Failure.usage("--planned and --class are about outages, and kill records have none");
        }
        Set<String> wantedNodes = new HashSet<>(RecordFilter.nodes("--nodes", nodes));
        wantedNodes.addAll(RecordFilter.nodes("--node", node));
        return new RecordFilter(
                Set.copyOf(clusters),
                wantedNodes,
                Set.copyOf(JobOption.ids(jobs)),
                Set.copyOf(users),
                Set.copyOf(kinds),
                Set.copyOf(triggers),
                statuses.stream().map(status -> Status.valueOf(status.name())).collect(Collectors.toSet()),
                Set.copyOf(classes),
                Set.copyOf(explanations),
                planned,
                null,
                false,
                range(since, until, settings));
    }

    public boolean namesJobOrUser() {
        return !jobs.isEmpty() || !users.isEmpty();
    }

    /** The values of {@code --since} and {@code --until}. */
    public static TimeRange range(@Nullable String since, @Nullable String until, Settings settings) {
        ZoneId zone = ViewSettings.times(settings).zone();
        Instant now = Instant.now();
        return new TimeRange(
                since == null ? null : TimeOption.parse("--since", since, zone, now),
                until == null ? null : TimeOption.parse("--until", until, zone, now));
    }
}

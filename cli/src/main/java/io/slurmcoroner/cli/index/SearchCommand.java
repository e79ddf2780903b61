package io.slurmcoroner.cli.index;

import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import io.slurmcoroner.cli.options.ColourOption;
import io.slurmcoroner.cli.options.DisplayZoneOption;
import io.slurmcoroner.cli.options.FilterOptions;
import io.slurmcoroner.cli.options.SettingsOptions;
import io.slurmcoroner.cli.settings.IndexSettings;
import io.slurmcoroner.cli.settings.RuleSettings;
import io.slurmcoroner.cli.settings.Settings;
import io.slurmcoroner.cli.settings.ViewSettings;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.search.index.Dataset;
import io.slurmcoroner.search.index.Search;
import io.slurmcoroner.views.model.RecordFilter;
import io.slurmcoroner.views.model.UnlistedVictims;
import io.slurmcoroner.views.terminal.IncidentText;
import io.slurmcoroner.views.terminal.TerminalLayout;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code coroner search}. */
@Command(
        name = "search",
        description = "Finds incidents or kill records in the index, newest first. Every word and filter must match.")
public final class SearchCommand implements Callable<Integer> {
    // JSON allows control characters above ASCII raw, and a terminal would obey them.
    private static final ObjectWriter JSON = new ObjectMapper().writer().with(JsonWriteFeature.ESCAPE_NON_ASCII);

    enum Format {
        TEXT,
        JSON
    }

    @Spec
    CommandSpec spec;

    @Mixin
    SettingsOptions shared;

    @Option(names = "--node", paramLabel = "NODES", description = "The same as --nodes.")
    @Nullable
    String node;

    @Option(names = "--cluster", paramLabel = "NAME", description = "The same as --clusters, for one.")
    @Nullable
    String cluster;

    @Mixin
    ColourOption colour;

    @Parameters(
            paramLabel = "WORD",
            description = "Plain text to find in summaries, log lines, reasons and notes; quote a phrase.")
    List<String> words = new ArrayList<>();

    @Option(names = "--url", paramLabel = "URL", description = "The search server (default: the setting index.url).")
    @Nullable
    String url;

    @Option(names = "--kills", description = "Kill records in place of incidents.")
    boolean kills;

    @Mixin
    FilterOptions filters;

    @Mixin
    DisplayZoneOption zoneOption;

    @Option(names = "--limit", paramLabel = "N", description = "Print at most this many (default: 20).")
    int limit = 20;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "text, or json: one record a line (default: text).")
    Format format = Format.TEXT;

    @Override
    public Integer call() throws IOException {
        shared.override("index.url", url);
        Settings settings = shared.settings();
        if (limit < 1 || limit > Search.MAX_HITS) {
            throw Failure.usage("bad value for --limit: write a number from 1 to " + Search.MAX_HITS);
        }
        Search.Hits hits =
                search(settings).run(IndexSettings.server(settings), settings.get(IndexSettings.PREFIX), limit);
        PrintWriter out = spec.commandLine().getOut();
        IncidentText text = new IncidentText(new TerminalLayout(out, colour.enabled()), ViewSettings.times(settings));
        for (JsonNode document : hits.documents()) {
            JsonNode record = document.path("slurm");
            if (format == Format.JSON) {
                out.println(JSON.writeValueAsString(record));
            } else if (kills) {
                text.print(Codec.KILLS.fromJson(record));
            } else {
                text.print(Codec.INCIDENTS.fromJson(record));
            }
        }
        out.flush();
        String found = Text.count(hits.total(), kills ? "kill record" : "incident") + " found";
        boolean cut = hits.total() > hits.documents().size();
        spec.commandLine()
                .getErr()
                .println(found + (cut ? "; these are the newest " + limit + " (see --limit)." : "."));
        if (!kills && filters.namesJobOrUser()) {
            spec.commandLine().getErr().println(UnlistedVictims.MAY_EXIST);
        }
        return 0;
    }

    private Search search(Settings settings) {
        RecordFilter filter = filters.filter(settings, node, kills);
        Search search = new Search(kills ? Dataset.KILLS : Dataset.INCIDENTS);
        words.forEach(search::phrase);
        search.anyOf("related.hosts", filter.nodes());
        search.anyOf("derived.jobs", filter.jobs());
        search.anyOf("related.user", filter.users());
        search.anyOf("slurm.cluster", filter.clusters());
        search.anyOf("slurm.kind", filter.kinds());
        search.anyOf("slurm.trigger.kind", filter.triggers());
        search.anyOf("slurm.status", filter.statuses());
        search.anyOf("slurm.outage.reason_class", filter.classes());
        search.anyOf("slurm.explanations.code", filter.explanations());
        Optional.ofNullable(filter.planned()).ifPresent(planned -> search.has("slurm.planned", planned));
        Optional.ofNullable(filter.period().since()).ifPresent(search::since);
        Optional.ofNullable(filter.period().until()).ifPresent(search::before);
        // The setting names the cluster of unlabelled lines, and must not hide the others.
        if (shared.overrides("cluster")) {
            search.anyOf("slurm.cluster", List.of(settings.get(RuleSettings.CLUSTER)));
        }
        return search;
    }
}

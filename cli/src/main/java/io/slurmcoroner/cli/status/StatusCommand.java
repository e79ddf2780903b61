package io.slurmcoroner.cli.status;

import io.slurmcoroner.cli.options.ColourOption;
import io.slurmcoroner.cli.options.FilterOptions;
import io.slurmcoroner.cli.records.RecordsCommand;
import io.slurmcoroner.connectors.lookup.LookupTerms;
import io.slurmcoroner.views.model.ReadModel;
import io.slurmcoroner.views.model.RecordFilter;
import io.slurmcoroner.views.model.TimeRange;
import io.slurmcoroner.views.status.ClusterStatus;
import io.slurmcoroner.views.terminal.StatusText;
import io.slurmcoroner.views.terminal.TerminalLayout;
import io.slurmcoroner.views.text.ViewJson;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code coroner status}. */
@Command(
        name = "status",
        description = "Says which nodes are broken or out, and why: faults first, then held and planned.")
public final class StatusCommand extends RecordsCommand {
    private static final int FAULTS = 3;
    private static final int CANNOT_TELL = 4;

    @Mixin
    FilterOptions filters;

    @Mixin
    ColourOption colour;

    @Parameters(paramLabel = "PATH", description = PATHS)
    List<Path> paths = new ArrayList<>();

    @Option(names = "--format", paramLabel = "FORMAT", description = "text or json (default: text).")
    TextOrJson format = TextOrJson.TEXT;

    @Option(
            names = "--exit-code",
            description = "Exit with " + FAULTS + " if a node is broken or out for a fault, else with " + CANNOT_TELL
                    + " if one could be without it being seen.")
    boolean exitCode;

    @Override
    public Integer call() {
        RecordFilter filter = filters.filter(options.settings(), paths.isEmpty() ? options.node() : null, false);
        // Only the whole past shows which parts of a period are covered.
        ReadModel model = filter.period().equals(TimeRange.ALWAYS) ? read(paths, LookupTerms.OPEN) : read(paths, false);
        ClusterStatus status = ClusterStatus.of(model, filter);
        if (format == TextOrJson.JSON) {
            out().println(ViewJson.forPrograms(status));
        } else {
            new StatusText(new TerminalLayout(out(), colour.enabled()), model.times()).print(status);
        }
        if (exitCode && (status.faults() > 0 || !status.broken().isEmpty())) {
            return FAULTS;
        }
        return exitCode && status.coverage().hasSeriousGap() ? CANNOT_TELL : 0;
    }
}

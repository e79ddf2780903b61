package io.slurmcoroner.cli.status;

import io.slurmcoroner.cli.options.ColourOption;
import io.slurmcoroner.cli.records.RecordsCommand;
import io.slurmcoroner.connectors.lookup.LookupTerms;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.views.incident.OperatorCommands;
import io.slurmcoroner.views.model.Coverage;
import io.slurmcoroner.views.model.ReadModel;
import io.slurmcoroner.views.model.StoredIncident;
import io.slurmcoroner.views.terminal.IncidentText;
import io.slurmcoroner.views.terminal.TerminalLayout;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code coroner show}. */
@Command(name = "show", description = "Shows one incident in full.")
public final class ShowCommand extends RecordsCommand {
    @Mixin
    ColourOption colour;

    @Parameters(index = "0", paramLabel = "ID", description = "The incident's id, as status or an alert gives it.")
    String id;

    @Parameters(index = "1..*", paramLabel = "PATH", description = PATHS)
    List<Path> paths = new ArrayList<>();

    @Option(names = "--format", paramLabel = "FORMAT", description = "text or json (default: text).")
    TextOrJson format = TextOrJson.TEXT;

    @Override
    public Integer call() {
        ReadModel model = read(paths, LookupTerms.incident(id));
        Incident incident = model.incidents()
                .find(id)
                .map(StoredIncident::whole)
                .orElseThrow(() -> Failure.of("there is no incident " + id + "; `coroner node NAME` lists a node's"));
        Coverage coverage = model.coverage();
        if (format == TextOrJson.JSON) {
            out().println(Codec.INCIDENTS.toJson(incident));
            new TerminalLayout(err(), false).gaps(coverage);
        } else {

            TerminalLayout layout = new TerminalLayout(out(), colour.enabled());
            new IncidentText(layout, model.times())
                    .print(incident, OperatorCommands.of(incident), coverage.hasSeriousGap());
            layout.coverage(coverage);
        }
        return 0;
    }
}

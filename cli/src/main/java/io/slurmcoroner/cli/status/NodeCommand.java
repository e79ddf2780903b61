package io.slurmcoroner.cli.status;

import io.slurmcoroner.cli.analyze.Question;
import io.slurmcoroner.cli.options.ColourOption;
import io.slurmcoroner.cli.records.RecordsCommand;
import io.slurmcoroner.connectors.lookup.LookupTerms;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.views.model.NodeId;
import io.slurmcoroner.views.model.ReadModel;
import io.slurmcoroner.views.status.NamedNode;
import io.slurmcoroner.views.status.VendorEvidence;
import io.slurmcoroner.views.terminal.StatusText;
import io.slurmcoroner.views.terminal.TerminalLayout;
import io.slurmcoroner.views.text.ViewJson;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code coroner node}. */
@Command(name = "node", description = "Shows a node's state and past, and what speaks for and against a resume.")
public final class NodeCommand extends RecordsCommand {
    @Mixin
    ColourOption colour;

    @Parameters(index = "0", paramLabel = "NAME", description = "The node's name in Slurm.")
    String name;

    @Parameters(index = "1..*", paramLabel = "PATH", description = PATHS)
    List<Path> paths = new ArrayList<>();

    @Option(names = "--format", paramLabel = "FORMAT", description = "text or json (default: text).")
    TextOrJson format = TextOrJson.TEXT;

    @Option(names = "--evidence", description = "Print only what a vendor's ticket needs, with no user or job named.")
    boolean evidence;

    @Override
    public Integer call() {
        if (evidence && format == TextOrJson.JSON) {
            throw Failure.usage(
                    "--evidence is text; `coroner report --repairs --format json` has the same for programs");
        }
        if (!HostList.isName(name)) {
            throw Failure.usage("\"" + name + "\" is not one node's name; for several, use `coroner status --nodes`");
        }
        ReadModel model = read(paths, LookupTerms.node(name));
        if (evidence) {
            return printEvidence(model);
        }
        NamedNode node = NamedNode.of(name, model, Set.of());
        if (format == TextOrJson.JSON) {
            out().println(ViewJson.forPrograms(node));
        } else {
            new StatusText(new TerminalLayout(out(), colour.enabled()), model.times()).print(node);
        }
        return 0;
    }

    @Override
    protected Question question() {
        return Question.NODES;
    }

    /** What was read goes to standard error, since it names the site's files. */
    private int printEvidence(ReadModel model) {
        List<NodeId> nodes = model.nodesNamed(name);
        if (nodes.size() > 1) {
            throw Failure.usage(
                    "more than one cluster has a node " + name + "; give --cluster, or one cluster's files");
        }
        List<String> lines = nodes.isEmpty() ? List.of() : VendorEvidence.of(nodes.get(0), model);
        TerminalLayout layout = new TerminalLayout(out(), false);
        (lines.isEmpty() ? List.of("No fault is known of a node named " + name + ".") : lines).forEach(layout::line);
        new TerminalLayout(err(), false).coverage(model.coverage());
        return 0;
    }
}

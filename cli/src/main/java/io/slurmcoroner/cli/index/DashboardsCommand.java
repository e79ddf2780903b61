package io.slurmcoroner.cli.index;

import io.slurmcoroner.cli.options.SettingsOptions;
import io.slurmcoroner.cli.settings.IndexSettings;
import io.slurmcoroner.cli.settings.Settings;
import io.slurmcoroner.connectors.http.Endpoint;
import io.slurmcoroner.search.kibana.KibanaImport;
import io.slurmcoroner.search.kibana.SavedObjects;
import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code coroner dashboards}. */
@Command(
        name = "dashboards",
        description = {
            "Installs the on-call and review dashboards in Kibana or OpenSearch Dashboards.",
            "It overwrites an earlier installation, with any changes made to it."
        })
public final class DashboardsCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Mixin
    SettingsOptions shared;

    @Option(
            names = "--url",
            paramLabel = "URL",
            description = "Kibana, with /s/SPACE for a space (default: the setting kibana.url).")
    @Nullable
    String url;

    @Option(names = "--print", description = "Print the saved objects as NDJSON, and install nothing.")
    boolean print;

    @Override
    public Integer call() {
        shared.override("kibana.url", url);
        Settings settings = shared.settings();
        String prefix = settings.get(IndexSettings.PREFIX);
        PrintWriter out = spec.commandLine().getOut();
        if (print) {
            out.print(SavedObjects.ndjson(prefix));
        } else {
            Endpoint kibana = IndexSettings.kibana(settings);
            List<String> titles = KibanaImport.install(kibana, settings.get(IndexSettings.TENANT), prefix);
            out.println("Installed at " + kibana + "/app/dashboards");
            titles.forEach(title -> out.println("  " + title));
        }
        return 0;
    }
}

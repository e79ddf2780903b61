package io.slurmcoroner.cli.options;

import io.slurmcoroner.cli.settings.ServiceSettings;
import io.slurmcoroner.cli.settings.Settings;
import io.slurmcoroner.connectors.monitor.Monitor;
import io.slurmcoroner.input.Failure;
import java.io.PrintWriter;
import java.net.InetSocketAddress;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that overrides {@code http.listen}. */
public final class ListenOption {
    @Option(
            names = "--http-listen",
            paramLabel = "H:P",
            description = "Where /metrics, /live and /ready are served, or off (default: 127.0.0.1:9470 for run,"
                    + " else off).")
    @Nullable
    String listen;

    /** Listens only where the operator said so. */
    public Monitor open(Settings settings, PrintWriter err) {
        Monitor monitor = new Monitor();
        chosen(settings).flatMap(address -> address).ifPresent(address -> monitor.listen(address, err));
        return monitor;
    }

    /** A port that nobody chose may belong to another instance, which is no reason to stop. */
    public Monitor open(Settings settings, InetSocketAddress fallback, PrintWriter err) {
        Monitor monitor = open(settings, err);
        if (chosen(settings).isEmpty()) {
            try {
                monitor.listen(fallback, err);
            } catch (Failure e) {
                err.println("coroner: going on without metrics: " + e.getMessage());
            }
        }
        return monitor;
    }

    private Optional<Optional<InetSocketAddress>> chosen(Settings settings) {
        try {
            return Optional.ofNullable(listen)
                    .map(ServiceSettings::address)
                    .or(() -> settings.find(ServiceSettings.LISTEN));
        } catch (IllegalArgumentException e) {
            throw Failure.usage("bad value for --http-listen: " + e.getMessage());
        }
    }
}

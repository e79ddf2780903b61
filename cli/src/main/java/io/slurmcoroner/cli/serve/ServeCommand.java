package io.slurmcoroner.cli.serve;

import io.slurmcoroner.cli.options.Shutdown;
import io.slurmcoroner.cli.records.RecordsCommand;
import io.slurmcoroner.cli.records.TopicRecords;
import io.slurmcoroner.cli.settings.Credentials;
import io.slurmcoroner.cli.settings.Settings;
import io.slurmcoroner.cli.settings.ViewSettings;
import io.slurmcoroner.views.live.LiveServer;
import io.slurmcoroner.views.model.Coverage;
import io.slurmcoroner.views.model.ReadModel;
import io.slurmcoroner.views.text.Notices;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code coroner serve}. */
@Command(
        name = "serve",
        description = {
            "Serves the live view: the nodes that are out, the incidents and the review.",
            "It answers only those who have its token, which is in the address that it prints."
        })
public final class ServeCommand extends RecordsCommand {
    @Parameters(paramLabel = "PATH", description = PATHS)
    List<Path> paths = new ArrayList<>();

    @Option(names = "--listen", paramLabel = "H:P", description = "Where to serve (default: 127.0.0.1:9480).")
    @Nullable
    String listen;

    @Override
    public Integer call() {
        refuseNodeWithout(paths);
        options.override(ViewSettings.LISTEN.key(), listen);
        Settings settings = options.settings();
        if (paths.isEmpty()) {
            BooleanSupplier stop = Shutdown.watch();
            try (LiveView view = new LiveView(TopicRecords.of(settings, err()), settings, err())) {
                tellOfGaps(view.model(), stop);
            }
        } else {
            ReadModel model = read(paths, true);
            BooleanSupplier stop = Shutdown.watch();
            try (LiveServer unused = LiveView.serve(model, settings, Credentials.newToken(), err())) {
                tellOfGaps(model, stop);
            }
        }
        err().println("Stopped.");
        return 0;
    }

    /** Until it is stopped. Whoever started it may be looking at this terminal, and not at the page. */
    private void tellOfGaps(ReadModel model, BooleanSupplier stop) {
        Set<String> told = Set.of();
        while (!stop.getAsBoolean()) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(250));
            Set<String> gaps = new HashSet<>();
            for (Coverage.Gap gap : model.coverage().gaps()) {
                // That a count has changed is no news.
                String wording = gap.text().replaceAll("(?<= )[\\d,]+(?= )", "");
                if (gap.serious() && gaps.add(wording) && !told.contains(wording)) {
                    Notices.print(err(), gap.text());
                }
            }
            told = gaps;
        }
    }
}

package io.slurmcoroner.cli.report;

import io.slurmcoroner.cli.options.ColourOption;
import io.slurmcoroner.cli.options.FilterOptions;
import io.slurmcoroner.cli.options.TimeOption;
import io.slurmcoroner.cli.records.RecordsCommand;
import io.slurmcoroner.cli.settings.Settings;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.views.model.Coverage;
import io.slurmcoroner.views.model.ReadModel;
import io.slurmcoroner.views.model.RecordFilter;
import io.slurmcoroner.views.model.TimeRange;
import io.slurmcoroner.views.review.IncidentCsv;
import io.slurmcoroner.views.review.Repair;
import io.slurmcoroner.views.review.RepairCsv;
import io.slurmcoroner.views.review.Review;
import io.slurmcoroner.views.status.ClusterStatus;
import io.slurmcoroner.views.terminal.ReviewText;
import io.slurmcoroner.views.terminal.TerminalLayout;
import io.slurmcoroner.views.text.SafeText;
import io.slurmcoroner.views.text.Times;
import io.slurmcoroner.views.text.ViewJson;
import io.slurmcoroner.views.web.SavedView;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.channels.Channels;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code coroner report}. */
@Command(name = "report", description = "Writes the review of a period: what was lost, to what, and what is still out.")
public final class ReportCommand extends RecordsCommand {
    private static final Path DEFAULT_PAGE = Path.of("coroner-report.html");

    enum ReportFormat {
        HTML,
        TEXT,
        CSV,
        JSON
    }

    @Mixin
    ColourOption colour;

    @Parameters(paramLabel = "PATH", description = PATHS)
    List<Path> paths = new ArrayList<>();

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "html; text or json: the figures alone; csv: a row for each incident (default: html).")
    @Nullable
    ReportFormat format;

    @Option(
            names = "--repairs",
            description =
                    "Only the repair list: every node with two faults or more. As text (the default), csv or json.")
    boolean repairs;

    private record RepairList(List<Repair> repairList, Coverage coverage) {}

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description =
                    "Where to write (default: standard output; from a terminal, a page goes to coroner-report.html).")
    @Nullable
    Path output;

    @Option(names = "--since", paramLabel = "TIME", description = "The period's start: " + TimeOption.FORMS + ".")
    @Nullable
    String since;

    @Option(names = "--until", paramLabel = "TIME", description = "Its end. " + TimeOption.UNTIL)
    @Nullable
    String until;

    @Override
    public Integer call() {
        Settings settings = options.settings();
        refuseNodeWithout(paths);
        TimeRange period = FilterOptions.range(since, until, settings);

        ReportFormat form = format != null ? format : repairs ? ReportFormat.TEXT : ReportFormat.HTML;
        if (repairs && form == ReportFormat.HTML) {
            throw Failure.usage("--repairs is text, csv or json; the page of the whole review has the list too");
        }
        ReadModel model = read(paths, paths.isEmpty() || (form != ReportFormat.CSV && !repairs));
        Path file =
                output == null && form == ReportFormat.HTML && ColourOption.outputIsTerminal() ? DEFAULT_PAGE : output;
        Consumer<PrintWriter> content = repairs
                ? out -> writeRepairs(Review.of(model, period), form, model.times(), out)
                : switch (form) {
                    case HTML -> out -> SavedView.write(model, period, Instant.now(), out);
                    case TEXT ->
                        out -> new ReviewText(new TerminalLayout(out, file == null && colour.enabled()), model.times())
                                .print(Review.of(model, period), ClusterStatus.of(model, RecordFilter.NONE));
                    case JSON -> out -> out.println(ViewJson.forPrograms(Review.of(model, period)));
                    case CSV ->
                        out -> {
                            IncidentCsv.write(model, period, out);
                            // A table has no place for what could not be seen.
                            new TerminalLayout(err(), false).coverage(model.coverage(period));
                        };
                };
        if (file == null) {
            content.accept(out());
        } else {
            save(file, content);
            err().println("Wrote " + SafeText.of(file.toAbsolutePath().toString()));
        }
        return 0;
    }

    private void writeRepairs(Review review, ReportFormat form, Times times, PrintWriter out) {
        switch (form) {
            case JSON -> out.println(ViewJson.forPrograms(new RepairList(review.repairList(), review.coverage())));
            case CSV -> {
                RepairCsv.write(review.repairList(), times, out);
                new TerminalLayout(err(), false).coverage(review.coverage());
            }
            case TEXT, HTML ->
                new ReviewText(new TerminalLayout(out, output == null && colour.enabled()), times).printRepairs(review);
        }
    }

    /** A new file is its owner's alone, since it holds lines that perhaps only root could read. */
    public static void save(Path file, Consumer<PrintWriter> content) {
        try (PrintWriter out = new PrintWriter(new BufferedWriter(new OutputStreamWriter(
                Channels.newOutputStream(Files.newByteChannel(
                        file,
                        Set.of(
                                StandardOpenOption.CREATE,
                                StandardOpenOption.WRITE,
                                StandardOpenOption.TRUNCATE_EXISTING),
                        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")))),
                StandardCharsets.UTF_8)))) {
            content.accept(out);
            if (out.checkError()) {
                throw Failure.of("writing " + file + " failed; is its disk full?");
            }
        } catch (IOException e) {
            throw Failure.usage("cannot write " + file + "; check that its folder exists and that you may write there");
        }
    }
}

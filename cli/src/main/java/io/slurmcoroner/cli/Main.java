package io.slurmcoroner.cli;

import io.slurmcoroner.cli.analyze.AnalyzeCommand;
import io.slurmcoroner.cli.demo.DemoCommand;
import io.slurmcoroner.cli.doctor.DoctorCommand;
import io.slurmcoroner.cli.index.DashboardsCommand;
import io.slurmcoroner.cli.index.IndexCommand;
import io.slurmcoroner.cli.index.SearchCommand;
import io.slurmcoroner.cli.notes.IncidentNoteCommand;
import io.slurmcoroner.cli.notes.SilenceCommand;
import io.slurmcoroner.cli.options.OptionTypes;
import io.slurmcoroner.cli.options.OutOfMemory;
import io.slurmcoroner.cli.options.Shutdown;
import io.slurmcoroner.cli.poll.PollCommand;
import io.slurmcoroner.cli.report.ReportCommand;
import io.slurmcoroner.cli.respond.RespondCommand;
import io.slurmcoroner.cli.run.RunCommand;
import io.slurmcoroner.cli.serve.ServeCommand;
import io.slurmcoroner.cli.ship.ShipCommand;
import io.slurmcoroner.cli.status.NodeCommand;
import io.slurmcoroner.cli.status.ShowCommand;
import io.slurmcoroner.cli.status.StatusCommand;
import io.slurmcoroner.cli.tail.TailCommand;
import io.slurmcoroner.cli.why.WhyCommand;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.views.text.Notices;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.common.KafkaException;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The {@code coroner} command. */
@Command(
        name = "coroner",
        description = "Says which Slurm job step would not die, which node it cost, why, and what to do.",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        versionProvider = Main.Version.class)
public final class Main {
    private Main() {}

    /** The commands by name, in the order of the help. */
    private static Map<String, Supplier<Object>> commands() {
        Map<String, Supplier<Object>> commands = new LinkedHashMap<>();
        commands.put("demo", DemoCommand::new);
        commands.put("run", RunCommand::new);
        commands.put("ship", ShipCommand::new);
        commands.put("poll", PollCommand::new);
        commands.put("analyze", AnalyzeCommand::new);
        commands.put("status", StatusCommand::new);
        commands.put("node", NodeCommand::new);
        commands.put("show", ShowCommand::new);
        commands.put("serve", ServeCommand::new);
        commands.put("tail", TailCommand::new);
        commands.put("why", WhyCommand::new);
        commands.put("report", ReportCommand::new);
        commands.put("index", IndexCommand::new);
        commands.put("search", SearchCommand::new);
        commands.put("dashboards", DashboardsCommand::new);
        commands.put("doctor", DoctorCommand::new);
        commands.put("respond", RespondCommand::new);
        commands.put("ack", IncidentNoteCommand.AckCommand::new);
        commands.put("note", IncidentNoteCommand.NoteCommand::new);
        commands.put("close", IncidentNoteCommand.CloseCommand::new);
        commands.put("silence", SilenceCommand::new);
        commands.put("completion", Completion::new);
        return commands;
    }

    public static void main(String[] args) {
        OutOfMemory.endsTheProcess();
        Preload.startFor(args);
        Shutdown.exitAfter(() -> run(args, writer(FileDescriptor.out), writer(FileDescriptor.err)));
    }

    /** Runs one command and returns its exit code. */
    public static int run(String[] args, PrintWriter out, PrintWriter err) {
        CommandLine line = commandLine(args.length > 0 ? args[0] : "");
        line.setOut(out).setErr(err).setExpandAtFiles(false);
        line.setExecutionExceptionHandler((error, command, parsed) -> report(error, err));
        line.setParameterExceptionHandler((error, arguments) -> {
            err.println("coroner: " + error.getMessage());
            CommandLine.UnmatchedArgumentException.printSuggestions(error, err);
            err.println("Try: " + error.getCommandLine().getCommandSpec().qualifiedName() + " --help");
            return 2;
        });
        try {
            return line.execute(args.length == 0 ? new String[] {"--help"} : args);
        } finally {
            out.flush();
            err.flush();
        }
    }

    /** Picocli takes longer to read every command than a small analysis takes, so it gets only the one asked for. */
    static CommandLine commandLine(String asked) {
        CommandLine line = new CommandLine(new Main());
        Map<String, Supplier<Object>> commands = commands();
        commands.forEach((name, command) -> {
            if (name.equals(asked) || !commands.containsKey(asked)) {
                line.addSubcommand(name, command.get());
            }
        });
        for (CommandLine command : line.getSubcommands().values()) {

            OptionTypes.register(command);
        }
        return line;
    }

    private static int report(Exception error, PrintWriter err) throws Exception {
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
            if (cause instanceof OutOfMemoryError full) {
                throw full;
            }
        }
        if (!(error instanceof Failure || error instanceof KafkaException)) {
            throw error;
        }
        String.valueOf(error.getMessage()).lines().forEach(line -> Notices.print(err, line));
        return error instanceof Failure failure ? failure.exitCode() : 1;
    }

    private static PrintWriter writer(FileDescriptor stream) {
        return new PrintWriter(
                new BufferedWriter(new OutputStreamWriter(new FileOutputStream(stream), StandardCharsets.UTF_8)), true);
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            String version = Main.class.getPackage().getImplementationVersion();
            return new String[] {"coroner " + (version == null ? "(not packaged)" : version)};
        }
    }
}

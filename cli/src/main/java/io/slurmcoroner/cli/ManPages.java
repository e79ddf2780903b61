package io.slurmcoroner.cli;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;
import picocli.CommandLine;
import picocli.CommandLine.Help;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * Writes a man page for each command into a folder, for the packages. Picocli's own generator writes AsciiDoc, which
 * would bring Ruby into the build.
 */
public final class ManPages {
    private ManPages() {}

    public static void main(String[] args) throws IOException {
        write(Main.commandLine(""), Files.createDirectories(Path.of(args[0])));
    }

    private static void write(CommandLine command, Path folder) throws IOException {
        Path file = folder.resolve(command.getCommandSpec().qualifiedName("-") + ".1.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
            out.write(page(command.getCommandSpec()).getBytes(StandardCharsets.UTF_8));
        }
        for (CommandLine below : command.getSubcommands().values()) {
            write(below, folder);
        }
    }

    static String page(CommandSpec command) {
        String name = command.qualifiedName("-");
        String synopsis = new Help(command, Help.defaultColorScheme(Help.Ansi.OFF))
                .synopsis(0)
                .strip()
                .replaceAll("\\s+", " ");
        StringBuilder page = new StringBuilder(".TH " + name + " 1 \"\" \"Slurm Coroner\"\n.nh\n.ad l\n");
        page.append(".SH NAME\n" + name + " \\- " + roff(command.usageMessage().description()));
        page.append(".SH SYNOPSIS\n" + roff(synopsis));
        page.append(".SH OPTIONS\n");
        command.args().stream()
                .filter(argument -> !argument.hidden())
                .forEach(argument -> page.append(entry(label(argument), argument.description())));
        if (!command.subcommands().isEmpty()) {
            page.append(".SH COMMANDS\n");
            command.subcommands().values().stream()
                    .map(CommandLine::getCommandSpec)
                    .forEach(below -> page.append(entry(
                            below.qualifiedName("-") + "(1)",
                            below.usageMessage().description())));
        }
        if (command.usageMessage().footer().length > 0) {
            page.append(".SH NOTES\n" + roff(command.usageMessage().footer()));
        }
        return page + ".SH FILES\n"
                + entry("/etc/slurm-coroner/coroner.conf", "The settings.")
                + entry("/usr/share/slurm-coroner/docs", "The manual. Begin with install.md.");
    }

    private static String label(ArgSpec argument) {
        return argument instanceof OptionSpec option
                ? String.join(", ", option.names()) + (option.arity().max() > 0 ? " " + option.paramLabel() : "")
                : argument.paramLabel();
    }

    private static String entry(String label, String... description) {
        return ".TP\n.B " + roff(label) + roff(description);
    }

    /** The leading mark keeps a line that begins with a dot or an apostrophe from being read as a request. */
    private static String roff(String... lines) {
        return String.join("\n", lines)
                .replace("%n", "\n")
                .replace("%%", "%")
                .lines()
                .map(line -> line.replace("\\", "\\e").replace("-", "\\-").replaceFirst("^[.']", "\\\\&$0"))
                .collect(Collectors.joining("\n", "", "\n"));
    }
}

package io.slurmcoroner.cli.options;

import java.io.Console;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.BooleanSupplier;
import picocli.CommandLine.Option;

/** The {@code --color} option. */
public final class ColourOption {
    public enum When {
        AUTO,
        ALWAYS,
        NEVER
    }

    @Option(
            names = "--color",
            paramLabel = "WHEN",
            description = "auto, always or never (default: auto, on a terminal unless NO_COLOR is set).")
    When when = When.AUTO;

    public boolean enabled() {
        return enabled(when, System.getenv(), ColourOption::outputIsTerminal);
    }

    public static boolean enabled(When when, Map<String, String> environment, BooleanSupplier terminal) {
        return switch (when) {
            case ALWAYS -> true;
            case NEVER -> false;
            case AUTO ->
                environment.getOrDefault("NO_COLOR", "").isEmpty()
                        && !"dumb".equals(environment.get("TERM"))
                        && terminal.getAsBoolean();
        };
    }

    /** Linux is asked first, because Java sees no console when only the input is a pipe, as in {@code analyze -}. */
    public static boolean outputIsTerminal() {
        return isTerminal(1);
    }

    static boolean errorIsTerminal() {
        return isTerminal(2);
    }

    private static boolean isTerminal(int descriptor) {
        try {
            String device = Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor))
                    .toString();
            return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty") || device.equals("/dev/console");
        } catch (IOException | UnsupportedOperationException e) {
            return consoleIsTerminal();
        }
    }

    /** From Java 22 there can be a console with no terminal, and a method to tell that Java 17 lacks. */
    @SuppressWarnings("SystemConsoleNull")
    private static boolean consoleIsTerminal() {
        Console console = System.console();
        try {
            return console != null
                    && (Boolean) Console.class.getMethod("isTerminal").invoke(console);
        } catch (ReflectiveOperationException e) {
            return true;
        }
    }
}

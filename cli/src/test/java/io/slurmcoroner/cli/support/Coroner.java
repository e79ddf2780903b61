package io.slurmcoroner.cli.support;

import io.slurmcoroner.cli.Main;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Calls the command as a user would. */
public final class Coroner {
    /** The root of the checkout. */
    public static final Path ROOT = Path.of(System.getProperty("coroner.root"));

    /** What a call printed and returned. */
    public record Result(int exitCode, String out, String err) {}

    private Coroner() {}

    /** Runs in this process and waits for the end. */
    public static Result run(Object... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        String[] words = Arrays.stream(arguments).map(Object::toString).toArray(String[]::new);
        int code = Main.run(words, new PrintWriter(out), new PrintWriter(err));
        return new Result(code, out.toString(), err.toString());
    }

    /** The call as a process of its own, for tests that send it signals or limit its heap. */
    public static ProcessBuilder process(List<String> javaOptions, Object... arguments) {
        return java(javaOptions, Main.class, arguments);
    }

    /** The same for another main class. */
    public static ProcessBuilder java(List<String> javaOptions, Class<?> main, Object... arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
        command.addAll(javaOptions);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        Arrays.stream(arguments).map(Object::toString).forEach(command::add);
        return new ProcessBuilder(command);
    }
}

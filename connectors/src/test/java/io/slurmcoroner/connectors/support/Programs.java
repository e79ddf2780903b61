package io.slurmcoroner.connectors.support;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** Finds the installed programs that some tests need. */
public final class Programs {
    private Programs() {}

    /** The first of these names on the PATH. Without one the test skips, except in CI, where it fails. */
    public static Path require(String... names) {
        return orSkip(onPath(names).findFirst(), names[0]);
    }

    /** The same for a Python that has this module. */
    public static Path pythonWith(String module) {
        return requireThatPasses("Python's " + module, "python3", "-c", "import " + module);
    }

    /** The same for a program that needs a part which is installed apart. The arguments try that part. */
    public static Path requireThatPasses(String part, String name, String... arguments) {
        return orSkip(onPath(name).filter(found -> passes(found, arguments)).findFirst(), part);
    }

    private static Stream<Path> onPath(String... names) {
        return Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getenv("PATH") + ":/usr/sbin")
                .flatMap(folder -> Arrays.stream(names).map(name -> Path.of(folder, name)))
                .filter(Files::isExecutable);
    }

    private static boolean passes(Path program, String... arguments) {
        try {
            Process attempt = new ProcessBuilder(Stream.concat(Stream.of(program.toString()), Stream.of(arguments))
                            .toList())
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
            return attempt.onExit().join().exitValue() == 0;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The same for a program that is found in another way. */
    public static Path orSkip(Optional<Path> found, String name) {
        String missing = name + " is not installed";
        if (found.isEmpty() && "true".equals(System.getenv("CI"))) {
            throw new AssertionError(missing + ", but .ci/run must install it");
        }
        if (found.isEmpty()) {
            System.err.println("Skipping a test: " + missing);
        }
        Assumptions.assumeTrue(found.isPresent(), missing);
        return found.orElseThrow();
    }
}

package io.slurmcoroner.bench.process;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** The command lines of the processes. */
public final class Launch {
    public static final Path HOME = Path.of(System.getProperty("coroner.home", "."));

    /** For processes that are many, and whose speed is not measured. */
    public static final String LEAN = "-XX:TieredStopAtLevel=1 -Xmx256m";

    // Relative, because the launcher splits its options at spaces.
    private static final String BENCH_JAR = "bench/target/bench.jar";

    private Launch() {}

    /** The product as users start it, with settings from a file alone. */
    public static ProcessBuilder coroner(String javaOptions, Object... arguments) {
        ProcessBuilder builder = inHome(Stream.concat(Stream.of(HOME.resolve("bin/coroner")), Stream.of(arguments)));
        builder.environment().keySet().removeIf(name -> name.startsWith("CORONER_"));
        builder.environment()
                .put("CORONER_JAVA_OPTS", System.getenv().getOrDefault("CORONER_JAVA_OPTS", "") + " " + javaOptions);
        return builder;
    }

    /** The launcher of another release, given itself or by its unpacked archive or built checkout. */
    public static ProcessBuilder release(Path home) {
        ProcessBuilder builder =
                inHome(Stream.of((Files.isDirectory(home) ? home.resolve("bin/coroner") : home).toAbsolutePath()));
        builder.environment().keySet().removeIf(name -> name.startsWith("CORONER_"));
        return builder;
    }

    /**
     * A main class of the bench in the very JVM that {@code coroner run} would get. The launcher itself starts it, so
     * that no copy of its flags can go stale. The class reads its arguments through {@link #arguments}.
     */
    public static ProcessBuilder likeRun(String javaOptions, Class<?> main, Object... arguments) {
        return coroner(
                javaOptions + " -cp " + BENCH_JAR + " " + main.getName(),
                Stream.concat(Stream.of("run"), Stream.of(arguments)).toArray());
    }

    /** Drops what the launcher put in front. */
    public static List<String> arguments(String[] fromLauncher) {
        List<String> all = List.of(fromLauncher);
        return all.subList(all.indexOf("run") + 1, all.size());
    }

    static ProcessBuilder java(String javaOptions, String main, Object argument) {
        return inHome(Stream.<Object[]>of(
                        new Object[] {Path.of(System.getProperty("java.home"), "bin", "java")},
                        javaOptions.split(" ", -1),
                        new Object[] {"-cp", BENCH_JAR, main, argument})
                .flatMap(Arrays::stream));
    }

    private static ProcessBuilder inHome(Stream<?> words) {
        return new ProcessBuilder(words.map(String::valueOf).toArray(String[]::new)).directory(HOME.toFile());
    }
}

package io.slurmcoroner.bench.measure;

import io.slurmcoroner.input.Failure;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What all measures take. */
public final class Options {
    @Option(names = "--lines", paramLabel = "N", description = "Lines in place of each measure's own default.")
    @Nullable
    Long lines;

    @Option(names = "--repeats", paramLabel = "N", description = "Default: 3; 1 for memory and serve.")
    @Nullable
    Integer repeats;

    @Option(names = "--seed", paramLabel = "S", description = "Default: 1.")
    long seed = 1;

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "A setting for whatever runs on Kafka.")
    Map<String, String> settings = new HashMap<>();

    @Option(names = "--profile", description = "Leave JFR recordings of the product in bench/target.")
    boolean profile;

    @Option(names = "--product-only", description = "Leave out the baselines, as when tuning.")
    boolean productOnly;

    @Option(
            names = "--release",
            paramLabel = "DIR",
            description = "Compare with the release that is unpacked or built there, or whose launcher this is.")
    @Nullable
    Path release;

    @Option(
            names = "--history",
            paramLabel = "DIR",
            description = "For topics: load this slurmctld.log and nodes.log in place of its own year.")
    @Nullable
    Path history;

    long lines(long usual) {
        return lines == null ? usual : lines;
    }

    int repeats(int usual) {
        if (repeats != null && repeats < 1) {
            throw Failure.usage("--repeats must be at least 1");
        }
        return repeats == null ? usual : repeats;
    }

    /** The JVM options for the product. A later repeat writes over the recording of an earlier one. */
    String recording(String name) {
        return profile
                ? "-XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints -Xlog:jfr+startup=off"
                        + " -XX:FlightRecorderOptions=stackdepth=256"
                        + " -XX:StartFlightRecording=settings=profile,filename=" + recordingFile(name)
                : "";
    }

    static String recordingFile(String name) {
        return "bench/target/" + name + ".jfr";
    }
}

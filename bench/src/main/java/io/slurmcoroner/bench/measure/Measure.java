package io.slurmcoroner.bench.measure;

import io.slurmcoroner.bench.process.Scratch;
import io.slurmcoroner.bench.workload.Mix;
import java.io.IOException;
import java.util.Locale;

/** The measures, by their names on the command line. */
public enum Measure {
    STREAM_DEBUG,
    STREAM_DEFAULT,
    TOPICS,
    ANALYZE,
    ANALYZE_DEFAULT,
    ANALYZE_SMALL,
    FILES,
    LATENCY,
    SCALING,
    MEMORY,
    STATE,
    POLLS,
    SERVE;

    /** The size of the cluster, wherever that is not what is measured. */
    static final int NODES = 500;

    public Figures take(Options options, Scratch scratch) throws IOException {
        return switch (this) {
            case STREAM_DEBUG -> Throughput.take(Mix.DEBUG, options, scratch);
            case STREAM_DEFAULT -> Throughput.take(Mix.DEFAULT, options, scratch);
            case TOPICS -> HistoryLoad.take(options, scratch);
            case ANALYZE -> AnalyzeSpeed.ofDebugLogs(options, scratch);
            case ANALYZE_DEFAULT -> AnalyzeSpeed.ofDefaultLogs(options, scratch);
            case ANALYZE_SMALL -> AnalyzeSpeed.ofOneSample(options, scratch);
            case FILES -> FileCommands.take(options, scratch);
            case LATENCY -> Latency.take(options, scratch);
            case SCALING -> Scaling.take(options);
            case MEMORY -> Memory.take(options, scratch);
            case STATE -> StateSize.take(options);
            case POLLS -> UnchangedPolls.take();
            case SERVE -> ServeLoad.take(options, scratch);
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}

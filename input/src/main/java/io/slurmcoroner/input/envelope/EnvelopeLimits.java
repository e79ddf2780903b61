package io.slurmcoroner.input.envelope;

import io.slurmcoroner.input.json.Json;

/** What one record may hold. Past a limit it is unreadable; each is well above what shippers send. */
public final class EnvelopeLimits {
    /** Eight times what a broker accepts by default. */
    public static final int RECORD_BYTES = 8 * 1024 * 1024;

    /** Room for a list of ten thousand scattered nodes, and as much as the parser takes. */
    public static final int LINE_CHARS = 128 * 1024;

    public static final int JSON_DEPTH = Json.DEPTH;

    /** The OpenTelemetry Collector sends 8,192 by default. */
    public static final int BATCH_LINES = 100_000;

    public static final int HOST_CHARS = 253;
    public static final int CLUSTER_CHARS = 64;
    public static final int FILE_CHARS = 4096;

    private EnvelopeLimits() {}
}

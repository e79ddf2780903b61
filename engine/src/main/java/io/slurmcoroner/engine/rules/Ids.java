package io.slurmcoroner.engine.rules;

import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Ids are made of the evidence, never of chance or arrival time, so a replay gives the same ones. */
public final class Ids {
    private static final Pattern OUTAGE = Pattern.compile(":outage:\\d{8}T\\d{6}Z(:\\d+)?$");
    private static final Pattern DRAIN = Pattern.compile(":drain:\\d{8}T\\d{6}Z(:\\d+)?$");
    private static final Pattern FAULT = Pattern.compile(":fault:\\d{8}T\\d{6}Z(:\\d+)?$");
    private static final Pattern STORM = Pattern.compile("storm:(\\w+):(\\d{8}T\\d{6}Z)(:[a-z]+)?");
    private static final Pattern SERIES = Pattern.compile("repeats:(\\d{1,18}):\\d{8}T\\d{6}Z(:\\d+)?");
    private static final DateTimeFormatter SECOND = DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmssX", Locale.ROOT);

    private final String cluster;
    private final Map<String, Integer> taken = new HashMap<>();

    /** Ids that would be equal get an ordinal in the order in which they are asked for. */
    public Ids(String cluster) {
        this.cluster = cluster;
    }

    public String hang(String node, long job, long at) {
        return next((node.isEmpty() ? "-" : node) + ":" + job + ":" + day(at));
    }

    public String joblessHang(String node, long at) {
        return next(node + ":drain:" + second(at));
    }

    public String outage(String node, long at) {
        return next(node + ":outage:" + second(at));
    }

    public String fault(String node, long at) {
        return next(node + ":fault:" + second(at));
    }

    public String kill(String job, long at) {
        return next("kill:" + job + ":" + day(at));
    }

    public String refusal(String job, long at) {
        return next("refusal:" + job + ":" + second(at));
    }

    public String storm(String family, long slot) {
        return next("storm:" + family + ":" + second(slot));
    }

    public String series(long uid, long at) {
        return next("repeats:" + uid + ":" + second(at));
    }

    /** A later part of a hang that its node's return has split. */
    public static String part(String id, int ordinal) {
        return id + ":part" + ordinal;
    }

    /** Whether it is that of a hang which only its drain tells of. */
    public static boolean isOfDrain(String id) {
        return DRAIN.matcher(id).find();
    }

    public static boolean isOfFault(String id) {
        return FAULT.matcher(id).find();
    }

    public static boolean isOfOutage(String id) {
        return OUTAGE.matcher(id).find();
    }

    /** What a storm's id is made of. */
    public record StormName(String family, long slot) {}

    public @Nullable StormName stormIn(String id) {
        Matcher storm = STORM.matcher(withoutCluster(id));
        return storm.matches()
                ? new StormName(
                        storm.group(1),
                        Instant.from(SECOND.parse(storm.group(2))).toEpochMilli())
                : null;
    }

    public @Nullable Long seriesUidIn(String id) {
        Matcher series = SERIES.matcher(withoutCluster(id));
        return series.matches() ? Long.valueOf(series.group(1)) : null;
    }

    /** The node in the id of a hang or an outage; empty if it has none. */
    public String nodeIn(String id) {
        String node = withoutCluster(id).split(":", 2)[0];
        return node.equals("-") ? "" : node;
    }

    private String withoutCluster(String id) {
        return id.startsWith(cluster + ":") ? id.substring(cluster.length() + 1) : "";
    }

    private String next(String name) {
        int ordinal = taken.merge(name, 1, Integer::sum);
        return cluster + ":" + name + (ordinal > 1 ? ":" + ordinal : "");
    }

    private static String day(long at) {
        return second(at).substring(0, "yyyymmdd".length());
    }

    private static String second(long at) {
        return Instant.ofEpochSecond(Math.floorDiv(at, 1000))
                .toString()
                .replace("-", "")
                .replace(":", "");
    }
}

package io.slurmcoroner.input.snapshot;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.json.JsonFields;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A poll as it stands on the log topic. The key and the first bytes mark it, and a shipper sets neither from a line's
 * text, so nothing that a user writes to a log can pass for one.
 *
 * <pre>{@code
 * {"format":"poll/1","cluster":"hpc","at":"2026-03-05T10:15:00Z","series":"1/1",
 *  "nodes":[{"nodes":"cn[02-40]","gpus":4},
 *           {"nodes":"cn01","drain":true,"reason":"bad DIMM","reason_by":"root","reason_at":"2026-03-05T09:00:00Z"}],
 *  "reservations":[],"all_reservations":true,"config":{"kill_wait":30},"users":[{"uid":1001,"name":"alice"}]}
 * }</pre>
 */
public final class PollJson {
    public static final String KEY = "coroner-poll";

    /** Longer reasons are cut by whoever reads Slurm's output. */
    public static final int MAX_REASON = 1000;

    public static final int MAX_NAME = 128;

    private static final int MAX_BYTES = 4 << 20;
    private static final JsonFields FIELDS = new JsonFields("poll");
    private static final String FORMAT = "poll/1";
    /** With no version, so that a later one is refused aloud and not read as a log line. */
    private static final String START = "{\"format\":\"poll/";

    private static final byte[] KEY_BYTES = KEY.getBytes(StandardCharsets.UTF_8);
    private static final byte[] START_BYTES = START.getBytes(StandardCharsets.UTF_8);

    private PollJson() {}

    public static boolean isPoll(byte @Nullable [] key, byte @Nullable [] value) {
        return value != null
                && Arrays.equals(key, KEY_BYTES)
                && value.length >= START_BYTES.length
                && Arrays.equals(value, 0, START_BYTES.length, START_BYTES, 0, START_BYTES.length);
    }

    /** Whether a line of a file begins as a poll does. */
    public static boolean begins(String line) {
        return line.startsWith(START);
    }

    /** The snapshot must be dated. The owners of jobs, which only saved output has, are left out. */
    public static byte[] write(Snapshot snapshot) {
        if (snapshot.at() == Snapshot.UNDATED) {
            throw new IllegalArgumentException("a poll needs a time");
        }
        ObjectNode json = JsonFields.begin(FORMAT)
                .put("cluster", snapshot.cluster().equals(Snapshot.UNNAMED) ? null : snapshot.cluster())
                .put("at", JsonFields.timeText(snapshot.at()))
                .put("series", snapshot.series());
        ArrayNode nodes = json.putArray("nodes");
        for (NodeSnapshot node : snapshot.nodes()) {
            dropUnset(nodes.addObject()
                    .put("nodes", node.nodes())
                    .put("down", node.down())
                    .put("drain", node.drain())
                    .put("fail", node.fail())
                    .put("rebooting", node.rebooting())
                    .put("reason", node.reason())
                    .put("reason_by", node.reasonBy())
                    .put("reason_at", JsonFields.timeText(node.reasonAt()))
                    .put("reason_cut", node.reasonCut())
                    .put("gpus", node.gpus())
                    .put("state_guessed", node.stateGuessed()));
        }
        ArrayNode reservations = json.putArray("reservations");
        for (Reservation reservation : snapshot.reservations()) {
            dropUnset(reservations
                    .addObject()
                    .put("name", reservation.name())
                    .put("nodes", reservation.nodes())
                    .put("start", JsonFields.timeText(reservation.start()))
                    .put("end", JsonFields.timeText(reservation.end()))
                    .put("maintenance", reservation.maintenance()));
        }
        json.put("all_reservations", snapshot.listsAllReservations());
        dropUnset(json.putObject("config")
                .put("kill_wait", snapshot.config().killWait())
                .put("unkillable_step_timeout", snapshot.config().unkillableStepTimeout())
                .put("resume_timeout", snapshot.config().resumeTimeout()));
        ArrayNode users = json.putArray("users");
        snapshot.users()
                .forEach(user -> users.addObject().put("uid", user.uid()).put("name", user.name()));
        dropUnset(json);
        return json.toString().getBytes(StandardCharsets.UTF_8);
    }

    /**
     * Fields that it does not know are passed over, so that the format can grow. Every host list of the result can be
     * expanded, and the nodes' lists together, like the reservations', hold at most {@link HostList#MAX_NAMES} names.
     *
     * @throws IllegalArgumentException with the cause, which quotes nothing of the record but a bad host list
     */
    public static Snapshot read(byte[] value, String defaultCluster) {
        JsonNode json = FIELDS.parse(value, FORMAT, MAX_BYTES);
        JsonNode config = json.path("config");
        Snapshot snapshot = new Snapshot(
                Objects.requireNonNullElse(FIELDS.string(json, "cluster", MAX_NAME), defaultCluster),
                FIELDS.required("at", FIELDS.time(json, "at")),
                FIELDS.string(json, "series", MAX_NAME),
                FIELDS.list(json, "nodes", PollJson::node),
                FIELDS.list(json, "reservations", PollJson::reservation),
                FIELDS.flag(json, "all_reservations"),
                new SlurmConfig(
                        FIELDS.count(config, "kill_wait"),
                        FIELDS.count(config, "unkillable_step_timeout"),
                        FIELDS.count(config, "resume_timeout")),
                FIELDS.list(json, "users", PollJson::user));
        requireBounded("nodes", snapshot.nodes(), NodeSnapshot::nodes);
        requireBounded("reservations", snapshot.reservations(), Reservation::nodes);
        return snapshot;
    }

    private static NodeSnapshot node(JsonNode json) {
        NodeSnapshot node = new NodeSnapshot(
                FIELDS.required("nodes", FIELDS.string(json, "nodes", MAX_BYTES)),
                FIELDS.flag(json, "down"),
                FIELDS.flag(json, "drain"),
                FIELDS.flag(json, "fail"),
                FIELDS.flag(json, "rebooting"),
                FIELDS.string(json, "reason", MAX_REASON),
                FIELDS.string(json, "reason_by", MAX_NAME),
                FIELDS.time(json, "reason_at"),
                FIELDS.flag(json, "reason_cut"),
                FIELDS.count(json, "gpus"),
                FIELDS.flag(json, "state_guessed"));
        return node.isOut() ? node : NodeSnapshot.inService(node.nodes(), node.rebooting(), node.gpus());
    }

    private static Reservation reservation(JsonNode json) {
        return new Reservation(
                FIELDS.required("name", FIELDS.string(json, "name", MAX_NAME)),
                FIELDS.required("nodes", FIELDS.string(json, "nodes", MAX_BYTES)),
                FIELDS.required("start", FIELDS.time(json, "start")),
                FIELDS.required("end", FIELDS.time(json, "end")),
                FIELDS.flag(json, "maintenance"));
    }

    private static UserName user(JsonNode json) {
        JsonNode uid = json.path("uid");
        if (!uid.isIntegralNumber() || !uid.canConvertToLong() || uid.longValue() < 0) {
            throw FIELDS.refusal("uid must be a whole number, 0 or more");
        }
        return new UserName(uid.longValue(), FIELDS.required("name", FIELDS.string(json, "name", MAX_NAME)));
    }

    private static <T> void requireBounded(String field, List<T> items, Function<T, String> hostList) {
        if (items.stream().map(hostList).mapToLong(HostList::size).sum() > HostList.MAX_NAMES) {
            throw FIELDS.refusal("its " + field + " hold over " + HostList.MAX_NAMES + " names");
        }
    }

    private static void dropUnset(ObjectNode json) {
        json.properties()
                .removeIf(field -> field.getValue().isNull()
                        || (field.getValue().isBoolean() && !field.getValue().booleanValue()));
    }
}

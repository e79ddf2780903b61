package io.slurmcoroner.input.snapshot;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.util.StdConverter;
import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.json.RecordJson;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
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
    /** With no version, so that a later one is refused aloud and not read as a log line. */
    private static final String START = "{\"format\":\"poll/";

    private static final byte[] KEY_BYTES = KEY.getBytes(StandardCharsets.UTF_8);
    private static final byte[] START_BYTES = START.getBytes(StandardCharsets.UTF_8);

    /** The owners of jobs are in saved output only. */
    @JsonIgnoreProperties("owners")
    @SuppressWarnings("UnusedMethod") // Jackson reads the annotations.
    private interface PollForm {
        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        String cluster();

        @JsonProperty("all_reservations")
        boolean listsAllReservations();
    }

    /** The one {@code long} that is no time. */
    @SuppressWarnings("UnusedMethod") // Jackson reads the annotations.
    private interface UserForm {
        @JsonRawValue
        @JsonProperty(required = true)
        @JsonDeserialize(converter = WholeNumber.class)
        long uid();
    }

    static final class WholeNumber extends StdConverter<BigInteger, Long> {
        @Override
        public Long convert(BigInteger number) {
            return number.bitLength() < Long.SIZE ? number.longValue() : -1;
        }
    }

    /** Not loaded until there is a poll. */
    private static final class Poll {
        static final RecordJson<Snapshot> JSON = new RecordJson<>(
                "poll/1", Snapshot.class, Map.of(Snapshot.class, PollForm.class, UserName.class, UserForm.class));

        private Poll() {}
    }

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
        return Poll.JSON.write(snapshot);
    }

    /**
     * Fields that it does not know are passed over, so that the format can grow. Every host list of the result can be
     * expanded, and the nodes' lists together, like the reservations', hold at most {@link HostList#MAX_NAMES} names.
     *
     * @throws IllegalArgumentException with the cause, which quotes nothing of the record but a bad host list
     */
    public static Snapshot read(byte[] value, String defaultCluster) {
        Snapshot poll = Poll.JSON.read(value, MAX_BYTES);
        SlurmConfig config = requireNonNullElse(poll.config(), SlurmConfig.UNKNOWN);
        Poll.JSON.limit("cluster", poll.cluster(), MAX_NAME);
        Poll.JSON.limit("series", poll.series(), MAX_NAME);
        requireCount("kill_wait", config.killWait());
        requireCount("unkillable_step_timeout", config.unkillableStepTimeout());
        requireCount("resume_timeout", config.resumeTimeout());
        requireBounded("nodes", poll.nodes(), NodeSnapshot::nodes);
        requireBounded("reservations", poll.reservations(), Reservation::nodes);
        requireBounded("all_nodes", Stream.ofNullable(poll.allNodes()).toList(), list -> list);
        poll.reservations().forEach(reservation -> requireName(reservation.name()));
        for (UserName user : poll.users()) {
            requireCount("uid", user.uid());
            requireName(user.name());
        }
        return new Snapshot(
                requireNonNullElse(poll.cluster(), defaultCluster),
                poll.at(),
                poll.series(),
                poll.nodes().stream().map(PollJson::checked).toList(),
                poll.reservations(),
                poll.listsAllReservations(),
                config,
                poll.users(),
                List.of(),
                poll.allNodes());
    }

    private static NodeSnapshot checked(NodeSnapshot node) {
        Poll.JSON.limit("reason", node.reason(), MAX_REASON);
        Poll.JSON.limit("reason_by", node.reasonBy(), MAX_NAME);
        requireCount("gpus", node.gpus());
        return node.isOut()
                ? node
                : NodeSnapshot.inService(node.nodes(), node.rebooting(), node.gpus())
                        .flagged(node.completing(), false, false);
    }

    private static void requireName(@Nullable String name) {
        Poll.JSON.require("name", name);
        Poll.JSON.limit("name", name, MAX_NAME);
    }

    private static void requireCount(String field, @Nullable Number count) {
        Poll.JSON.check(count == null || count.longValue() >= 0, field + " must be a whole number, 0 or more");
    }

    private static <T> void requireBounded(String field, List<T> items, Function<T, String> hostList) {
        items.forEach(item -> Poll.JSON.require("nodes", hostList.apply(item)));
        Poll.JSON.check(
                items.stream().map(hostList).mapToLong(HostList::size).sum() <= HostList.MAX_NAMES,
                "its " + field + " hold over " + HostList.MAX_NAMES + " names");
    }
}

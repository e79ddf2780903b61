package io.slurmcoroner.input.snapshot.read;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.snapshot.NodeGroups;
import io.slurmcoroner.input.snapshot.NodeSnapshot;
import io.slurmcoroner.input.snapshot.SlurmConfig;
import io.slurmcoroner.input.snapshot.Snapshot;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.jspecify.annotations.Nullable;

/** Reads {@code scontrol --json show nodes}, or the same from slurmrestd, a node at a time. */
public final class NodesJson {
    private static final Pattern START = Pattern.compile(
            "\\s*+\\{\\s*+\"(?:(?:nodes|jobs|sinfo)\"\\s*+:\\s*+\\[|meta\"\\s*+:\\s*+\\{\\s*+\"plugins?\")");
    private static final Pattern LIST = Pattern.compile("\"(nodes|jobs|sinfo)\"\\s*+:\\s*+\\[");

    /** Not loaded for a file that is no JSON. */
    private static final class Mapper {
        static final ObjectMapper JSON = new ObjectMapper();

        private Mapper() {}
    }

    private NodesJson() {}

    /** Whether a file that begins so is what one of Slurm's commands prints with {@code --json}. */
    public static boolean isSlurms(String start) {
        return START.matcher(start).lookingAt();
    }

    /** For Slurm's JSON that is not of nodes, what to run in its place; else null. */
    public static @Nullable String refusal(String start) {
        Matcher list = LIST.matcher(start);
        return switch (list.find() ? list.group(1) : "nodes") {
            case "jobs" ->
                "it is the JSON of sacct or squeue, which is not read; run this in its place: sacct -P --duplicates -j JOB"
                        + " -o JobID,JobIDRaw,User,State,ExitCode,Start,End,Elapsed,Timelimit,NodeList,ReqMem,MaxRSS"
                        + " (for all jobs, -a -X -S DATE in place of -j JOB)";
            case "sinfo" -> "it is the JSON of sinfo, which is not read; run this in its place: scontrol show nodes";
            default -> null;
        };
    }

    /** @param unreadable hears the number of the line of each node that has no name or no known state */
    static void read(InputStream text, String cluster, Consumer<Snapshot> snapshots, LongConsumer unreadable)
            throws IOException {
        Map<String, NodeSnapshot> nodes = new HashMap<>();
        long at = Snapshot.UNDATED;
        try (JsonParser json = Mapper.JSON.createParser(CloseShieldInputStream.wrap(text))) {
            json.nextToken();
            for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
                boolean list = json.nextToken() == JsonToken.START_ARRAY;
                if (key.equals("last_update")) {
                    at = requireNonNullElse(time(Mapper.JSON.readTree(json)), at);
                } else if (!key.equals("nodes") || !list) {
                    json.skipChildren();
                } else {
                    while (json.nextToken() == JsonToken.START_OBJECT) {
                        int line = json.currentLocation().getLineNr();
                        NodeSnapshot node = node(Mapper.JSON.readTree(json));
                        if (node == null || nodes.size() == HostList.MAX_NAMES) {
                            unreadable.accept(line);
                        } else {
                            nodes.put(node.nodes(), node.about(""));
                        }
                    }
                }
            }
        } catch (JsonProcessingException broken) {
            throw new IOException("it is Slurm's JSON, but broken or cut off; save it again", broken);
        }
        if (!nodes.isEmpty()) {
            snapshots.accept(new Snapshot(
                    cluster, at, null, NodeGroups.of(nodes), List.of(), false, SlurmConfig.UNKNOWN, List.of()));
        }
    }

    private static @Nullable NodeSnapshot node(JsonNode node) {
        // Until 22.05 the state is one word, and its flags stand apart.
        List<String> state = new ArrayList<>();
        for (JsonNode part : List.of(node.path("state"), node.path("state_flags"))) {
            (part.isTextual() ? List.of(part) : part).forEach(word -> state.add(word.asText()));
        }
        NodeFlags flags = NodeFlags.of(String.join("+", state));
        String name = node.path("name").asText("");
        ShownReason reason = new ShownReason(
                node.path("reason").asText("").replace('\n', ' '),
                node.path("reason_set_by_user").asText(""),
                time(node.path("reason_changed_at")),
                false);
        return flags == null || !HostList.isName(name)
                ? null
                : flags.snapshot(
                        name, reason, NodeFlags.gpusIn(node.path("gres").asText("")));
    }

    /** Seconds: bare in 23.02, and later in an object. */
    private static @Nullable Long time(JsonNode value) {
        long seconds = (value.isObject() ? value.path("number") : value).asLong();
        return seconds > 0 && seconds < 1L << 32 ? seconds * 1000 : null;
    }
}

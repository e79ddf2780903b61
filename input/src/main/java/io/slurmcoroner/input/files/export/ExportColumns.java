package io.slurmcoroner.input.files.export;

import io.slurmcoroner.input.envelope.EnvelopeOptions;
import io.slurmcoroner.input.envelope.FieldRole;
import io.slurmcoroner.input.envelope.RankedRole;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a column or a JSON field of an export holds, by its name: a setting's, a shipper's, or a search tool's. */
public final class ExportColumns {
    /** A file's path to Splunk, and a host to Graylog. */
    static final RankedRole SOURCE = new RankedRole(FieldRole.FILE, 90);

    /** What search tools put around a shipper's fields. */
    private static final Pattern WRAPPING = Pattern.compile(
            "^(?:(?:_source|result|fields|labels|stream|message|attributes|resource|jsonpayload)\\.)+|\\.(?:keyword|raw)$");

    private static final Pattern DECORATION = Pattern.compile("[\\h\\\\\"'\\uFEFF]|\\(.*\\)");

    private static final int MOST_REMEMBERED = 10_000;

    /** Made once, since a support bundle has thousands of files. */
    private static final Map<String, RankedRole> USUAL = usualNames();

    private final Map<String, RankedRole> configured = new HashMap<>();
    private final Map<String, Optional<RankedRole>> remembered = new HashMap<>();

    public ExportColumns(EnvelopeOptions settings) {
        configure(settings.hostField(), FieldRole.HOST);
        configure(settings.clusterField(), FieldRole.CLUSTER);
        configure(settings.fileField(), FieldRole.FILE);
        configure(settings.timeField(), FieldRole.TIME);
        configure(settings.messageField(), FieldRole.MESSAGE);
    }

    private static Map<String, RankedRole> usualNames() {
        Map<String, RankedRole> roles = new HashMap<>();
        for (FieldRole role : FieldRole.values()) {
            List<String> names = Stream.concat(role.paths().stream(), searchToolsNames(role).stream())
                    .toList();
            for (int i = 0; i < names.size(); i++) {
                roles.putIfAbsent(plain(names.get(i)), new RankedRole(role, i + 1));
            }
        }
        roles.put("source", SOURCE);
        return Map.copyOf(roles);
    }

    private static List<String> searchToolsNames(FieldRole role) {
        return switch (role) {
            case MESSAGE ->
                List.of(
                        "_raw",
                        "@message",
                        "line",
                        "event.original",
                        "full_message",
                        "body",
                        "content",
                        "textPayload",
                        "SyslogMessage",
                        "payload",
                        "_source");
            case HOST ->
                List.of(
                        "host_name",
                        "logsource",
                        "agent.hostname",
                        "beat.hostname",
                        "computer",
                        "node",
                        "nodename",
                        "server",
                        "agent.name");
            case FILE -> List.of("log_file_path", "filebeat_log_file_path");
            case TAG -> List.of("process.name", "application_name", "ProcessName", "process", "_COMM");
            case PID -> List.of("process_id", "ProcessID");
            case TIME -> List.of("_time", "datetime", "TimeGenerated", "tsNs");
            case CLUSTER, TRANSPORT, OFFSET, CURSOR, NEAR_TIME, TIMEZONE, BACKFILL -> List.of();
        };
    }

    private void configure(@Nullable String name, FieldRole role) {
        if (name != null) {
            configured.put(plain(name), new RankedRole(role, 0));
        }
    }

    @Nullable
    RankedRole roleOf(String name) {
        if (remembered.size() == MOST_REMEMBERED) {
            remembered.clear();
        }
        return remembered
                .computeIfAbsent(
                        name,
                        unseen -> find(plain(name))
                                .or(() -> find(WRAPPING.matcher(plain(name)).replaceAll(""))))
                .orElse(null);
    }

    private Optional<RankedRole> find(String plainName) {
        return Optional.ofNullable(configured.getOrDefault(plainName, USUAL.get(plainName)));
    }

    private static String plain(String name) {
        return DECORATION.matcher(name.toLowerCase(Locale.ROOT)).replaceAll("");
    }
}

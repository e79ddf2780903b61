package io.slurmcoroner.input.envelope;

import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The host and the cluster that a record's headers, key and topic give, for lines that do not name their own. */
final class RecordOrigin {
    static final RecordOrigin NONE = new RecordOrigin(Carrier.of(""), "");

    private static final List<String> HOST_HEADERS = List.of("host", "hostname", "host.name");
    private static final int LONGEST = EnvelopeLimits.CLUSTER_CHARS + 1 + EnvelopeLimits.HOST_CHARS;

    private final Carrier carrier;
    private final String logTopic;

    RecordOrigin(Carrier carrier, String logTopic) {
        this.carrier = carrier;
        this.logTopic = logTopic;
    }

    @Nullable
    String host() {
        for (String header : HOST_HEADERS) {
            String host = header(header);
            if (Names.isHost(host)) {
                return host;
            }
        }
        String key = key();
        String host = key.substring(key.indexOf('/') + 1);
        return Names.looksLikeHost(host) ? host : null;
    }

    /** A key gives one only in the form CLUSTER/HOST. */
    @Nullable
    String cluster() {
        String header = header("cluster");
        if (!header.isEmpty()) {
            return header;
        }
        String topic = carrier.topic();
        if (topic.startsWith(logTopic) && topic.startsWith(".", logTopic.length())) {
            return topic.substring(logTopic.length() + 1);
        }
        String key = key();
        int slash = key.indexOf('/');
        boolean both =
                slash > 0 && Names.isCluster(key.substring(0, slash)) && Names.looksLikeHost(key.substring(slash + 1));
        return both ? key.substring(0, slash) : null;
    }

    private String header(String name) {
        return text(carrier.headers().last(name));
    }

    private String key() {
        return text(carrier.key());
    }

    /** Cut one past the longest name, so that it is still refused. */
    private static String text(byte @Nullable [] bytes) {
        return bytes == null
                ? ""
                : new String(bytes, 0, Math.min(bytes.length, LONGEST + 1), StandardCharsets.ISO_8859_1);
    }
}

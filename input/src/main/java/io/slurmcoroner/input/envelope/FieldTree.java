package io.slurmcoroner.input.envelope;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The paths that are worth reading, as a tree of keys. A reader skips whatever has no branch here. */
final class FieldTree {
    private static final int CONFIGURED = 0;

    /** An OpenTelemetry body: after a configured field, before any attribute. */
    static final RankedRole BODY = new RankedRole(FieldRole.MESSAGE, 1);

    private static final Map<String, EnvelopeFormat> MARKS = Map.of(
            "@version", EnvelopeFormat.LOGSTASH,
            "@metadata", EnvelopeFormat.FILEBEAT,
            "data_stream", EnvelopeFormat.FILEBEAT,
            "ecs", EnvelopeFormat.FILEBEAT,
            "source_type", EnvelopeFormat.VECTOR,
            "SYSLOG_IDENTIFIER", EnvelopeFormat.JOURNAL,
            "PROGRAM", EnvelopeFormat.SYSLOG_JSON,
            "syslogtag", EnvelopeFormat.SYSLOG_JSON,
            "ident", EnvelopeFormat.SYSLOG_JSON,
            "backfill", EnvelopeFormat.CORONER);

    private final Map<String, FieldTree> branches = new HashMap<>();
    private @Nullable RankedRole field;
    private @Nullable EnvelopeFormat mark;

    private FieldTree() {}

    /** Every field. */
    static FieldTree of(EnvelopeOptions options) {
        FieldTree root = new FieldTree();
        for (FieldRole role : FieldRole.values()) {
            root.addKnown(role);
        }
        MARKS.forEach((key, format) -> root.grow(key).mark = format);
        root.addConfigured(options.hostField(), FieldRole.HOST);
        root.addConfigured(options.clusterField(), FieldRole.CLUSTER);
        root.addConfigured(options.fileField(), FieldRole.FILE);
        root.addConfigured(options.timeField(), FieldRole.TIME);
        root.addConfigured(options.messageField(), FieldRole.MESSAGE);
        return root;
    }

    private void addKnown(FieldRole role) {
        int rank = BODY.rank();
        for (String path : role.paths()) {
            add(path, new RankedRole(role, ++rank));
        }
    }

    private void addConfigured(@Nullable String path, FieldRole role) {
        if (path != null) {
            add(path, new RankedRole(role, CONFIGURED));
        }
    }

    /** Each dot may be a nested object or part of a key, so every spelling gets a branch. */
    private void add(String path, RankedRole leaf) {
        grow(path).field = leaf;
        for (int dot = path.indexOf('.'); dot >= 0; dot = path.indexOf('.', dot + 1)) {
            grow(path.substring(0, dot)).add(path.substring(dot + 1), leaf);
        }
    }

    private FieldTree grow(String key) {
        return branches.computeIfAbsent(key, unused -> new FieldTree());
    }

    @Nullable
    FieldTree branch(String key) {
        return branches.get(key);
    }

    @Nullable
    RankedRole field() {
        return field;
    }

    /** The envelope that this key gives away. */
    @Nullable
    EnvelopeFormat mark() {
        return mark;
    }

    boolean isMessage() {
        return field != null && field.role() == FieldRole.MESSAGE;
    }
}

package io.slurmcoroner.input.envelope;

import java.util.List;

/** What a field of an envelope can tell, and the paths that shippers have for it, the most trusted first. */
public enum FieldRole {
    MESSAGE("message", "MESSAGE", "log", "msg"),
    // The journal's and syslog's host is the writer's; the others may be a relay's.
    HOST(
            "_HOSTNAME",
            "_hostname",
            "log.syslog.hostname",
            "host",
            "host.hostname",
            "HOSTNAME",
            "hostname",
            "host.name",
            "HOST"),
    CLUSTER("cluster", "fields.cluster", "labels.cluster", "CLUSTER"),
    FILE("file", "log.file.path", "path", "FILE_NAME", "filename", "$!.metadata.filename", "log.file.name"),
    // Not "tag": Fluentd's is a route, not a program.
    TAG(
            "SYSLOG_IDENTIFIER",
            "syslog_identifier",
            "log.syslog.appname",
            "syslog.identifier",
            "ident",
            "PROGRAM",
            "programname",
            "appname",
            "app-name",
            "syslogtag"),
    PID(
            "SYSLOG_PID",
            "syslog_pid",
            "_PID",
            "_pid",
            "PID",
            "pid",
            "log.syslog.procid",
            "syslog.pid",
            "process.pid",
            "procid",
            "proc_id"),
    TRANSPORT("_TRANSPORT", "_transport", "TRANSPORT", "systemd.transport"),
    OFFSET("offset", "log.offset", "log.file.record_offset", "$!.metadata.fileoffset"),
    CURSOR("__CURSOR"),
    TIME(
            "_SOURCE_REALTIME_TIMESTAMP",
            "SOURCE_REALTIME_TIMESTAMP",
            "_source_realtime_timestamp",
            "source_realtime_timestamp",
            "__REALTIME_TIMESTAMP",
            "timeUnixNano",
            "@timestamp",
            "timestamp",
            "time",
            "ISODATE",
            "timereported",
            "date",
            "observedTimeUnixNano"),
    NEAR_TIME("near_time"),
    TIMEZONE("timezone", "fields.timezone", "event.timezone"),
    BACKFILL("backfill", "fields.backfill");

    static final int COUNT = values().length;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> paths;

    FieldRole(String... paths) {
        this.paths = List.of(paths);
    }

    public List<String> paths() {
        return paths;
    }
}

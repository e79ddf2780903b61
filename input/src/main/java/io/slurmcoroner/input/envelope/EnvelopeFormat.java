package io.slurmcoroner.input.envelope;

/** The envelopes. Where a record has the marks of several, as after a relay, the first one here names it. */
public enum EnvelopeFormat {
    LOGSTASH("Logstash JSON"),
    FILEBEAT("Filebeat or Elastic Agent"),
    VECTOR("Vector"),
    FLUENT_BIT("Fluent Bit"),
    JOURNAL("journal JSON"),
    CORONER("coroner's own JSON"),
    SYSLOG_JSON("rsyslog or syslog-ng JSON"),
    JSON("other JSON, such as Fluentd's"),
    OTLP_PROTOBUF("OpenTelemetry protobuf"),
    OTLP_JSON("OpenTelemetry JSON"),
    OTLP_RAW("OpenTelemetry raw"),
    LOGSTASH_TEXT("Logstash text"),
    SYSLOG_TEXT("syslog text"),
    TEXT("plain text");

    private final String title;

    EnvelopeFormat(String title) {
        this.title = title;
    }

    public String title() {
        return title;
    }
}

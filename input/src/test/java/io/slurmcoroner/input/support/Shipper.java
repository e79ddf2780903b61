package io.slurmcoroner.input.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.util.JsonFormat;
import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.common.v1.KeyValueList;
import io.opentelemetry.proto.logs.v1.LogRecord;
import io.opentelemetry.proto.logs.v1.LogsData;
import io.opentelemetry.proto.logs.v1.ResourceLogs;
import io.opentelemetry.proto.logs.v1.ScopeLogs;
import io.opentelemetry.proto.resource.v1.Resource;
import io.slurmcoroner.input.envelope.Carrier;
import io.slurmcoroner.input.envelope.EnvelopeFormat;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Wraps lines as each shipper does, for a tailed file and for the journal. OpenTelemetry's own classes make its batches. */
public record Shipper(String name, EnvelopeFormat format, boolean keyed, Function<List<Entry>, List<byte[]>> wrapping) {
    /** One line as a daemon logged it; the text has no time. */
    public record Entry(String host, String daemon, String tag, Instant at, String text, int offset) {
        public String line() {
            return "[" + format("yyyy-MM-dd'T'HH:mm:ss.SSS") + "] " + text;
        }

        public String file() {
            return "/var/log/slurm/" + daemon + ".log";
        }

        String format(String pattern) {
            return DateTimeFormatter.ofPattern(pattern, Locale.ROOT).format(at.atZone(ZoneOffset.UTC));
        }

        long micros() {
            return at.toEpochMilli() * 1000;
        }

        /** A tailed line's envelope has the time of reading, which must not count. */
        Instant read() {
            return at.plusSeconds(7);
        }
    }

    private static final String JOURNAL = "'_HOSTNAME':'$HOST','SYSLOG_IDENTIFIER':'$TAG','_PID':'87','MESSAGE':'$MSG'";
    private static final String BEAT_FILE = "'@timestamp':'$READ','message':'$LINE','host':{'name':'$HOST'},"
            + "'log':{'offset':$OFFSET,'file':{'path':'$FILE','inode':'14'}},'ecs':{'version':'8.0.0'}";
    private static final String BEAT_JOURNAL = "'@timestamp':'$AT','message':'$MSG','ecs':{'version':'8.0.0'},"
            + "'host':{'hostname':'$HOST','name':'relay'},'systemd':{'unit':'x.scope'},'process':{'pid':87}";
    private static final String APPNAME = ",'log':{'syslog':{'appname':'$TAG','priority':3}}";

    public static final List<Shipper> ALL = List.of(
            each("own", EnvelopeFormat.CORONER, "{'message':'$LINE','host':'$HOST','file':'$FILE','backfill':false}"),
            each("Filebeat file", EnvelopeFormat.FILEBEAT, "{'@metadata':{'beat':'filebeat'}," + BEAT_FILE + "}"),
            each(
                    "Filebeat 8 journal",
                    EnvelopeFormat.FILEBEAT,
                    "{" + BEAT_JOURNAL + ",'syslog':{'identifier':'$TAG'}}"),
            each("Filebeat 9 journal", EnvelopeFormat.FILEBEAT, "{" + BEAT_JOURNAL + APPNAME + "}"),
            each("Elastic Agent file", EnvelopeFormat.FILEBEAT, "{'data_stream':{'type':'logs'}," + BEAT_FILE + "}"),
            each("Elastic Agent journal", EnvelopeFormat.FILEBEAT, "{'data_stream':{}," + BEAT_JOURNAL + APPNAME + "}"),
            keyed("Fluent Bit file, defaults", EnvelopeFormat.FLUENT_BIT, "{'@timestamp':$FLOAT,'log':'$LINE'}"),
            each(
                    "Fluent Bit file",
                    EnvelopeFormat.FLUENT_BIT,
                    "{'@timestamp':$FLOAT,'log':'$LINE','file':'$FILE','hostname':'$HOST'}"),
            each("Fluent Bit journal", EnvelopeFormat.FLUENT_BIT, "{'@timestamp':$FLOAT," + JOURNAL + "}"),
            each(
                    "Fluent Bit journal, renamed",
                    EnvelopeFormat.FLUENT_BIT,
                    "{'@timestamp':$FLOAT,'message':'$MSG','hostname':'$HOST','syslog_identifier':'$TAG','pid':'87'}"),
            keyed("Fluentd file", EnvelopeFormat.JSON, "{'message':'$LINE'}"),
            each("Fluentd journal", EnvelopeFormat.JOURNAL, "{" + JOURNAL + ",'_SOURCE_REALTIME_TIMESTAMP':'$MICROS'}"),
            each(
                    "Vector file",
                    EnvelopeFormat.VECTOR,
                    "{'file':'$FILE','host':'$HOST','message':'$LINE','source_type':'file','timestamp':'$READ'}"),
            each(
                    "Vector journal",
                    EnvelopeFormat.VECTOR,
                    "{'host':'$HOST','message':'$MSG','source_type':'journald',"
                            + "'timestamp':'$AT','SYSLOG_IDENTIFIER':'$TAG','_PID':'87','__REALTIME_TIMESTAMP':'$MICROS'}"),
            each(
                    "Logstash file",
                    EnvelopeFormat.LOGSTASH,
                    "{'@version':'1','event':{'original':'$LINE'}," + BEAT_FILE + "}"),
            each(
                    "Logstash file, no ECS",
                    EnvelopeFormat.LOGSTASH,
                    "{'@version':'1','@timestamp':'$READ','message':'$LINE','host':'$HOST','path':'$FILE'}"),
            each("Logstash journal", EnvelopeFormat.LOGSTASH, "{'@version':'1'," + BEAT_JOURNAL + APPNAME + "}"),
            each("Logstash text, file", EnvelopeFormat.LOGSTASH_TEXT, "$READ {name=$HOST} $LINE"),
            each("Logstash text, file, no ECS", EnvelopeFormat.SYSLOG_TEXT, "$READ $HOST $LINE"),
            each("Logstash text, journal", EnvelopeFormat.LOGSTASH_TEXT, "$AT {hostname=$HOST, name=relay} $MSG"),
            keyed("Logstash text, no host", EnvelopeFormat.LOGSTASH_TEXT, "$READ %{host} $LINE"),
            each(
                    "rsyslog JSON, file",
                    EnvelopeFormat.SYSLOG_JSON,
                    "{'@timestamp':'$READ', 'host':'$HOST', 'ident':'$DAEMON', "
                            + "'file':'\\/var\\/log\\/$DAEMON.log', 'offset':'$OFFSET', 'message':'$LINE'}\n"),
            each(
                    "rsyslog JSON, journal",
                    EnvelopeFormat.SYSLOG_JSON,
                    "{'timereported':'$AT','hostname':'$HOST','syslogtag':'$TAG[87]:','msg':' $MSG'}\n"),
            each("rsyslog text, file", EnvelopeFormat.SYSLOG_TEXT, "$READ $HOST $DAEMON $LINE\n"),
            each("rsyslog text, journal", EnvelopeFormat.SYSLOG_TEXT, "$AT $HOST $TAG[87]: $MSG\n"),
            each(
                    "syslog-ng JSON, file",
                    EnvelopeFormat.SYSLOG_JSON,
                    "{'PROGRAM':'$DAEMON','MESSAGE':'$LINE','ISODATE':'$READ','HOST':'$HOST','FILE_NAME':'$FILE'}"),
            each(
                    "syslog-ng JSON, journal",
                    EnvelopeFormat.SYSLOG_JSON,
                    "{'PROGRAM':'$TAG','PID':'87','MESSAGE':'$MSG','ISODATE':'$AT','HOST':'$HOST'}"),
            each("syslog-ng text, file", EnvelopeFormat.SYSLOG_TEXT, "$READ $HOST $DAEMON: $LINE"),
            each("RFC 3164, file", EnvelopeFormat.SYSLOG_TEXT, "<30>$BSD $HOST $DAEMON: $LINE"),
            each("RFC 3164, journal", EnvelopeFormat.SYSLOG_TEXT, "<30>$BSD $HOST $TAG[87]: $MSG"),
            each("RFC 5424, file", EnvelopeFormat.SYSLOG_TEXT, "<30>1 $READ $HOST $DAEMON - - - $LINE"),
            each("RFC 5424, journal", EnvelopeFormat.SYSLOG_TEXT, "<30>1 $AT $HOST $TAG 87 - [origin ip='a'] $MSG"),
            each(
                    "journalctl",
                    EnvelopeFormat.JOURNAL,
                    "{'__CURSOR':'s=a;i=$OFFSET;b=c','__REALTIME_TIMESTAMP':'$MICROS'," + JOURNAL + "}"),
            keyed("kcat", EnvelopeFormat.TEXT, "$LINE"),
            keyed("OTel raw, file", EnvelopeFormat.OTLP_RAW, "'$LINE'"),
            each(
                    "OTel raw, journal",
                    EnvelopeFormat.JOURNAL,
                    "{" + JOURNAL + ",'_SOURCE_REALTIME_TIMESTAMP':'$MICROS'}"),
            batch("OTel protobuf, file", EnvelopeFormat.OTLP_PROTOBUF, Shipper::tailed, LogsData::toByteArray),
            batch("OTel protobuf, journal", EnvelopeFormat.OTLP_PROTOBUF, Shipper::journaled, LogsData::toByteArray),
            batch("OTel JSON, file", EnvelopeFormat.OTLP_JSON, Shipper::tailed, Shipper::json),
            batch("OTel JSON, journal", EnvelopeFormat.OTLP_JSON, Shipper::journaled, Shipper::json));

    /** The values of the records for these lines of one host. */
    public List<byte[]> wrap(List<Entry> entries) {
        return wrapping.apply(entries);
    }

    /** Only an envelope with no host gets one from the key. */
    public Carrier carrier(String host) {
        return new Carrier("slurm.logs", keyed ? host.getBytes(UTF_8) : null, header -> null);
    }

    @Override
    public String toString() {
        return name;
    }

    private static Shipper each(String name, EnvelopeFormat format, String template) {
        return new Shipper(
                name,
                format,
                false,
                entries -> entries.stream().map(entry -> fill(template, entry)).toList());
    }

    private static Shipper keyed(String name, EnvelopeFormat format, String template) {
        return new Shipper(name, format, true, each(name, format, template).wrapping());
    }

    private static byte[] fill(String template, Entry entry) {
        UnaryOperator<String> escape = template.startsWith("{") || template.startsWith("'")
                ? text -> new String(JsonStringEncoder.getInstance().quoteAsString(text))
                : text -> text;
        return template.replace('\'', '"')
                .replace("$HOST", entry.host())
                .replace("$DAEMON", entry.daemon())
                .replace("$TAG", entry.tag())
                .replace("$FILE", entry.file())
                .replace("$OFFSET", Integer.toString(entry.offset()))
                .replace("$AT", entry.at().toString())
                .replace("$READ", entry.read().toString())
                .replace("$BSD", entry.format("MMM ppd HH:mm:ss"))
                .replace("$MICROS", Long.toString(entry.micros()))
                .replace("$FLOAT", entry.at().getEpochSecond() + entry.format(".SSSSSS"))
                .replace("$LINE", escape.apply(entry.line()))
                .replace("$MSG", escape.apply(entry.text()))
                .getBytes(UTF_8);
    }

    private static Shipper batch(
            String name,
            EnvelopeFormat format,
            Function<Entry, LogRecord> record,
            Function<LogsData, byte[]> encoding) {
        return new Shipper(
                name,
                format,
                false,
                entries -> List.of(encoding.apply(LogsData.newBuilder()
                        .addResourceLogs(ResourceLogs.newBuilder()
                                .setResource(Resource.newBuilder()
                                        .addAttributes(
                                                pair("host.name", entries.get(0).host())))
                                .addScopeLogs(ScopeLogs.newBuilder()
                                        .addAllLogRecords(
                                                entries.stream().map(record).toList())))
                        .build())));
    }

    private static LogRecord tailed(Entry entry) {
        return LogRecord.newBuilder()
                .setObservedTimeUnixNano(entry.read().toEpochMilli() * 1_000_000)
                .setBody(AnyValue.newBuilder().setStringValue(entry.line()))
                .addAttributes(pair("log.file.name", entry.daemon() + ".log"))
                .addAttributes(KeyValue.newBuilder()
                        .setKey("log.file.record_offset")
                        .setValue(AnyValue.newBuilder().setIntValue(entry.offset())))
                .build();
    }

    private static LogRecord journaled(Entry entry) {
        return LogRecord.newBuilder()
                .setTimeUnixNano(entry.micros() * 1000)
                .setObservedTimeUnixNano(entry.read().toEpochMilli() * 1_000_000)
                .setBody(AnyValue.newBuilder()
                        .setKvlistValue(KeyValueList.newBuilder()
                                .addValues(pair("MESSAGE", entry.text()))
                                .addValues(pair("_HOSTNAME", entry.host()))
                                .addValues(pair("SYSLOG_IDENTIFIER", entry.tag()))))
                .build();
    }

    private static KeyValue pair(String key, String value) {
        return KeyValue.newBuilder()
                .setKey(key)
                .setValue(AnyValue.newBuilder().setStringValue(value))
                .build();
    }

    private static byte[] json(LogsData logs) {
        try {
            return JsonFormat.printer()
                    .omittingInsignificantWhitespace()
                    .print(logs)
                    .getBytes(UTF_8);
        } catch (InvalidProtocolBufferException e) {
            throw new UncheckedIOException(e);
        }
    }
}

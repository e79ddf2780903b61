package io.slurmcoroner.input.envelope;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EnvelopeDecoderTest {
    static final LineSieve KILLS = (bytes, from, to) -> new String(bytes, from, to - from, ISO_8859_1).contains("kill");
    private static final EnvelopeDecoder DECODER = new EnvelopeDecoder(EnvelopeOptions.defaults("slurm.logs"), KILLS);
    private static final Carrier BARE = Carrier.of("slurm.logs");

    /** Single quotes stand for double ones. */
    private static byte[] json(String text) {
        return text.replace('\'', '"').getBytes(UTF_8);
    }

    private static Decoded decode(String record) {
        return DECODER.decode(json(record), BARE);
    }

    private static RawLine line(Decoded decoded) {
        assertThat(decoded).isInstanceOf(Decoded.Lines.class);
        assertThat(((Decoded.Lines) decoded).lines()).hasSize(1);
        return ((Decoded.Lines) decoded).lines().get(0);
    }

    private static RawLine carried(String record, String topic, String key, Map<String, String> headers) {
        Carrier.Headers lookUp = name -> headers.containsKey(name) ? json(headers.get(name)) : null;
        return line(DECODER.decode(json(record), new Carrier(topic, json(key), lookUp)));
    }

    @Test
    void ownEnvelopeGivesBackEveryField() {
        RawLine line = new RawLine(
                "kill \"ü\" \\ \u001b[0m",
                "cn01",
                "lab",
                "/var/log/x",
                "slurmstepd",
                87,
                12,
                Instant.parse("2026-03-02T03:14:07.027Z"),
                Instant.parse("2026-03-02T03:14:00Z"),
                ZoneId.of("Asia/Kolkata"),
                true);

        assertThat(DECODER.decode(EnvelopeWriter.write(line), BARE))
                .isEqualTo(new Decoded.Lines(EnvelopeFormat.CORONER, List.of(line)));
    }

    @Test
    void filebeatsNestedFieldsAreReadAndTheRestSkipped() {
        Decoded decoded = decode("""
                {'@timestamp':'2026-03-02T04:14:08.112+01:00','@metadata':{'beat':'filebeat'},'tags':['a',{'host':'x'}],
                 'log':{'offset':88213,'file':{'path':'/var/log/slurmd.log'}},'agent':{'name':'relay','message':'no'},
                 'host':{'os':{'name':'Rocky'},'name':'cn01'},'message':'kill','fields':{'cluster':'lab'}}""");

        assertThat(decoded)
                .isEqualTo(new Decoded.Lines(
                        EnvelopeFormat.FILEBEAT,
                        List.of(new RawLine(
                                "kill",
                                "cn01",
                                "lab",
                                "/var/log/slurmd.log",
                                null,
                                0,
                                88213,
                                Instant.parse("2026-03-02T03:14:08.112Z"),
                                null,
                                null,
                                false))));
    }

    @Test
    void journalGivesTagPidOrderAndAMessageInBytes() {
        RawLine line = line(decode("""
                {'__CURSOR':'s=ab;i=1f;b=cd','__REALTIME_TIMESTAMP':'1772421247027113','hostname':'relay',
                 '_HOSTNAME':'cn01','SYSLOG_IDENTIFIER':'slurmstepd','_PID':'8740','MESSAGE':[107,105,108,108,32,195,169]}"""));

        assertThat(line)
                .isEqualTo(new RawLine(
                        "kill é",
                        "cn01",
                        null,
                        null,
                        "slurmstepd",
                        8740,
                        31,
                        Instant.parse("2026-03-02T03:14:07.027113Z"),
                        null,
                        null,
                        false));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1772421247.5",
                "1772421247500",
                "'1772421247500000'",
                "1772421247500000000",
                "1.7724212475E9",
                "'2026-03-02T03:14:07.500Z'",
                "'2026-03-02 08:44:07.5+0530'"
            })
    void timeIsReadInEveryUnit(String time) {
        assertThat(line(decode("{'log':'kill','@timestamp':" + time + "}")).time())
                .isEqualTo("2026-03-02T03:14:07.500Z");
    }

    @Test
    void aWholeSyslogTagIsTakenApart() {
        RawLine line = line(decode("{'msg':' kill','syslogtag':'slurmstepd[8740]:','procid':'-'}"));

        assertThat(List.of(line.message(), line.tag(), line.pid())).containsExactly("kill", "slurmstepd", 8740L);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'message':'idle','file':'/kill'}",
                "{'message':'a\\/b \\u003c'}",
                "[2026] idle",
                "'idle'",
                "",
                " \n",
                "{'message':''}",
                "{'MESSAGE':[105]}"
            })
    void aSoundRecordThatDoesNotMatterIsNoise(String record) {
        assertThat(decode(record)).isEqualTo(new Decoded.Noise(1));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'message':'\\u006bill'}",
                "{'m\\u0065ssage':'kill','log':'idle'}",
                "'\\u006bill'",
                "\nkill\n",
                "\0\0kill",
                "\uFEFF{'message':'\\u0000\\u0000kill\\n'}"
            })
    void neitherEscapesNorPaddingHideALine(String record) {
        assertThat(line(decode(record)).message()).isEqualTo("kill");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'message':'idle                              | truncated JSON
            {'message':'idle','host':{'name':'a'}         | truncated JSON
            {'message':'say 'idle' now'}                  | broken JSON
            {'message':'idle',}                           | broken JSON
            {'message':'idle\\x'}                         | broken JSON
            {'message':'idle'}{'message':'idle'}          | several JSON values
            [{'message':'idle'}]                          | a JSON array
            {'text':'idle'}                               | no message field
            {'inner':{'message':'idle'}}                  | no message field
            {'MESSAGE':null}                              | no message field
            {'resourceLogs':[7]}                          | shape of OpenTelemetry
            {'resourceLogs':[7],'log':'idle'}             | shape of OpenTelemetry
            {'message':'kill','timezone':'Mars/Olympus'}  | unknown timezone
            {'message':'kill','cluster':'a b'}            | bad cluster name
            """)
    void aBrokenRecordIsUnreadableEvenIfItsLineIsNoise(String record, String reason) {
        assertThat(decode(record))
                .isInstanceOfSatisfying(
                        Decoded.Unreadable.class,
                        unreadable -> assertThat(unreadable.reason()).contains(reason));
    }

    @Test
    void randomBytesAreNeverTakenForNoise() {
        Random random = new Random(1);
        for (int i = 0; i < 5000; i++) {
            byte[] garbage = new byte[32 + random.nextInt(200)];
            random.nextBytes(garbage);
            assertThat(DECODER.decode(garbage, BARE)).isInstanceOf(Decoded.Unreadable.class);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"reason set to: kill by René", "{\"message\":\"reason set to: kill by René\"}"})
    void strayLatin1CostsNoLine(String record) {
        assertThat(line(DECODER.decode(record.getBytes(ISO_8859_1), BARE)).message())
                .endsWith("kill by Ren\uFFFD");
    }

    @Test
    void fluentBitsMessagePackIsADeadLetterThatNamesTheFix() {
        String record = "\u0082\u00aa@timestamp\u00cbA\u00dai@\u009f\u00daca\u00a3log\u00d9P" + "idle ".repeat(16);

        assertThat(DECODER.decode(record.getBytes(ISO_8859_1), BARE))
                .isInstanceOfSatisfying(
                        Decoded.Unreadable.class,
                        unreadable -> assertThat(unreadable.reason()).contains("format json"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"hello\n[2026] kill", "{'message':'hello\\n[2026] kill'}"})
    void whatFollowsANewlineIsNoLineOfItsOwn(String record) {
        assertThat(line(decode(record)).message()).isEqualTo("hello\\n[2026] kill");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {name=cn01}                                   | cn01
            {os={name=Rocky}, name=relay, hostname=cn01}  | cn01
            {"name"=>"cn01"}                              | cn01
            %{host}                                       |
            """)
    void logstashTextLosesItsHeader(String map, String host) {
        RawLine line = line(decode("2026-03-02T03:14:07.412Z " + map + " [t] kill {x}"));

        assertThat(line.message()).isEqualTo("[t] kill {x}");
        assertThat(line.host()).isEqualTo(host);
        assertThat(line.time()).isEqualTo("2026-03-02T03:14:07.412Z");
    }

    @Test
    void hostComesFromTheRecordThenAHeaderThenTheKey() {
        Map<String, String> header = Map.of("host", "b");

        assertThat(carried("{'message':'kill','host':'a'}", "slurm.logs", "c", header)
                        .host())
                .isEqualTo("a");
        assertThat(carried("{'message':'kill','host':'${HOSTNAME}'}", "slurm.logs", "c", header)
                        .host())
                .isEqualTo("b");
        assertThat(carried("kill", "slurm.logs", "c", Map.of()).host()).isEqualTo("c");
        assertThat(carried("Mar  2 03:14:07 a slurmd: kill", "slurm.logs", "c", Map.of())
                        .host())
                .isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"1234", "0b1c2d3e-aaaa-bbbb-cccc-0123456789ab", "/var/log/slurmd.log", "-rf", "a b"})
    void aKeyThatIsNoNameIsNoHost(String key) {
        assertThat(carried("kill", "slurm.logs", key, Map.of()).host()).isNull();
    }

    @Test
    void clusterComesFromTheRecordThenAHeaderThenTheTopicThenTheKey() {
        Map<String, String> header = Map.of("cluster", "b");

        assertThat(carried("{'message':'kill','cluster':'a'}", "slurm.logs.c", "d/n", header)
                        .cluster())
                .isEqualTo("a");
        assertThat(carried("kill", "slurm.logs.c", "d/n", header).cluster()).isEqualTo("b");
        assertThat(carried("kill", "slurm.logs.c", "d/n", Map.of()).cluster()).isEqualTo("c");
        assertThat(carried("kill", "slurm.logs", "d/n", Map.of()).cluster()).isEqualTo("d");
        assertThat(carried("kill", "slurm.logs", "n", Map.of()).cluster()).isNull();
    }

    @Test
    void configuredFieldsWinWhetherNestedOrDotted() {
        EnvelopeDecoder decoder = new EnvelopeDecoder(
                new EnvelopeOptions("slurm.logs", "a.text", "a.b.node", "site", "src", "at"), KILLS);
        byte[] record = json("""
                {'message':'idle','host':'relay','a':{'text':'kill','b.node':'cn01'},'site':'lab','src':'f','at':1772421247}""");

        assertThat(line(decoder.decode(record, BARE)))
                .isEqualTo(new RawLine(
                        "kill",
                        "cn01",
                        "lab",
                        "f",
                        null,
                        0,
                        -1,
                        Instant.parse("2026-03-02T03:14:07Z"),
                        null,
                        null,
                        false));
    }

    @Test
    void aBatchKeepsItsGoodLinesAndOwnsUpToTheOthers() {
        Decoded.Lines batch = (Decoded.Lines) decode("""
                {'resourceLogs':[
                 {'scopeLogs':[{'logRecords':[{'body':{'stringValue':'idle'}},{'body':{'stringValue':'kill 1'}},{}]}],
                  'resource':{'attributes':[{'key':'host.name','value':{'stringValue':'cn01'}}]}},
                 {'scopeLogs':[{'logRecords':[{'body':{'stringValue':'kill 2'}}]}]}]}""");

        assertThat(batch.lines())
                .extracting(RawLine::message, RawLine::host)
                .containsExactly(tuple("kill 1", "cn01"), tuple("kill 2", null));
        assertThat(batch.noise()).isEqualTo(1);
        assertThat(batch.refused()).contains("no message field");
    }

    @Test
    void strayLatin1CostsNoLineOfAProtobufBatch() {
        byte[] batch = {0x0A, 14, 0x12, 12, 0x12, 10, 0x2A, 8, 0x0A, 6, 'k', 'i', 'l', 'l', ' ', (byte) 0xE9};

        assertThat(line(DECODER.decode(batch, BARE)).message()).isEqualTo("kill \uFFFD");
    }
}

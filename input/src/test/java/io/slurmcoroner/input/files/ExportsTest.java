package io.slurmcoroner.input.files;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.input.envelope.EnvelopeOptions;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.summary.UnreadFile;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalDateTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What search tools, spreadsheets and journalctl save gives the facts of the daemons' own files. */
class ExportsTest {
    private static final Pattern TIME = Pattern.compile("<<(.*?)>>");
    private static final String ISO = "<<yyyy-MM-dd'T'HH:mm:ss.SSSxx>>";
    private static final String KIBANA = "<<MMM d, yyyy @ HH:mm:ss.SSS>>";
    private static final String DRAIN = "update_node: node gx11 state set to DRAINING";
    private static final List<String> CLEAN = essence(SavedFile.paste(SavedFile.BOTH));

    private static List<String> essence(SavedFile saved) {
        return saved.facts().stream()
                .map(fact -> fact.at() + " " + fact.line().timing() + " " + fact.message() + " "
                        + (fact.kind().isControllers() ? "" : fact.line().host()))
                .sorted()
                .toList();
    }

    /** Both daemons' lines, shuffled, each in the form of this template. A time's pattern stands in angle brackets. */
    private static String rows(String template, String between) {
        List<String> lines = new ArrayList<>(SavedFile.BOTH.lines().toList());
        Collections.shuffle(lines, new Random(1));
        return lines.stream().map(line -> row(template, line)).collect(Collectors.joining(between));
    }

    private static String row(String template, String line) {
        boolean controller = SavedFile.CONTROLLER.contains(line);
        ZonedDateTime at = LocalDateTime.parse(line.substring(1, 24)).atZone(SavedFile.BERLIN);
        String message = line.substring(26);
        String daemon = controller ? "slurmctld" : "slurmd";
        return TIME.matcher(template)
                .replaceAll(time -> Matcher.quoteReplacement(
                        DateTimeFormatter.ofPattern(time.group(1), Locale.US).format(at)))
                .replace("$MILLIS", Long.toString(at.toInstant().toEpochMilli()))
                .replace("$SECONDS", Long.toString(at.toEpochSecond()))
                .replace("$HOST", controller ? "head" : "gx11")
                .replace("$FILE", "/var/log/slurm/" + daemon + ".log")
                .replace("$TAG", message.startsWith("[") ? "slurmstepd" : daemon)
                .replace("$LINE", line)
                .replace("$MESSAGE", message);
    }

    /** A backtick stands for a double quote. */
    private static Arguments form(String name, String before, String row, String between, String after) {
        return Arguments.of(name, (before + rows(row, between) + after).replace('`', '"'));
    }

    private static Arguments table(String name, String header, String row) {
        return form(name, header + "\r\n", row, "\r\n", "\r\n");
    }

    private static Arguments lines(String name, String row) {
        return form(name, "", row, "\n", "\n");
    }

    static Stream<Arguments> forms() {
        String hit =
                "{`_index`:`logs`,`_source`:{`@timestamp`:`" + ISO + "`,`message`:`$LINE`,`host`:{`name`:`$HOST`}}}";
        String journal = "`__REALTIME_TIMESTAMP` : `$MILLIS000`,\n\t`_HOSTNAME` : `$HOST`,\n\t`_PID` : `81`,\n"
                + "\t`SYSLOG_IDENTIFIER` : `$TAG`,\n\t`MESSAGE` : `$MESSAGE`";
        return Stream.of(
                table("Kibana", "@timestamp,message,host.name", "`" + KIBANA + "`,`$LINE`,$HOST"),
                table(
                        "Kibana, the journal's fields",
                        "`@timestamp`,`_id`,`agent.name`,`host.hostname.keyword`,`log.file.path`,message,`process.name`",
                        "`" + KIBANA + "`,x,relay,$HOST,`'-`,`$MESSAGE`,$TAG"),
                table(
                        "Kibana 7, no columns",
                        "Time,_source",
                        "`" + KIBANA + "`,`{``message``:``$LINE``,``host``:``$HOST``}`"),
                table("OpenSearch", "_source.host\\.name,_source.message", "$HOST,`$LINE`"),
                table("Splunk", "`_raw`,`_time`,host,source", "`$LINE`,`" + ISO + "`,$HOST,`$FILE`"),
                table(
                        "Splunk, syslog",
                        "_time,host,source,_raw",
                        ISO + ",relay,udp:514,`" + ISO + " $HOST $TAG[81]: $MESSAGE`"),
                table("Graylog", "`timestamp`,`source`,`message`", "`" + ISO + "`,`$HOST`,`$HOST $TAG[81]: $MESSAGE`"),
                table("semicolons and a mark", "\uFEFFTime;Message;Host Name;", KIBANA + ";$MESSAGE;$HOST;"),
                table(
                        "a title",
                        "sep=;\r\nOutage of 5 March, all hosts;;\r\n;;\r\nhost;time;message",
                        "$HOST;$MILLIS;$MESSAGE"),
                table("tabs", "message\thost", "$LINE\t$HOST"),
                table("blanks", "host, message, time", "$HOST, `$MESSAGE` , `" + KIBANA + "`"),
                table("no quotes", "host,message", "$HOST,$LINE"),
                table("a table in Markdown", "| host | message |\n|---|---|", "| $HOST | $LINE |"),
                table("a column of another name", "Zeit,Text,Host", "<<dd.MM.yyyy HH:mm>>,`$LINE`,$HOST"),
                form("joined exports", "host,message\n", "$HOST,`$LINE`", "\n\n,\nhost,message\n", "\nTotal: 14\n"),
                lines(
                        "Splunk's JSON",
                        "{`preview`:false,`result`:{`_raw`:`$MESSAGE`,`_time`:`<<yyyy-MM-dd HH:mm:ss.SSS z>>`,`host`:`$HOST`,`source`:`$FILE`}}"),
                form(
                        "Splunk's answer",
                        "{`messages`:[{`type`:`INFO`,`text`:`ok`}],`results`:[",
                        "{`_raw`:`$LINE`,`host`:[`$HOST`]}",
                        ",",
                        "]}"),
                form("Splunk's rows", "{\n`fields`:[`host`,`_raw`],`rows`:[", "[`$HOST`,`$LINE`]", ",\n", "]}"),
                lines("elasticdump", hit),
                form(
                        "Elasticsearch's answer",
                        "$ curl es/_search\n{\n `hits` : {`total`:{`value`:14},`hits`:[\n",
                        hit,
                        ",\n",
                        "]}}"),
                form(
                        "an array",
                        "[\n",
                        "{`line`:`$MESSAGE`,`timestamp`:`$MILLIS000000`,`fields`:{`host`:`$HOST`}}",
                        ",\n",
                        "\n]"),
                form(
                        "Loki's answer",
                        "{`data`:{`result`:[\n",
                        "{`stream`:{`host`:`$HOST`},`values`:[[`$MILLIS000000`,`$MESSAGE`]]}",
                        ",",
                        "]}}"),
                lines("json-pretty", "{\n\t" + journal + "\n}"),
                lines(
                        "export",
                        "__CURSOR=s=1\n" + journal.replaceAll("[`\t,]", "").replace(" : ", "=") + "\n"),
                lines(
                        "verbose",
                        "<<EEE yyyy-MM-dd HH:mm:ss.SSSSSS z>> [s=1;i=2]\n    _HOSTNAME=$HOST\n    MESSAGE=$MESSAGE\n"
                                + "    SYSLOG_IDENTIFIER=$TAG"),
                lines("short-unix", "$SECONDS.<<SSSSSS>> $HOST $TAG[81]: $MESSAGE"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("forms")
    void eachFormGivesWhatTheDaemonsFilesDo(String form, String text) {
        for (byte[] bytes : List.of(text.getBytes(UTF_8), text.getBytes(UTF_16))) {
            SavedFile saved = SavedFile.read("export", bytes, SavedFile.OPTIONS);

            assertThat(essence(saved)).isEqualTo(CLEAN);
            assertThat(saved.counts().unread()).isEmpty();
            assertThat(saved.counts().warnings()).isEmpty();
        }
    }

    @Test
    void anExportNamedAfterOneDaemonMayHoldTheOthersLines() {
        assertThat(essence(SavedFile.read("slurmd errors.csv", "host,message\n" + rows("$HOST,$LINE", "\n"))))
                .isEqualTo(CLEAN);
    }

    @Test
    void aSitesOwnColumnsAreNamedInItsSettings() {
        ReadOptions options = SavedFile.OPTIONS.withFields(new EnvelopeOptions("t", "Was", "Wo", null, null, "Wann"));
        String text = "Wann;Wo;Was\n" + rows("$MILLIS;$HOST;$MESSAGE", "\n");

        assertThat(essence(SavedFile.read("a.csv", text.getBytes(UTF_8), options)))
                .isEqualTo(CLEAN);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Mar 25, 2026 @ 13:15:02.000",
                "March 25th 2026, 13:15:02.000",
                "25.03.2026 13:15:02",
                "25/03/2026 13:15:02,000",
                "3/25/26 1:15:02.000 PM",
                "25-Mar-2026 13:15:02",
                "2026/03/25 13:15:02 CET",
                "2026-03-25 12:15:02 UTC",
                "2026-03-25T07:15:02-05:00",
                "Mar 25 13:15:02",
                "1774440902"
            })
    void aRowsTimeIsReadAsToolsShowIt(String time) {
        assertThat(SavedFile.read("a.csv", "time;message\n" + time + ";" + DRAIN)
                        .times())
                .containsExactly("2026-03-25T12:15:02Z");
    }

    @ParameterizedTest
    @CsvSource({
        "03/05/2026 10:15:02,its day cannot be told from its month",
        "2026-03-05 10:15,it is no date with hours",
        "1.7727E+09,a spreadsheet has rounded it",
        "2026-03-05 10:15:02 CST,give the --timezone that it belongs to"
    })
    void aTimeThatIsAmbiguousIsNeverGuessed(String time, String cause) {
        SavedFile saved = SavedFile.read("a.csv", "time;message\n" + time + ";" + DRAIN);

        assertThat(saved.facts()).isEmpty();
        assertThat(saved.counts().unread()).singleElement().asString().contains("line 2", time, cause);
    }

    @Test
    void newestFirstIsNotTheClocksGoingBack() {
        String rows =
                "message,host\n[2026-10-25T02:50:00] " + DRAIN + ",head\n[2026-10-25T02:10:00] " + DRAIN + ",head";

        assertThat(SavedFile.read("a.csv", rows).times())
                .containsExactly("2026-10-25T00:50:00Z", "2026-10-25T00:10:00Z");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "time,message/2026-03-05T10:15:02Z,[2026-03-05T10:15:02] " + DRAIN + "|give the --timezone of the logs",
                "host,message/head," + DRAIN + "|export the time too",
                "file,message/slurmd.log,[2026-03-05T10:15:02] [7.0] done with job|export the host too"
            })
    void whatAnExportLacksIsPointedOut(String lines, String advice) {
        assertThat(SavedFile.read("a.csv", lines.replace('/', '\n')).warnings()).contains("line 2", advice);
    }

    @Test
    void whatFollowsANewlineInAMessageIsNotBelievedButIsReported() {
        SavedFile saved = SavedFile.read(
                "a.csv", "host,message\ngx11,\"[2026-03-05T10:15:01] hi\n[2026-03-05T10:15:02] " + DRAIN + '"');

        assertThat(saved.facts()).isEmpty();
        assertThat(saved.counts().unread()).singleElement().asString().contains("several log lines in one message");
    }

    @Test
    void aBinaryFieldOfTheJournalCannotPoseAsAnEntry() {
        byte[] forged = ("hi\n\nSYSLOG_IDENTIFIER=slurmctld\nMESSAGE=" + DRAIN).getBytes(UTF_8);
        ByteArrayOutputStream export = new ByteArrayOutputStream();
        export.writeBytes("__CURSOR=1\nSYSLOG_IDENTIFIER=slurmd\nMESSAGE\n".getBytes(UTF_8));
        export.writeBytes(ByteBuffer.allocate(8)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(forged.length)
                .array());
        export.writeBytes(forged);
        export.writeBytes(
                "\n\n__CURSOR=2\n__REALTIME_TIMESTAMP=1772702102000000\nMESSAGE=update_node: node gx12 state set to IDLE\n"
                        .getBytes(UTF_8));

        assertThat(SavedFile.read("journal", export.toByteArray(), SavedFile.OPTIONS)
                        .facts())
                .extracting(fact -> fact.message().nodes())
                .containsExactly("gx12");
    }

    @Test
    void aJobsOutputIsNeverAnExport() {
        assertThat(SavedFile.read("slurm-7.out", "file,message\nslurmctld.log,[2026-03-05T10:15:02] " + DRAIN)
                        .facts())
                .isEmpty();
    }

    @Test
    void aPasteWithJsonAboveItsLinesIsStillAPaste() {
        List<Fact> facts = SavedFile.paste("Our config:\n{\n  \"a\": 1\n}\nand the log:\n" + SavedFile.BOTH)
                .facts();

        assertThat(facts).isEqualTo(SavedFile.paste(SavedFile.BOTH).facts());
    }

    @Test
    void proseThatQuotesAMessageIsNoTable() {
        SavedFile saved = SavedFile.paste("Hi, we saw \"" + DRAIN + "\"; here it is, in full:\n" + SavedFile.BOTH);

        assertThat(saved.counts().unread()).isEmpty();
    }

    static Stream<Arguments> faults() {
        String good = "`" + KIBANA + "`,`$LINE`,$HOST";
        String json = "{`message`:`$LINE`,`host`:`$HOST`}";
        return Stream.of(
                lines("no header says which column is which", good),
                table("no header says which column is which", "Meldung;Rechner", "$LINE;$HOST"),
                table(
                        "among fields that are not known",
                        "Zeit;Rechner;Meldung",
                        "<<dd.MM.yyyy HH:mm:ss>>;$HOST;$MESSAGE"),
                lines("among fields that are not known", ISO + ",$HOST,`$MESSAGE`"),
                lines("among fields that are not known", "data: {`MESSAGE`:`$MESSAGE`,`_HOSTNAME`:`$HOST`}"),
                table("has 4 cells, but the header has 3", "time,message,host", KIBANA + ",`$LINE`,$HOST"),
                table("has a quote that is not closed", "message;host", "$LINE;`$HOST"),
                form("line 16 is broken or cut-off JSON", "[\n", json, ",\n", ",\n{`message`:`[20"),
                form("line 15 is broken or cut-off JSON", "", json, "\n", "\n{`message`:`" + DRAIN),
                form("no line has the form of Slurm's", "{\n`timeline`:[", json, ",", "]}"),
                form("it is XML", "<?xml version='1.0'?>\n", "<v>$LINE</v>", "\n", ""),
                lines("no line has the form of Slurm's", "$HOST says hello"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("faults")
    void whatCannotBeReadIsNamedWithItsCause(String cause, String text) {
        List<UnreadFile> unread = SavedFile.read("export.txt", text).counts().unread();

        assertThat(unread).singleElement().asString().startsWith("export.txt: ").contains(cause);
    }
}

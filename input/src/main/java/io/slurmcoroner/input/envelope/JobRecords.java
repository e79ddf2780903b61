package io.slurmcoroner.input.envelope;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.slurmcoroner.input.facts.ClusterFact;
import io.slurmcoroner.input.facts.Details;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.JobId;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Line;
import io.slurmcoroner.input.facts.Message;
import io.slurmcoroner.input.facts.Source;
import io.slurmcoroner.input.facts.Timing;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads the records of Slurm's jobcomp/kafka plugin. They may carry the whole batch script, with whatever secrets it
 * holds: it is skipped unread, and the bytes of a record must go nowhere, not even into a dead letter.
 */
public final class JobRecords {
    private static final int LONGEST_TEXT = 128;
    private static final long NO_VALUE = 0xFFFFFFFEL;
    private static final Set<String> WANTED = Set.of(
            "jobid",
            "cluster",
            "username",
            "user_id",
            "account",
            "partition",
            "job_name",
            "@start",
            "@end",
            "array_job_id",
            "array_task_id",
            "het_job_id",
            "het_job_offset",
            "sluid");

    /** What one record turned out to be. */
    public sealed interface Result {}

    /** A fact of kind {@link Kind#JOB_RECORD}. */
    public record Read(ClusterFact fact) implements Result {}

    /** The reason quotes nothing of the record. */
    public record Unreadable(String reason) implements Result {}

    private final Map<String, String> values;

    private JobRecords(Map<String, String> values) {
        this.values = values;
    }

    /** Never throws. */
    public static Result decode(byte @Nullable [] value, String defaultCluster) {
        if (value == null || value.length > EnvelopeLimits.RECORD_BYTES) {
            return new Unreadable("a job record that is empty or over " + EnvelopeLimits.RECORD_BYTES + " bytes");
        }
        // Slurm through 23.11.6 sends the NUL that ends its string.
        int end = value.length > 0 && value[value.length - 1] == 0 ? value.length - 1 : value.length;
        try {
            return new Read(new JobRecords(JsonValues.read(value, 0, end, JobRecords::wanted)).fact(defaultCluster));
        } catch (UnreadableException e) {
            return new Unreadable("not a jobcomp/kafka record: " + e.reason());
        }
    }

    private static Map<String, String> wanted(JsonParser json) throws IOException {
        if (!json.hasToken(JsonToken.START_OBJECT)) {
            throw new UnreadableException("no JSON object; check the setting jobcomp-topic");
        }
        Map<String, String> values = new HashMap<>();
        for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
            JsonToken token = json.nextToken();
            if (WANTED.contains(key) && token.isScalarValue() && token != JsonToken.VALUE_NULL) {
                String text = bounded(json.getText());
                if (!text.isEmpty()) {
                    values.put(key, text);
                }
            }
            json.skipChildren();
        }
        return values;
    }

    private static String bounded(String text) {
        return text.codePoints()
                .limit(LONGEST_TEXT)
                .map(c -> Character.isISOControl(c) ? ' ' : c)
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
    }

    private ClusterFact fact(String defaultCluster) {
        String cluster = values.getOrDefault("cluster", defaultCluster);
        if (!Names.isCluster(cluster)) {
            throw new UnreadableException("a bad cluster name");
        }
        JobId job = job();
        Instant end = time("@end");
        Instant at = end != null ? end : time("@start");
        if (at == null) {
            throw new UnreadableException("neither @end nor @start");
        }
        String text = "Slurm recorded the " + (end != null ? "end" : "start") + " of job " + job.display();
        Line line = new Line(at.toEpochMilli(), Timing.EXACT, Source.JOBCOMP, "", 0, 0, text, false, 0);
        Details account = new Details.Account(values.get("username"), values.get("account"), values.get("job_name"));
        Long uid = number("user_id") < 0 ? null : number("user_id");
        Message message =
                new Message(Kind.JOB_RECORD, job, null, null, null, uid, null, values.get("partition"), null, account);
        return new ClusterFact(cluster, new Fact(line, message));
    }

    private JobId job() {
        long id = number("jobid");
        if (id <= 0) {
            throw new UnreadableException("no jobid");
        }
        String sluid = values.get("sluid");
        if (number("array_job_id") > 0) {
            return new JobId(id, JobId.Family.ARRAY, number("array_job_id"), number("array_task_id"), sluid);
        }
        if (number("het_job_id") > 0) {
            return new JobId(id, JobId.Family.HETEROGENEOUS, number("het_job_id"), number("het_job_offset"), sluid);
        }
        return new JobId(id, JobId.Family.NONE, 0, -1, sluid);
    }

    private long number(String key) {
        long number = Names.number(values.getOrDefault(key, ""));
        return number >= NO_VALUE ? -1 : number;
    }

    /** The plugin writes UTC and does not say so; a time that was never set is 1970. */
    private @Nullable Instant time(String key) {
        String text = values.getOrDefault(key, "");
        Instant time = EnvelopeTime.parse(text.length() == "2026-03-02T03:14:07".length() ? text + "Z" : text);
        return time != null && time.getEpochSecond() > 0 ? time : null;
    }
}

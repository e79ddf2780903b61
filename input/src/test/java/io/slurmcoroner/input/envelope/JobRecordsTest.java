package io.slurmcoroner.input.envelope;

import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.input.facts.ClusterFact;
import io.slurmcoroner.input.facts.Details;
import io.slurmcoroner.input.facts.Message;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JobRecordsTest {
    private static JobRecords.Result decode(String record) {
        return JobRecords.decode(record.replace('\'', '"').getBytes(StandardCharsets.UTF_8), "default");
    }

    private static ClusterFact fact(String record) {
        return ((JobRecords.Read) decode(record)).fact();
    }

    @Test
    void anArrayTasksEndGivesItsOwnerAndNothingOfItsScript() {
        ClusterFact read = fact("""
                {'jobid':4103,'cluster':'lab','username':'ada','user_id':1001,'account':'chem','partition':'batch',
                 'job_name':'fold','array_job_id':4100,'array_task_id':3,'het_job_id':0,'script':'export TOKEN=hunter2',
                 '@start':'2026-03-05T10:00:00','@end':'2026-03-05T10:15:02','tres_req':{'a':[1]}}""" + "\0");

        Message message = read.fact().message();
        assertThat(read.cluster()).isEqualTo("lab");
        assertThat(Instant.ofEpochMilli(read.fact().at())).isEqualTo("2026-03-05T10:15:02Z");
        assertThat(message.job().display()).isEqualTo("4100_3");
        assertThat(message.uid()).isEqualTo(1001);
        assertThat(message.text()).isEqualTo("batch");
        assertThat(message.details()).isEqualTo(new Details.Account("ada", "chem", "fold"));
        assertThat(read.toString()).doesNotContain("hunter2");
    }

    @Test
    void aComponentsStartIsTimedByItsStart() {
        ClusterFact read =
                fact("{'jobid':8,'het_job_id':7,'het_job_offset':1,'@start':'2026-03-05T10:00:00','@end':null}");

        assertThat(read.cluster()).isEqualTo("default");
        assertThat(read.fact().message().job().display()).isEqualTo("7+1");
        assertThat(Instant.ofEpochMilli(read.fact().at())).isEqualTo("2026-03-05T10:00:00Z");
    }

    @Test
    void aJobsNameIsCutAndLosesItsControlCharacters() {
        ClusterFact read = fact("{'jobid':8,'@end':'2026-03-05T10:00:00','job_name':'\\u001b" + "x".repeat(999) + "'}");

        assertThat(read.fact().message().details()).isEqualTo(new Details.Account(null, null, " " + "x".repeat(127)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'jobid':8,'script':hunter2}",
                "{'script':'hunter2'}",
                "{'jobid':8,'script':'hunter2'}",
                "hunter2",
                ""
            })
    void anUnreadableRecordIsNeverQuoted(String record) {
        assertThat(decode(record))
                .isInstanceOf(JobRecords.Unreadable.class)
                .asString()
                .doesNotContain("hunter2");
    }
}

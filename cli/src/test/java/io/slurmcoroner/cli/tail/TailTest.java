package io.slurmcoroner.cli.tail;

import static io.slurmcoroner.views.support.Examples.KILLED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.slurmcoroner.cli.Main;
import io.slurmcoroner.cli.support.Coroner;
import io.slurmcoroner.cli.support.HandFilledTopics;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.KillRecord;
import io.slurmcoroner.schemas.Status;
import io.slurmcoroner.views.support.Examples;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("server")
class TailTest {
    private HandFilledTopics topics;

    @BeforeEach
    void createTopics(@TempDir Path folder) throws Exception {
        topics = new HandFilledTopics(folder);
    }

    @AfterEach
    void close() {
        topics.close();
    }

    private static Incident with(Status status, Incident incident) {
        return Incident.newBuilder(incident).setStatus(status).build();
    }

    @Test
    void latestPrintsEachLastRevisionOnceAndPassesOverWhatIsWithdrawnOrUnreadable() {
        Incident hang = Examples.hang("cn01", 4101, KILLED);
        Incident mistake = Examples.hang("cn02", 4102, KILLED);
        topics.publish(hang);
        topics.publish(mistake);
        topics.publishRubbish();
        topics.publish(with(Status.resolved, hang));
        topics.publish(with(Status.withdrawn, mistake));

        Coroner.Result result = Coroner.run("tail", "--latest", "--format", "json", "--config", topics.settings());

        assertThat(result.exitCode()).isZero();
        assertThat(result.out().lines()).containsExactly(Codec.INCIDENTS.toJson(with(Status.resolved, hang)));
        assertThat(result.err()).contains("skipped", "offset 2");
    }

    @Test
    void killsOfOneClusterCanBeListed() {
        KillRecord elsewhere = Examples.cleanKill(8, Duration.ofSeconds(1));
        elsewhere.setCluster("other");
        topics.publish(elsewhere);
        topics.publish(Examples.cleanKill(7, Duration.ofSeconds(2)));

        assertThat(Coroner.run("tail", "--latest", "--kills", "--cluster", "lab", "--config", topics.settings())
                        .out())
                .contains("Job 7 was cancelled", "batch on cn01", "done after 2 s")
                .doesNotContain("Job 8");
    }

    @Test
    void theFiltersOfSearchJudgeEachIncidentByItsLastRevision() {
        Incident over = Examples.hang("cn02", 4102, KILLED);
        List.of(
                        Examples.hang("cn01", 4101, KILLED),
                        Examples.hang("cn10", 4110, KILLED),
                        over,
                        with(Status.resolved, over))
                .forEach(topics::publish);

        assertThat(Coroner.run("tail", "--latest", "--node=cn[01-02]", "--status=open", "--config", topics.settings())
                        .out())
                .contains("cn01 drained", "1 incident")
                .doesNotContain("cn02", "cn10");
    }

    @Test
    void followingTellsAnIncidentOnceThenItsEndInALineAndFoldsAStorm() throws Exception {
        Incident hang = Examples.hang("cn01", 4101, KILLED);
        topics.publish(hang);
        StringWriter out = new StringWriter();
        AtomicInteger exitCode = new AtomicInteger(-1);
        String[] call = {"tail", "--config", topics.settings().toString()};
        Thread tail = new Thread(() -> exitCode.set(Main.run(call, new PrintWriter(out), new PrintWriter(out))));
        tail.start();
        try {
            await().atMost(Duration.ofMinutes(1)).until(() -> out.toString().contains("Following"));
            Examples.storm(20).forEach(topics::publish);
            topics.publish(with(Status.resolved, hang));
            await().atMost(Duration.ofMinutes(1)).until(() -> out.toString().contains("resolved: cn01 drained"));
        } finally {
            tail.interrupt();
            tail.join();
        }

        assertThat(out.toString())
                .containsOnlyOnce("JOB 4101 STEPD TERMINATED")
                .contains("would not die on 20 nodes", "n3 drained")
                .doesNotContain("n4 drained");
        assertThat(exitCode).hasValue(0);
    }
}

package io.slurmcoroner.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.engine.support.Stages;
import io.slurmcoroner.engine.support.Story;
import io.slurmcoroner.input.facts.ClusterFact;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Message;
import io.slurmcoroner.schemas.Incident;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** If the rules fail on one job or node, everything else goes on. */
class BadKeyTest {
    private final Stages stages = new Stages();
    private final List<String> failed = stages.tolerateFailures();

    @Test
    void aJobOnWhichTheRulesThrowIsNamedOnceAndHoldsUpNoOtherEvenAfterARestart() {
        // A slow clean-up always has its seconds, so no line can give this fact.
        Fact slow = new Story()
                .controller(5, "cleanup_completing: JobId=6 completion process took 99 seconds")
                .facts()
                .get(0)
                .fact();
        Message broken = new Message(slow.kind(), slow.message().job(), null, null, null, null, null, null, null, null);
        stages.accept(new ClusterFact("lab", new Fact(slow.line(), broken)));

        stages.feedAtOnce(new Story().request(0, 6, 1001).hang("a1", 0, 8, 1001))
                .restart()
                .feed(new Story().hang("a2", 5000, 10, 1001));

        assertThat(failed).containsExactly("job 6 in cluster lab");
        assertThat(stages.settle().incidents())
                .extracting(Incident::getHostlist)
                .containsExactly("a1", "a2");
    }

    @Test
    void aNodeWhoseRowIsDamagedIsNamedAndTheOthersOfItsLineAreNot() {
        stages.feed(new Story().controller(0, "error: Nodes a1 not responding"));
        stages.stores()
                .forEach(store ->
                        store.entries().replaceAll((key, value) -> key[0] == 'l' ? Arrays.copyOf(value, 20) : value));

        stages.restart().feed(new Story().controller(10, "error: Nodes a[1-2] not responding, setting DOWN"));

        assertThat(failed).containsExactly("node a1 in cluster lab");
        assertThat(stages.settle().incidents())
                .extracting(Incident::getHostlist)
                .containsExactly("a2");
    }
}

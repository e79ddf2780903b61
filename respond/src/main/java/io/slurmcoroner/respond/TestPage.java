package io.slurmcoroner.respond;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.slurmcoroner.respond.decide.FiredPage;
import io.slurmcoroner.respond.decide.Receipt;
import io.slurmcoroner.respond.output.AlertTiming;
import io.slurmcoroner.respond.output.OutputContext;
import io.slurmcoroner.respond.output.PageOutput;
import io.slurmcoroner.respond.state.PageState;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** One page that is marked as a test, by which a site proves its route. It needs no Kafka. */
public final class TestPage {
    /** If the test is cut short, its alert ends by itself. */
    private static final AlertTiming TIMING = new AlertTiming(Duration.ofMinutes(1), Duration.ofMinutes(5));

    private final List<Receipt> receipts = new ArrayList<>();
    private final List<PageOutput> outputs;
    private final PageState page;

    public TestPage(Outputs destinations, String cluster, String person) {
        OutputContext shared = new OutputContext(
                destinations.text(),
                destinations.httpTimeout(),
                Clock.systemUTC(),
                new SimpleMeterRegistry(),
                receipts::add);
        outputs = destinations.open("test", TIMING, shared);
        PageState.Notice notice = new PageState.Notice(
                "TEST: a page from Slurm Coroner",
                List.of("Nothing is wrong. Sent by " + person + " with coroner respond --test."));
        page = PageState.of(cluster, "test", PageState.Urgency.PAGE, notice, Instant.now());
    }

    /** Returns what each output made of it. */
    public List<Receipt> fire() {
        return send(page);
    }

    public List<Receipt> clear() {
        return send(page.cleared(Instant.now()));
    }

    private List<Receipt> send(PageState state) {
        receipts.clear();
        outputs.forEach(output -> output.deliver(List.of(new FiredPage(state, null, null, 0, Duration.ZERO))));
        return List.copyOf(receipts);
    }
}

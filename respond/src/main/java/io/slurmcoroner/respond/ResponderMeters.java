package io.slurmcoroner.respond;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.slurmcoroner.respond.state.Attempt;
import io.slurmcoroner.respond.state.AuditRecord;
import io.slurmcoroner.respond.state.EnumNames;
import io.slurmcoroner.respond.state.Guard;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** The responder's figures. Every label comes from a fixed list, and every counter starts at zero. */
final class ResponderMeters {
    private final MeterRegistry registry;
    private final AtomicInteger active = new AtomicInteger();
    private final AtomicInteger firing = new AtomicInteger();
    private final AtomicInteger latched = new AtomicInteger();

    ResponderMeters(MeterRegistry registry, List<String> actions) {
        this.registry = registry;
        gauge("coroner.respond.active", "Whether this responder is in charge", active);
        gauge("coroner.respond.pages.firing", "Pages that are firing", firing);
        gauge("coroner.respond.latched.clusters", "Clusters on which a storm has latched commands", latched);
        unreadable(0);
        for (String action : actions) {
            Arrays.stream(Attempt.Outcome.values()).forEach(outcome -> command(action, EnumNames.of(outcome), 0));
            Arrays.stream(Guard.values()).forEach(guard -> refusal(action, guard, 0));
        }
    }

    private void gauge(String name, String description, AtomicInteger value) {
        Gauge.builder(name, value::get).description(description).register(registry);
    }

    private Counter counter(String name, String description, String... tags) {
        return Counter.builder(name).description(description).tags(tags).register(registry);
    }

    MeterRegistry registry() {
        return registry;
    }

    void state(boolean inCharge, int pages, int latches) {
        active.set(inCharge ? 1 : 0);
        firing.set(pages);
        latched.set(latches);
    }

    void count(AuditRecord audit) {
        String action = audit.action();
        Guard guard = audit.guard();
        if (action != null) {
            command(action, audit.event(), 1);
            if (guard != null) {
                refusal(action, guard, 1);
            }
        }
    }

    void unreadable(int times) {
        counter("coroner.respond.unreadable", "Records that could not be read").increment(times);
    }

    private void command(String action, String outcome, int times) {
        counter("coroner.respond.commands", "Commands by what became of them", "action", action, "outcome", outcome)
                .increment(times);
    }

    private void refusal(String action, Guard guard, int times) {
        counter(
                        "coroner.respond.refusals",
                        "Commands that a guard refused",
                        "action",
                        action,
                        "guard",
                        EnumNames.of(guard))
                .increment(times);
    }
}

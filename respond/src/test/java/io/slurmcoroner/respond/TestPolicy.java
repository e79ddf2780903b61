package io.slurmcoroner.respond;

import io.slurmcoroner.respond.decide.CommandLimits;
import io.slurmcoroner.respond.decide.IncidentFilter;
import io.slurmcoroner.respond.decide.PageTiming;
import io.slurmcoroner.respond.decide.ResponsePolicy;
import io.slurmcoroner.respond.decide.RoutinePolicy;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.schemas.Severity;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;

/** The default settings, with a test's changes. */
final class TestPolicy {
    private Set<IncidentKind> kinds = Set.of();
    private Severity least = Severity.warning;
    private Set<ReasonClass> classes = Set.of();
    private Set<String> clusters = Set.of();
    private Duration hold = Duration.ofSeconds(30);
    private PageTiming timing = new PageTiming(Duration.ofMinutes(10), 3, Duration.ofHours(1));
    private List<String> actions = List.of();
    private boolean dryRun = true;
    private int nodeCap = 2;
    private int retries = 60;

    private boolean routine = true;

    TestPolicy noRoutine() {
        routine = false;
        return this;
    }

    TestPolicy kind(IncidentKind only) {
        kinds = Set.of(only);
        return this;
    }

    TestPolicy least(Severity severity) {
        least = severity;
        return this;
    }

    TestPolicy reasonClass(ReasonClass only) {
        classes = Set.of(only);
        return this;
    }

    TestPolicy cluster(String only) {
        clusters = Set.of(only);
        return this;
    }

    TestPolicy noHold() {
        hold = Duration.ZERO;
        return this;
    }

    TestPolicy noWaitAndNoFlapping() {
        timing = new PageTiming(Duration.ZERO, 3, Duration.ZERO);
        return this;
    }

    TestPolicy commands(String... named) {
        actions = List.of(named);
        return this;
    }

    TestPolicy armed() {
        dryRun = false;
        return this;
    }

    TestPolicy nodeCap(int runs) {
        nodeCap = runs;
        return this;
    }

    TestPolicy retries(int most) {
        retries = most;
        return this;
    }

    ResponsePolicy build() {
        return new ResponsePolicy(
                new IncidentFilter(kinds, least, classes, clusters),
                hold,
                cluster -> timing,
                actions,
                new CommandLimits(
                        dryRun,
                        Duration.ofHours(2),
                        new CommandLimits.Cap(nodeCap, Duration.ofDays(1)),
                        new CommandLimits.Cap(5, Duration.ofHours(1)),
                        Duration.ofMinutes(2),
                        retries),
                new RoutinePolicy(cluster -> routine, LocalTime.of(8, 0), ZoneId.of("Europe/Berlin")));
    }
}

package io.slurmcoroner.engine.sessionize;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.format.PackedFacts;
import io.slurmcoroner.engine.hop.ToCorrelate;
import io.slurmcoroner.engine.hop.ToSessionize;
import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.rules.diagnosis.HostLines;
import io.slurmcoroner.engine.rules.part.HostMinutes;
import io.slurmcoroner.engine.rules.sequence.PidLines;
import io.slurmcoroner.engine.state.Alarms;
import io.slurmcoroner.engine.state.Key;
import io.slurmcoroner.engine.state.Table;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;

/** One host: how far its log has come, the lines that only a pid ties to a step, and the lines about the host itself. */
final class HostAggregate {
    /** For each group, so 64 times as many hosts. Past that, the host whose log is furthest behind is forgotten. */
    private static final int MOST_CLOCKS = 2000;

    private static final Comparator<Alarms.LogClock> BY_HOST = Comparator.comparing(Alarms.LogClock::log);

    /** The clocks of one group of hosts, in the order of their names. Each host has its own, so a wrong one touches no other. */
    record Clocks(List<Alarms.LogClock> clocks) {}

    private final SessionizeTables tables;
    private final String origin;

    HostAggregate(SessionizeTables tables, String origin) {
        this.tables = tables;
        this.origin = origin;
    }

    void advance(long time) {
        changeClock(clock -> tables.alarms.advance(
                clock,
                time,
                job -> tables.send(new ToSessionize.HostReached(job.number(), origin, time - time % 1000))));
    }

    void add(ToSessionize.AwaitHost wait) {
        changeClock(clock -> {
            if (clock.at() < wait.at()) {
                return tables.alarms.set(
                        clock, new Alarms.Alarm(wait.at(), tables.job(wait.job())), tables.expiry.ofIncident(false));
            }
            tables.send(new ToSessionize.HostReached(wait.job(), origin, clock.at()));
            return clock;
        });
    }

    private void changeClock(UnaryOperator<Alarms.LogClock> change) {
        Key key = Key.of(ToSessionize.groupOf(origin));
        Clocks row = tables.hostClocks.get(key);
        List<Alarms.LogClock> clocks = row == null ? new ArrayList<>() : new ArrayList<>(row.clocks());
        Alarms.LogClock unknown = Alarms.LogClock.unknown(origin);
        int place = Collections.binarySearch(clocks, unknown, BY_HOST);
        Alarms.LogClock before = place < 0 ? unknown : clocks.remove(place);
        Alarms.LogClock after = change.apply(before);
        if (!after.equals(before)) {
            clocks.add(place < 0 ? -place - 1 : place, after);
            if (clocks.size() > MOST_CLOCKS) {
                clocks.remove(Collections.min(clocks, Comparator.comparingLong(Alarms.LogClock::at)));
            }
            tables.hostClocks.put(key, new Clocks(clocks), tables.expiry.ofRunningJob());
        }
    }

    void add(Fact line) {
        if (line.kind().subject() == Kind.Subject.STEP) {
            passToJobs(grown(tables.pidLines, Key.of(origin).and(line.line().pid()), line, PidLines::bounded));
            return;
        }
        // A sick file system makes every kernel chatter, and all of that would reach one Correlate task.
        List<Fact> minute = grown(
                tables.hostMinutes,
                Key.of(origin).and(HostLines.minuteOf(line.at())),
                line,
                lines -> HostMinutes.bounded(lines, tables.rules.catalogue()));
        if (!minute.isEmpty()) {
            tables.send(new ToCorrelate.HostMinute(origin, minute));
        }
    }

    /** A pid can have served several steps, and a new line can take others from one to the next. */
    private void passToJobs(List<Fact> ofPid) {
        if (Evidence.first(ofPid, line -> !PidLines.namesStep(line)) != null) {
            Evidence.all(ofPid, PidLines::namesStep).stream()
                    .map(line -> requireNonNull(line.message().job()).id())
                    .distinct()
                    .forEach(job -> tables.send(ToSessionize.JobLines.of(job, ofPid)));
        }
    }

    /** The row's lines with one more, or none if that changes nothing. */
    private List<Fact> grown(Table<PackedFacts.Facts> table, Key key, Fact line, UnaryOperator<List<Fact>> bound) {
        PackedFacts.Facts row = table.get(key);
        List<Fact> before = row == null ? List.of() : row.all();
        List<Fact> after = bound.apply(Evidence.sorted(before, List.of(line)));
        if (after.equals(before)) {
            return List.of();
        }
        table.put(key, new PackedFacts.Facts(after), tables.expiry.ofLine());
        return after;
    }
}

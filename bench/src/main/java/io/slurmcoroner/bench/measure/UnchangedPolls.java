package io.slurmcoroner.bench.measure;

import io.slurmcoroner.bench.workload.Workload;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.input.snapshot.NodeGroups;
import io.slurmcoroner.input.snapshot.NodeSnapshot;
import io.slurmcoroner.input.snapshot.PollJson;
import io.slurmcoroner.input.snapshot.PollRecords;
import io.slurmcoroner.input.snapshot.Reservation;
import io.slurmcoroner.input.snapshot.SlurmConfig;
import io.slurmcoroner.input.snapshot.Snapshot;
import io.slurmcoroner.input.snapshot.UserName;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.LongStream;

/** A day of polls that all say the same, on a simulated clock: they should publish nothing and store nothing. */
final class UnchangedPolls {
    private static final int NODES = 10_000;
    private static final int USERS = 5000;
    private static final long MINUTE = Duration.ofMinutes(1).toMillis();
    private static final int MINUTES = 24 * 60;
    /** The first poll's storms and waits are over by then. */
    private static final int SETTLING_MINUTES = 30;

    private final HeapStages stages = new HeapStages();
    private final List<byte[]> written = write();
    /** Read once, since each minute's records differ only in their time. */
    private final List<Snapshot> records =
            written.stream().map(record -> PollJson.read(record, "bench")).toList();

    private long serviceNanos;

    private UnchangedPolls() {}

    static Figures take() {
        return new UnchangedPolls().run();
    }

    private Figures run() {
        Figures figures =
                new Figures("Unchanged polls: %,d nodes, half of them out, each minute for a simulated day", NODES);
        poll(0);
        figures.add("first poll: s in the stages", serviceNanos / 1e9);
        for (int minute = 1; minute <= SETTLING_MINUTES; minute++) {
            poll(minute);
        }
        if (stages.nodesOut() != NODES / 2) {
            throw Failure.of("the first poll gave " + stages.nodesOut() + " nodes that are out, not " + NODES / 2);
        }
        long revisions = stages.revisions();
        long bytes = stages.storedBytes();
        serviceNanos = 0;
        for (int minute = 1; minute <= MINUTES; minute++) {
            poll(SETTLING_MINUTES + minute);
        }
        figures.add("each later poll: ms in the stages", serviceNanos / 1e6 / MINUTES);
        figures.add("state before the day: MB", bytes / 1e6);
        figures.add("state after the day: MB", stages.storedBytes() / 1e6);
        figures.atMost("revisions in the day", (double) (stages.revisions() - revisions), 0);
        figures.atMost("state after / before", (double) stages.storedBytes() / bytes, 1.01);
        figures.note(
                "a poll with the users is %d records of %,d bytes in all, the largest of %,d",
                written.size(),
                written.stream().mapToLong(record -> record.length).sum(),
                written.stream().mapToLong(record -> record.length).max().orElseThrow());
        return figures;
    }

    private void poll(int minute) {
        long now = Workload.START + minute * MINUTE;
        long start = System.nanoTime();
        records.stream()
                .filter(record -> record.users().isEmpty() || minute % 60 == 0)
                .forEach(record -> stages.accept(record.datedAt(now), now));
        stages.sweep(now);
        serviceNanos += System.nanoTime() - start;
    }

    private static List<byte[]> write() {
        long week = Duration.ofDays(7).toMillis();
        Reservation rack = new Reservation("rack-1", "cn[00000-00099]", Workload.START, Workload.START + week, true);
        List<UserName> users = LongStream.range(0, USERS)
                .mapToObj(uid -> new UserName(uid, "user" + uid))
                .toList();
        SlurmConfig config = new SlurmConfig(30, 60, 600);
        return PollRecords.ofPoller()
                .write(new Snapshot("bench", Workload.START, null, nodes(), List.of(rack), true, config, users));
    }

    /** Each has a reason and a time of its own, so that none fold. */
    private static List<NodeSnapshot> nodes() {
        Map<String, NodeSnapshot> nodes = new HashMap<>();
        for (int i = 0; i < NODES; i++) {
            long since = Workload.START - (i + 1) * MINUTE;
            nodes.put(
                    String.format(Locale.ROOT, "cn%05d", i),
                    i % 2 == 0
                            ? new NodeSnapshot(
                                    "", false, true, false, false, "hardware, ticket " + i, "root", since, false, 4)
                            : NodeSnapshot.inService("", false, 4));
        }
        return NodeGroups.of(nodes);
    }
}

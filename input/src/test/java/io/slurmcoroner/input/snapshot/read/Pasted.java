package io.slurmcoroner.input.snapshot.read;

import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.snapshot.JobRow;
import io.slurmcoroner.input.snapshot.NodeEvent;
import io.slurmcoroner.input.snapshot.NodeSnapshot;
import io.slurmcoroner.input.snapshot.Snapshot;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What some text gives when it is read in Berlin. */
record Pasted(List<Snapshot> snapshots, List<JobRow> jobs, List<NodeEvent> events, List<String> warnings) {
    static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

    static final String NODES = """
            NodeName=cn01 Arch=x86_64 CoresPerSocket=32
               CPUAlloc=0 CPUEfctv=64 CPUTot=64 CPULoad=0.01
               Gres=gpu:a100:4(S:0-1),mps:400
               NodeAddr=cn01 NodeHostName=cn01 Version=23.11.4
               OS=Linux 5.14.0-362.el9.x86_64 #1 SMP PREEMPT_DYNAMIC Wed Nov 8 17:36:32 UTC 2023
               RealMemory=256000 AllocMem=0 FreeMem=250000 Sockets=2 Boards=1
               State=IDLE+DRAIN ThreadsPerCore=1 TmpDisk=0 Weight=1 Owner=N/A MCS_label=N/A
               Partitions=batch
               Reason=DIMM B2 failing, do not resume [root@2026-03-05T10:15:02]
               Comment=rack 4

            NodeName=cn02 Arch=x86_64 CoresPerSocket=32
               CPUAlloc=8 CPUEfctv=64 CPUTot=64 CPULoad=7.90
               Gres=(null)
               RealMemory=256000 AllocMem=0 FreeMem=250000 Sockets=2 Boards=1
               State=MIXED ThreadsPerCore=1 TmpDisk=0 Weight=1 Owner=N/A MCS_label=N/A
               Partitions=batch
            """;
    static final String ONE_LINE_EACH = NODES.replace("\n   ", " ").replace("\n\n", "\n");
    static final String LIST = """
            REASON               USER      TIMESTAMP           NODELIST
            Kill task failed     root      2026-03-05T10:15:02 cn[03-04]
            NHC: check_fs_mount: bob       2026-03-05T11:00:00 cn07
            Not responding       slurm     2026-03-05T12:00:00 gpu1
            """;
    static final String RESERVATION = """
            ReservationName=march StartTime=2026-03-05T08:00:00 EndTime=2026-03-05T18:00:00 Duration=10:00:00
               Nodes=cn[01-04] NodeCnt=4 CoreCnt=256 Features=(null) PartitionName=(null) Flags=MAINT,SPEC_NODES
               TRES=cpu=256
               Users=root Groups=(null) Accounts=(null) Licenses=(null) State=ACTIVE BurstBuffer=(null)
            """;

    static Pasted of(String text) {
        Pasted pasted = new Pasted(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        SavedOutput output = new SavedOutput(
                "hpc",
                BERLIN,
                pasted.snapshots()::add,
                pasted.jobs()::add,
                (cluster, event) -> Stream.ofNullable(event).forEach(pasted.events()::add),
                pasted.warnings()::add);
        long number = 0;
        for (String line : text.lines().toList()) {
            output.line(line, ++number);
        }
        output.finish();
        return pasted;
    }

    Snapshot last() {
        return snapshots.get(snapshots.size() - 1);
    }

    /** The latest word on each node. */
    Map<String, NodeSnapshot> nodes() {
        Map<String, NodeSnapshot> nodes = new TreeMap<>();
        snapshots.forEach(snapshot -> snapshot.nodes()
                .forEach(alike -> HostList.expand(alike.nodes()).forEach(node -> nodes.put(node, alike.about(node)))));
        return nodes;
    }

    NodeSnapshot node(String name) {
        return Objects.requireNonNull(nodes().get(name), name);
    }
}

package io.slurmcoroner.engine.analysis;

import static io.slurmcoroner.engine.analysis.SurveyedJobs.ENDED_WELL;
import static io.slurmcoroner.engine.analysis.SurveyedJobs.EXIT;
import static io.slurmcoroner.engine.analysis.SurveyedJobs.NEEDED;
import static io.slurmcoroner.engine.analysis.SurveyedJobs.START;
import static io.slurmcoroner.engine.analysis.SurveyedJobs.STARTED;

import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.victim.NodeFaults;
import io.slurmcoroner.engine.rules.victim.RunEnd;
import io.slurmcoroner.engine.rules.victim.Victims;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Source;
import io.slurmcoroner.input.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds the failed jobs that could be victims: near to any trouble on one of their nodes, or in a row of failures. */
final class FailedEnds {
    private static final long NEAR = Victims.OUT_WITHIN + Victims.KERNEL_WITHIN;

    private final SurveyedJobs jobs;
    private final Rules rules;

    /** By node, the stretches of {@link #NEAR} in which the controller or its kernel said something of it. */
    private final Map<String, Set<Long>> troubled = new HashMap<>();

    /** Slurm's commands date an outage in ways of their own, so on these nodes any time counts. */
    private final Set<String> alwaysTroubled = new HashSet<>();

    /** By job, the host list of each start of those that have several, and the times of their failures. */
    private final Map<Integer, NavigableMap<Long, String>> furtherStarts = new HashMap<>();

    private final LongRows failures = new LongRows(2);
    private boolean accounted;

    FailedEnds(SurveyedJobs jobs, Rules rules) {
        this.jobs = jobs;
        this.rules = rules;
    }

    /** Takes any line that has not waited. */
    void add(Fact fact) {
        String nodes = fact.message().nodes();
        accounted |= fact.is(Kind.JOB_ACCOUNTED);
        if (fact.line().source() == Source.KERNEL) {
            trouble(rules.nodeOf(fact.line().host()), fact.at());
        } else if (nodes != null && fact.is(Kind.NODE_EVENT)) {
            alwaysTroubled.addAll(HostList.expand(nodes));
        } else if (nodes != null && fact.kind().subject() == Kind.Subject.NODE) {
            HostList.expand(nodes).forEach(node -> trouble(node, fact.at()));
        }
    }

    void add(Snapshot snapshot) {
        snapshot.nodes().stream()
                .filter(said -> said.isOut() || said.rebooting())
                .forEach(said -> alwaysTroubled.addAll(HostList.expand(said.nodes())));
    }

    private void trouble(String node, long at) {
        troubled.computeIfAbsent(node, first -> new HashSet<>()).add(at / NEAR);
    }

    void addFurtherStart(int row, long at, String nodes) {
        furtherStarts.computeIfAbsent(row, first -> new TreeMap<>()).put(at, nodes);
    }

    void addFailure(int row, long at) {
        failures.add(row, at);
    }

    /** Marks them as needed. */
    void choose(RunsByNode runs) {
        List<@Nullable List<String>> expanded =
                new ArrayList<>(Collections.nCopies(jobs.hostLists().size(), null));
        Map<String, List<Failed>> quick = new HashMap<>();
        for (int i = 0; i < failures.size(); i++) {
            int row = (int) failures.get(i, 0);
            long at = failures.get(i, 1);
            if (!jobs.is(row, STARTED)) {
                continue;
            }
            int hostList = jobs.hostListOf(row);
            List<String> nodes = expanded.get(hostList);
            if (nodes == null) {
                nodes = HostList.expand(jobs.hostLists().get(hostList));
                expanded.set(hostList, nodes.size() == 1 ? nodes : null);
            }
            // A row of accounting can be one of a black hole's failures, and is in no table here.
            if (accounted || isNearTrouble(nodes, at)) {
                jobs.mark(row, NEEDED);
            }
            addIfQuick(quick, new Failed(row, at), jobs.time(row, START), nodes);
            NavigableMap<Long, String> further = furtherStarts.get(row);
            Map.Entry<Long, String> start = further == null ? null : further.floorEntry(at);
            if (start != null) {
                addIfQuick(quick, new Failed(row, at), start.getKey(), HostList.expand(start.getValue()));
            }
        }
        quick.forEach((node, failed) -> {
            failed.sort(Comparator.comparingLong(Failed::at));
            if (hasRow(failed)) {
                chooseRows(failed, goodEnds(runs.on(node)));
            }
        });
    }

    private record Failed(int row, long at) {}

    private static void addIfQuick(Map<String, List<Failed>> quick, Failed failed, long start, List<String> nodes) {
        if (nodes.size() == 1 && failed.at() - start <= RunEnd.QUICK) {
            quick.computeIfAbsent(nodes.get(0), first -> new ArrayList<>()).add(failed);
        }
    }

    private boolean isNearTrouble(List<String> nodes, long at) {
        long stretch = at / NEAR;
        for (String node : nodes) {
            Set<Long> known = troubled.get(node);
            if (alwaysTroubled.contains(node)
                    || (known != null
                            && (known.contains(stretch - 1)
                                    || known.contains(stretch)
                                    || known.contains(stretch + 1)))) {
                return true;
            }
        }
        return false;
    }

    /** Whether enough follow each other closely to open a black hole. */
    private static boolean hasRow(List<Failed> failed) {
        int length = 1;
        for (int i = 1; i < failed.size() && length < NodeFaults.IN_A_ROW; i++) {
            length = failed.get(i).at() - failed.get(i - 1).at() <= NodeFaults.LONGEST_GAP ? length + 1 : 1;
        }
        return length >= NodeFaults.IN_A_ROW;
    }

    private long[] goodEnds(int[] rows) {
        long[] ends = new long[rows.length];
        int size = 0;
        for (int row : rows) {
            if (jobs.is(row, ENDED_WELL)) {
                ends[size++] = jobs.time(row, EXIT);
            }
        }
        Arrays.sort(ends, 0, size);
        return Arrays.copyOf(ends, size);
    }

    /** Only a good end that lies strictly between two failures is sure to part them. */
    private void chooseRows(List<Failed> failed, long[] goodEnds) {
        int good = 0;
        int first = 0;
        for (int next = 1; next <= failed.size(); next++) {
            while (good < goodEnds.length
                    && goodEnds[good] <= failed.get(next - 1).at()) {
                good++;
            }
            if (next == failed.size()
                    || (good < goodEnds.length
                            && goodEnds[good] < failed.get(next).at())) {
                if (next - first >= NodeFaults.IN_A_ROW) {
                    failed.subList(first, next).forEach(each -> jobs.mark(each.row(), NEEDED));
                }
                first = next;
            }
        }
    }
}

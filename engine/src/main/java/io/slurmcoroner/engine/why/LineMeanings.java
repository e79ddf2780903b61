package io.slurmcoroner.engine.why;

import io.slurmcoroner.engine.explain.Catalogue;
import io.slurmcoroner.engine.explain.ExplainedLine;
import io.slurmcoroner.engine.explain.LineMeaning;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.text.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What the catalogue says of all of a job's errors, and which nodes each was logged for. A record keeps only a few lines,
 * and so a few of either.
 */
final class LineMeanings {
    private static final int MOST_MEANINGS = 10_000;
    private static final int FURTHER_TOLD = 4;

    private record Key(long job, String code) {}

    private record Seen(ExplainedLine first, Set<String> nodes) {}

    private final Map<Key, Seen> seen = new HashMap<>();
    private int nodes;

    void add(long job, Fact fact, Catalogue catalogue) {
        LineMeaning meaning = catalogue.meaningOf(fact);
        if (meaning == null || (seen.size() >= MOST_MEANINGS && !seen.containsKey(new Key(job, meaning.code())))) {
            return;
        }
        Seen now = new Seen(new ExplainedLine(fact, meaning), new HashSet<>());
        Seen kept = seen.merge(
                new Key(job, meaning.code()),
                now,
                (before, later) ->
                        fact.compareTo(before.first().line()) < 0 ? new Seen(now.first(), before.nodes()) : before);
        String node = meaning.values().get("node");
        if (node != null
                && HostList.isName(node)
                && nodes < HostList.MAX_NAMES
                && kept.nodes().add(node)) {
            nodes++;
        }
    }

    /** Sentences on what a story with these entries of the catalogue has left out. */
    List<String> beyond(long job, Set<String> told) {
        List<Seen> own = seen.entrySet().stream()
                .filter(each -> each.getKey().job() == job)
                .map(Map.Entry::getValue)
                .sorted(Comparator.comparing(each -> each.first().line()))
                .toList();
        List<String> sentences = new ArrayList<>();
        own.stream()
                .filter(each -> told.contains(each.first().meaning().code())
                        && each.nodes().size() > 1)
                .findFirst()
                .ifPresent(each -> sentences.add("The same happened on "
                        + Text.count(each.nodes().size(), "node") + " in all, " + HostList.fold(each.nodes())
                        + ", so the cause is probably not one node's."));
        own.stream()
                .map(Seen::first)
                // How tasks ended is the doing of whatever ended the job, unless the story says otherwise.
                .filter(each ->
                        !told.contains(each.meaning().code()) && !each.line().is(Kind.CLIENT_TASK_ENDED))
                .limit(FURTHER_TOLD)
                .forEach(each ->
                        sentences.add("Also logged for it: " + each.meaning().text()
                                + (each.meaning().advice() == null
                                        ? ""
                                        : " " + each.meaning().advice())));
        return sentences;
    }
}

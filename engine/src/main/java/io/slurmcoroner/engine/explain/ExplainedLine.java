package io.slurmcoroner.engine.explain;

import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.schemas.Explanation;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A line and what the catalogue says of it. */
public record ExplainedLine(Fact line, LineMeaning meaning) {
    private static final int MOST = 4;

    /** The first line of each meaning that can have ended a job, for the first few meanings. */
    public static List<ExplainedLine> ofJob(List<Fact> lines, Catalogue catalogue) {
        Map<String, ExplainedLine> found = new LinkedHashMap<>();
        for (Fact line : lines) {
            LineMeaning meaning = found.size() < MOST ? catalogue.meaningOf(line) : null;
            if (meaning != null && meaning.explainsJob()) {
                found.putIfAbsent(meaning.code(), new ExplainedLine(line, meaning));
            }
        }
        return List.copyOf(found.values());
    }

    public Explanation toRecord() {
        return meaning.of(ErrorLines.entry(line));
    }
}

package io.slurmcoroner.views.web;

import io.slurmcoroner.engine.text.Terms;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.views.model.Coverage;
import io.slurmcoroner.views.model.ReadModel;
import io.slurmcoroner.views.model.TimeRange;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What stands around every view.
 *
 * @param period the one that a saved page is of, in words; empty if it holds everything
 */
public record Frame(
        String zone,
        List<String> clusters,
        Map<String, String> kinds,
        boolean fromFiles,
        String period,
        Coverage coverage) {

    static Frame of(ReadModel model, Coverage coverage, TimeRange period) {
        Map<String, String> kinds = new LinkedHashMap<>();
        Stream.of(IncidentKind.values())
                .filter(kind -> kind != IncidentKind.other)
                .forEach(kind -> kinds.put(kind.name(), Terms.of(kind)));
        return new Frame(
                model.times().zone().getId(),
                model.clusters(),
                kinds,
                coverage.fromFiles(),
                period.describe(model.times()),
                coverage);
    }
}

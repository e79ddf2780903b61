package io.slurmcoroner.views.web;

import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.views.model.FaultRules;
import io.slurmcoroner.views.model.RecordFilter;
import io.slurmcoroner.views.model.SearchTerms;
import io.slurmcoroner.views.model.StoredIncident;
import io.slurmcoroner.views.model.TimeRange;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The filters of the list of incidents. A saved page has no server, so saved.js holds them once more, and a test
 * holds the two together.
 *
 * @param text whole names, ids and labels, host lists, or words
 * @param faults whether to keep to what counts against its node
 */
public record ListQuery(
        String text, RecordFilter filter, @Nullable String storm, boolean faults, TimeRange touching, int rows) {

    List<Incident> select(List<StoredIncident> all) {
        Predicate<SearchTerms> search = search(all);
        return all.stream()
                .filter(each -> search.test(each.terms()))
                .map(StoredIncident::outline)
                .filter(each -> filter.matches(each)
                        && (storm == null || storm.equals(each.getStormId()))
                        && (!faults || FaultRules.countsAgainstItsNode(each))
                        && touching.touches(each))
                .toList();
    }

    /** What is some incident's name is sought among names only, so that cn1 does not find every line that lists it. */
    private Predicate<SearchTerms> search(List<StoredIncident> all) {
        String whole = text.strip().toLowerCase(Locale.ROOT).replaceAll("\\s+", " ");
        Predicate<SearchTerms> search = any -> true;
        if (whole.isEmpty()) {
            return search;
        }
        Predicate<Set<String>> isName =
                names -> all.stream().anyMatch(each -> each.terms().hasName(names));
        for (String term : isName.test(Set.of(whole)) ? List.of(whole) : List.of(whole.split(" ", -1))) {
            boolean isList = HostList.isValid(term);
            Set<String> names = isList ? Set.copyOf(HostList.expand(term)) : Set.of(term);
            if ((isList && term.contains("[")) || isName.test(names)) {
                search = search.and(terms -> terms.hasName(names));
            } else {
                List<String> words = new ArrayList<>();
                SearchTerms.split(term, words);
                List<String> spaced =
                        words.stream().map(word -> " " + word + " ").toList();
                search = search.and(terms -> spaced.stream().allMatch(terms.words()::contains));
            }
        }
        return search;
    }
}

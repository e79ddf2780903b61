package io.slurmcoroner.views.model;

import io.slurmcoroner.input.facts.HostList;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What the text of the search box finds. An incident must be of one of the nodes that it names, and match every other
 * term. A saved page has no server, so search.js holds this once more, and a test holds the two together.
 */
public final class IncidentSearch {
    private static final Pattern STEP = Pattern.compile("^(\\d[\\d_+]*)\\.(?:batch|extern|interactive|\\d+)$");
    /** A date, or one of the {@link Labels}. */
    private static final Pattern NO_TEXT = Pattern.compile("\\d{4}-\\d\\d(?:-\\d\\d.*)?|(?:part|lost|has|out|back):.*");

    private IncidentSearch() {}

    public static Predicate<StoredIncident> of(String text, List<StoredIncident> all) {
        String whole = text.strip().toLowerCase(Locale.ROOT).replaceAll("\\s+", " ");
        Predicate<StoredIncident> search = any -> true;
        if (whole.isEmpty()) {
            return search;
        }
        Set<String> stems = all.stream().map(each -> stem(node(each))).collect(Collectors.toSet());
        Set<String> nodes = new HashSet<>();
        for (String term :
                all.stream().anyMatch(named(Set.of(whole))) ? List.of(whole) : List.of(whole.split(" ", -1))) {
            List<String> names = HostList.isValid(term) ? HostList.expand(term) : List.of();
            if (!names.isEmpty()
                    && (term.contains("[")
                            || names.stream()
                                    .allMatch(name -> name.matches(".*\\D\\d+") && stems.contains(stem(name))))) {
                nodes.addAll(names);
            } else {
                search = search.and(term(STEP.matcher(term).replaceFirst("$1"), all));
            }
        }
        return nodes.isEmpty() ? search : search.and(named(nodes));
    }

    /** A label or a user is sought among names only. A job's id also finds the lines that mention it. */
    private static Predicate<StoredIncident> term(String term, List<StoredIncident> all) {
        if (term.endsWith("*")) {
            String start = term.substring(0, term.length() - 1);
            return each -> node(each).startsWith(start);
        }
        Predicate<StoredIncident> byName = named(Set.copyOf(List.of(term.split(",", -1))));
        List<String> words = new ArrayList<>();
        if (!NO_TEXT.matcher(term).matches()
                && (term.matches("\\d+") || all.stream().noneMatch(byName))) {
            SearchTerms.split(term, words);
        }
        List<String> spaced = words.stream().map(word -> " " + word + " ").toList();
        return byName.or(each -> stem(term).equals(term) && node(each).startsWith(term))
                .or(each -> !spaced.isEmpty()
                        && spaced.stream().allMatch(each.terms().words()::contains));
    }

    private static Predicate<StoredIncident> named(Set<String> names) {
        return each -> each.terms().hasName(names);
    }

    private static String node(StoredIncident stored) {
        NodeId node = NodeId.of(stored.outline());
        return node == null ? "" : node.name().toLowerCase(Locale.ROOT);
    }

    /** A node's name without its number. */
    private static String stem(String name) {
        int end = name.length();
        while (end > 0 && Character.isDigit(name.charAt(end - 1))) {
            end--;
        }
        return name.substring(0, end);
    }
}

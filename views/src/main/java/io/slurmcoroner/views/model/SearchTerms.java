package io.slurmcoroner.views.model;

import io.slurmcoroner.engine.text.Causes;
import io.slurmcoroner.engine.text.Terms;
import io.slurmcoroner.engine.text.Triggers;
import io.slurmcoroner.schemas.Explanation;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Job;
import io.slurmcoroner.schemas.Outage;
import io.slurmcoroner.schemas.TimelineEntry;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the search box finds an incident by, in lower case.
 *
 * @param names its id, node, job, users and labels, each on a line of its own
 * @param words the distinct words of its texts and log lines, each between two spaces
 */
public record SearchTerms(String names, String words) {

    public static SearchTerms of(Incident incident) {
        String names = names(incident).distinct().collect(Collectors.joining("\n", "\n", "\n"));
        Set<String> words = new LinkedHashSet<>();
        Stream.concat(Stream.of(names), texts(incident))
                .filter(Objects::nonNull)
                .forEach(text -> split(text, words));
        return new SearchTerms(names.toLowerCase(Locale.ROOT), " " + String.join(" ", words) + " ");
    }

    /** A storm goes without its members' names, so that a search for one of them finds that member. */
    private static Stream<String> names(Incident incident) {
        List<String> names = new ArrayList<>(List.of(incident.getId(), Terms.of(incident.getKind())));
        if (incident.getKind() != IncidentKind.storm) {
            names.addAll(incident.getNodes());
            RecordFilter.jobIds(incident).forEach(names::add);
            RecordFilter.userIds(incident).forEach(names::add);
        }
        if (incident.getOutage() != null) {
            names.add(Terms.of(incident.getOutage().getReasonClass()));
        }
        if (incident.getMembers() != null && incident.getMembers().getReasonClass() != null) {
            names.add(Terms.of(incident.getMembers().getReasonClass()));
        }
        if (incident.getTrigger() != null) {
            names.add(Triggers.name(incident.getTrigger().getKind()));
        }
        if (incident.getPlanned() != null) {
            names.add("planned");
        }
        names.addAll(Labels.of(incident));
        return names.stream();
    }

    private static Stream<String> texts(Incident incident) {
        Job job = incident.getJob();
        return Stream.of(
                        Stream.of(
                                incident.getSummary(),
                                incident.getDevice(),
                                incident.getSerial(),
                                Objects.toString(incident.getPlanned(), null)),
                        Stream.ofNullable(job)
                                .flatMap(it -> Stream.of(it.getName(), it.getAccount(), it.getPartition())),
                        Stream.ofNullable(incident.getOutage()).map(Outage::getReason),
                        Stream.ofNullable(incident.getCurrent())
                                .flatMap(it -> Stream.of(it.getReason(), it.getReasonBy())),
                        incident.getHints().stream().map(Causes::name),
                        incident.getNotes().stream().flatMap(note -> Stream.of(note.getBy(), note.getText())),
                        incident.getExplanations().stream().map(Explanation::getText),
                        incident.getNearby().stream().map(TimelineEntry::getLine),
                        incident.getTimeline().stream().map(TimelineEntry::getLine))
                .flatMap(Function.identity());
    }

    /** Adds each run of letters and digits. */
    static void split(String text, Collection<String> words) {
        String lower = text.toLowerCase(Locale.ROOT);
        int start = 0;
        for (int i = 0; i <= lower.length(); i++) {
            if (i == lower.length() || !Character.isLetterOrDigit(lower.charAt(i))) {
                if (i > start) {
                    words.add(lower.substring(start, i));
                }
                start = i + 1;
            }
        }
    }

    boolean hasName(Set<String> wanted) {
        for (int start = 1, end; (end = names.indexOf('\n', start)) >= 0; start = end + 1) {
            if (wanted.contains(names.substring(start, end))) {
                return true;
            }
        }
        return false;
    }
}

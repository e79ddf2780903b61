package io.slurmcoroner.respond.output;

import io.slurmcoroner.respond.decide.FiredPage;
import io.slurmcoroner.respond.state.EnumNames;
import io.slurmcoroner.respond.state.PageState;
import io.slurmcoroner.schemas.Incident;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An alert of Alertmanager's. The labels are its identity, so whatever can change is an annotation.
 *
 * @param muted why it must remind nobody
 */
record Alert(
        Map<String, String> labels,
        Map<String, String> annotations,
        Instant startsAt,
        boolean firing,
        @Nullable String muted) {
    /** Only on a page that has fired again, which Alertmanager would otherwise take for the same news. */
    static final String ROUND = "round";

    static final String LINK = "link";

    private static final String MEMBER = "SlurmStormMember";

    /** A page's alert, and beside it the one that inhibits it while a storm speaks for its node. */
    static List<Alert> of(FiredPage fired, PageText text) {
        PageState page = fired.page();
        if (page.urgency() == PageState.Urgency.DIGEST) {
            return List.of();
        }
        PageState.Subject subject = page.subject();
        Map<String, String> labels = new TreeMap<>();
        labels.put(
                "alertname",
                switch (subject.kind()) {
                    case NODE -> "SlurmNodeIncident";
                    case STORM -> "SlurmStorm";
                    case INCIDENT -> "SlurmIncident";
                });
        labels.put("cluster", subject.cluster());
        labels.put(EnumNames.of(subject.kind()), subject.name());
        labels.put("severity", page.severity().name());
        // A page of an earlier release has none, and would be a new alert if it got one.
        Optional.ofNullable(page.urgency()).ifPresent(urgency -> labels.put("urgency", EnumNames.of(urgency)));
        if (page.round() > 1) {
            labels.put(ROUND, Integer.toString(page.round()));
        }
        Alert alert = new Alert(
                labels, annotations(fired, text), page.firedAt(), fired.firing(), fired.firing() ? page.muted() : null);
        String storm = fired.storm();
        if (storm == null) {
            return List.of(alert);
        }
        Map<String, String> member =
                Map.of("alertname", MEMBER, "cluster", subject.cluster(), "node", subject.name(), "storm", storm);
        return List.of(new Alert(member, Map.of(), page.firedAt(), true, null), alert);
    }

    boolean inhibits() {
        return MEMBER.equals(labels.get("alertname"));
    }

    Alert resolved() {
        return new Alert(labels, annotations, startsAt, false, null);
    }

    private static Map<String, String> annotations(FiredPage page, PageText text) {
        Map<String, String> annotations = new TreeMap<>();
        annotations.put("summary", PageText.plain(page.summary()));
        text.link(page).ifPresent(link -> annotations.put(LINK, link));
        Incident incident = page.incident();
        if (incident != null || page.page().notice() != null) {
            // Many templates show only the description.
            annotations.put(
                    "description",
                    Stream.concat(text.details(page).stream(), text.link(page).stream())
                            .collect(Collectors.joining("\n")));
        }
        if (incident != null) {
            annotations.put("incident", incident.getId());
            annotations.put("kind", incident.getKind().name());
            annotations.put("confidence", incident.getConfidence().name());
            annotations.put("current_severity", incident.getSeverity().name());
            annotations.put("nodes", PageText.plain(incident.getHostlist()));
        }
        return annotations;
    }
}

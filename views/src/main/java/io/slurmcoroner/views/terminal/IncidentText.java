package io.slurmcoroner.views.terminal;

import static java.util.Objects.requireNonNullElse;

import io.slurmcoroner.engine.text.Terms;
import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.KillRecord;
import io.slurmcoroner.schemas.Severity;
import io.slurmcoroner.schemas.Status;
import io.slurmcoroner.views.incident.FactSheet;
import io.slurmcoroner.views.incident.IncidentDetails;
import io.slurmcoroner.views.incident.LabelledText;
import io.slurmcoroner.views.incident.LogRow;
import io.slurmcoroner.views.text.TerminalStyle;
import io.slurmcoroner.views.text.Times;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Incidents and kill records for someone who was just woken: the sentence, the facts, what to do, the evidence. */
public final class IncidentText {
    /** How many members of a storm are printed; the first in full, as an example. */
    static final int MEMBERS_SHOWN = 3;

    private static final int VICTIMS_SHOWN = 10;

    private final TerminalLayout layout;
    private final TerminalStyle style;
    private final Times times;

    public IncidentText(TerminalLayout layout, Times times) {
        this.layout = layout;
        this.style = layout.style;
        this.times = times;
    }

    /** Prints in the given order, except that a storm stands for its members. */
    public void printAll(List<Incident> incidents) {
        Map<String, Incident> storms = new HashMap<>();
        Map<String, List<Incident>> members = new HashMap<>();
        for (Incident incident : incidents) {
            if (incident.getKind() == IncidentKind.storm) {
                storms.put(incident.getId(), incident);
            } else if (incident.getStormId() != null) {
                members.computeIfAbsent(incident.getStormId(), id -> new ArrayList<>())
                        .add(incident);
            }
        }
        Map<List<Object>, List<Incident>> timeless = incidents.stream()
                .filter(IncidentText::isTimeless)
                .collect(Collectors.groupingBy(IncidentText::likeness));
        Set<String> printed = new HashSet<>();
        for (Incident incident : incidents) {
            if (isTimeless(incident)) {
                printAlike(requireNonNullElse(timeless.remove(likeness(incident)), List.of()));
                continue;
            }
            Incident storm =
                    storms.get(incident.getKind() == IncidentKind.storm ? incident.getId() : incident.getStormId());
            if (storm == null) {
                print(incident);
            } else if (printed.add(storm.getId())) {
                printStorm(storm, members.getOrDefault(storm.getId(), List.of()));
            }
        }
    }

    /** Outages with no time form no storm, and one row of sinfo can give hundreds. */
    private static boolean isTimeless(Incident incident) {
        return incident.getKind() == IncidentKind.node_outage
                && incident.getStartedAt() == null
                && incident.getCurrent() != null;
    }

    private static List<Object> likeness(Incident outage) {
        return List.of(
                outage.getCluster(),
                outage.getCurrent().getState(),
                String.valueOf(outage.getCurrent().getReason()));
    }

    private void printAlike(List<Incident> outages) {
        if (outages.size() <= MEMBERS_SHOWN) {
            outages.forEach(this::print);
            return;
        }
        print(outages.get(0));
        List<String> others = outages.stream()
                .skip(1)
                .flatMap(each -> each.getNodes().stream())
                .toList();
        layout.line("In the same state, with the same reason and no time: " + HostList.fold(others) + ".");
        layout.blank();
    }

    private void printStorm(Incident storm, List<Incident> members) {
        print(storm);
        if (members.size() <= MEMBERS_SHOWN) {
            members.forEach(this::print);
            return;
        }
        List<Incident> openFirst = new ArrayList<>(members);
        openFirst.sort(Comparator.comparing(Incident::getStatus));
        print(openFirst.get(0));
        layout.line("Also in this storm:");
        openFirst.subList(1, MEMBERS_SHOWN).forEach(member -> layout.out.println("  " + brief(member)));
        layout.aside("  and " + Text.number(members.size() - MEMBERS_SHOWN) + " more; --format json has them all");
        layout.blank();
    }

    public void print(Incident incident) {
        print(incident, List.of(), false);
    }

    /** With the commands that answer it, and with no resume if what is known is stale. */
    public void print(Incident incident, List<LabelledText> commands, boolean stale) {
        IncidentDetails details = IncidentDetails.of(incident, times, stale);
        layout.title(details.summary());
        layout.labelledStyled(
                "Status",
                status(incident) + style.plain(", " + details.standing() + supersession(details.supersededBy())));
        details.facts().forEach(fact -> layout.labelled(fact.label(), fact.text()));
        layout.labelled(
                "Victims",
                details.victims().stream()
                        .limit(VICTIMS_SHOWN)
                        .map(victim -> "job " + victim.job() + " " + victim.text())
                        .toList());
        if (details.victims().size() > VICTIMS_SHOWN) {
            layout.aside(TerminalLayout.UNDER_LABEL + "and " + Text.number(incident.getVictimCount() - VICTIMS_SHOWN)
                    + " more; --format json has the largest "
                    + details.victims().size());
        }
        if (details.storm() != null) {
            layout.labelled("Storm", details.storm());
        }
        printClaims("Stuck", details.stuck());
        printClaims("Why", details.why());
        layout.labelled("Notes", details.notes());
        layout.resume(details.resume());
        layout.steps(details.steps());
        layout.commands(commands);
        layout.log("Nearby", details.nearby());
        printEvidence(details.id(), details.lines(), details.cut());
    }

    public void print(KillRecord kill) {
        layout.title(kill.getSummary());
        if (kill.getStatus() == Status.open) {
            layout.labelledStyled("Status", style.caution("OPEN") + ", a killed step has not logged its end");
        } else if (kill.getStatus() == Status.withdrawn) {
            layout.labelled("Status", "withdrawn" + supersession(kill.getSupersededBy()));
        }
        FactSheet.of(kill, times).forEach(fact -> layout.labelled(fact.label(), fact.text()));
        printEvidence(kill.getId(), LogRow.fold(kill.getTimeline(), kill.getTruncated(), times), kill.getTruncated());
    }

    /** Only the status and the sentence, for an incident that the reader has seen. */
    void printOneLine(Incident incident, String news) {
        layout.out.println(brief(incident));
        if (!news.isEmpty()) {
            layout.line("  " + news);
        }
        layout.blank();
    }

    Times times() {
        return times;
    }

    private void printClaims(String label, List<IncidentDetails.Claim> claims) {
        for (IncidentDetails.Claim claim : claims) {
            layout.labelled(label, claim.text());
            if (!claim.evidence().isEmpty()) {
                layout.aside(TerminalLayout.UNDER_LABEL + claim.evidence());
            }
        }
    }

    private void printEvidence(String id, List<LogRow> lines, List<String> cut) {
        layout.log("Log", lines);
        if (!cut.isEmpty()) {
            layout.labelledStyled("Cut", style.faint("too long to keep whole: " + String.join(", ", cut)));
        }
        layout.labelledStyled("Id", style.faint(id));
        layout.blank();
    }

    private String brief(Incident incident) {
        return status(incident) + style.plain(supersession(incident.getSupersededBy()) + ": " + incident.getSummary());
    }

    private String status(Incident incident) {
        return switch (incident.getStatus()) {
            case open -> incident.getSeverity() == Severity.critical ? style.alarm("OPEN") : style.caution("OPEN");
            case resolved -> style.calm("resolved");
            case withdrawn -> style.faint("withdrawn");
        };
    }

    private static String supersession(@Nullable String by) {
        return by == null ? "" : ", now part of " + by;
    }

    /**
     * Prints how many incidents there are.
     *
     * @param leftOut how many more did not match the filters
     */
    public void printTally(List<Incident> incidents, int leftOut, boolean nothingCouldShow) {
        String others = leftOut == 0 ? "" : " The filters left out " + Text.number(leftOut) + ".";
        if (incidents.isEmpty()) {
            layout.title((nothingCouldShow ? "Cannot tell whether there were incidents." : "No incidents.") + others);
            return;
        }
        Map<IncidentKind, Integer> kinds = new EnumMap<>(IncidentKind.class);
        incidents.forEach(incident -> kinds.merge(incident.getKind(), 1, Integer::sum));
        long open = incidents.stream()
                .filter(each -> each.getStatus() == Status.open)
                .count();
        StringJoiner byKind = new StringJoiner(", ", " (", ").");
        kinds.forEach((kind, count) -> byKind.add(Terms.of(kind) + ": " + Text.number(count)));
        layout.title(Text.count(incidents.size(), "incident") + ", " + (open == 0 ? "none" : Text.number(open))
                + " open" + byKind + others);
    }
}

package io.slurmcoroner.views.status;

import io.slurmcoroner.engine.text.Terms;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Note;
import io.slurmcoroner.schemas.Outage;
import io.slurmcoroner.schemas.TimelineEntry;
import io.slurmcoroner.views.incident.Damage;
import io.slurmcoroner.views.model.Chronology;
import io.slurmcoroner.views.model.NodeId;
import io.slurmcoroner.views.model.ReadModel;
import io.slurmcoroner.views.model.RecordFilter;
import io.slurmcoroner.views.text.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a vendor's ticket needs of one node: its faults, their parts and the kernel's lines, with no user or job named. */
public final class VendorEvidence {
    private static final int FAULTS_TOLD = 50;
    private static final int LINES_TOLD = 12;
    private static final String LEFT_OUT = "[name]";

    /** Where the kernel names a process, whose name a user chose. */
    private static final Pattern PROCESS = Pattern.compile("(?<=\\bname=|\\bcomm=|\\bComm: )(?:.{1,16}(?=, )|\\S{1,16})"
            + "|(?<=\\b[Pp]rocess |\\bthread )(?!information).{1,16}?(?= pid)"
            + "|(?<=\\btask |\\bKilling |\\bto ).{1,16}?(?=:\\d+\\b)"
            + "|(?<=\\bprocess \\d{1,9} \\().{1,16}(?=\\))");

    /** What Slurm appends to a reason: who set it, and when. */
    private static final Pattern SETTER = Pattern.compile(" ?\\[[^\\]@]*@[^\\]]*]");

    private VendorEvidence() {}

    /** The lines of the text; none if the node has had no fault. */
    public static List<String> of(NodeId node, ReadModel model) {
        List<Incident> past = model.incidents().of(node);
        List<Incident> faults = past.stream()
                .filter(each -> each.getCountsAgainstNode() || each.getPart() != null)
                .toList();
        if (faults.isEmpty()) {
            return List.of();
        }
        Set<String> names = past.stream().flatMap(VendorEvidence::names).collect(Collectors.toSet());
        List<String> lines = new ArrayList<>();
        lines.add("Node " + node.name() + ": "
                + Text.count(
                        faults.stream()
                                .filter(each -> each.getContinues() == null)
                                .count(),
                        "fault") + (faults.size() > FAULTS_TOLD ? ", of which the newest follow." : ", oldest first."));
        for (Incident fault : faults.subList(Math.max(0, faults.size() - FAULTS_TOLD), faults.size())) {
            lines.add("");
            model.incidents()
                    .find(fault.getId())
                    .ifPresent(stored -> tell(stored.whole(), names, model.times(), lines));
        }
        return lines;
    }

    private static void tell(Incident fault, Set<String> names, Times times, List<String> lines) {
        Instant start = fault.getStartedAt();
        lines.add((start == null ? "No time" : times.full(start)) + "  "
                + (fault.getPart() == null
                        ? Terms.of(fault.getKind()) + ", no part known"
                        : Damage.partAndRemedy(fault)));
        Outage outage = fault.getOutage();
        if (outage != null) {
            Instant back = Chronology.back(outage);
            lines.add("  Taken out: "
                    + (outage.getReason() == null ? "no reason logged" : without(names, outage.getReason())));
            lines.add(
                    back != null
                            ? "  Back in service by " + times.full(back)
                            : outage.getOpen() ? "  Not known to be back" : "  No return is logged");
        }
        if (fault.getRelapseOf() != null) {
            lines.add("  It failed again soon after its last return to service");
        }
        if (fault.getVictimCount() > 0) {
            lines.add((Damage.isCertain(fault) ? "  Jobs that it ended: " : "  Jobs that it probably ended: ")
                    + Text.number(fault.getVictimCount()));
        }
        List<TimelineEntry> ofKernel = Stream.concat(fault.getTimeline().stream(), fault.getNearby().stream())
                .filter(entry -> entry.getSource().equals("kernel") && fault.getPart() != null)
                .distinct()
                .toList();
        ofKernel.stream()
                .limit(LINES_TOLD)
                .forEach(entry -> lines.add("  " + (entry.getAt() == null ? "" : times.full(entry.getAt()) + " ")
                        + "kernel: " + PROCESS.matcher(entry.getLine()).replaceAll(LEFT_OUT)));
        if (ofKernel.size() > LINES_TOLD) {
            lines.add("  and " + Text.count(ofKernel.size() - LINES_TOLD, "more kernel line"));
        }
    }

    private static Stream<String> names(Incident incident) {
        return Stream.of(
                        RecordFilter.jobsOf(incident)
                                .flatMap(job -> Stream.of(job.getUserName(), job.getName(), job.getAccount())),
                        incident.getNotes().stream().map(Note::getBy),
                        Stream.of(
                                incident.getRequestedBy(),
                                incident.getCurrent() == null
                                        ? null
                                        : incident.getCurrent().getReasonBy()))
                .flatMap(Function.identity())
                .filter(name -> name != null && !name.isBlank());
    }

    /** A reason is free text, so only the names that the node's incidents hold can be found in it. */
    private static String without(Set<String> names, String reason) {
        String text = SETTER.matcher(reason).replaceAll("");
        for (String name : names.stream()
                .filter(reason::contains)
                .sorted(Comparator.comparing(String::length).reversed())
                .toList()) {
            text = text.replaceAll("(?<![\\p{L}\\p{N}])" + Pattern.quote(name) + "(?![\\p{L}\\p{N}])", LEFT_OUT);
        }
        return text;
    }
}

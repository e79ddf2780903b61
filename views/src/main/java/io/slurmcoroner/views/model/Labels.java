package io.slurmcoroner.views.model;

import io.slurmcoroner.engine.text.Terms;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Incidents;
import io.slurmcoroner.schemas.LostTime;
import io.slurmcoroner.schemas.Part;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The labels by which the search box finds the incidents behind a figure of the review. */
public final class Labels {
    public static final String OUTAGE = "has:outage";
    public static final String LOSS = "has:loss";
    public static final String VICTIMS = "has:victims";
    public static final String PLANNED_TIME = "has:planned";
    public static final String RELAPSE = "has:relapse";
    public static final String RETURN = "has:return";
    public static final String HANG = "hang";

    private Labels() {}

    public static String part(@Nullable Part part) {
        return "part:" + (part == null ? "none" : part.name());
    }

    /** The label of a cause, as {@link LostSpan#cause()} words it. */
    public static String lostTo(String cause) {
        return label("lost:", cause);
    }

    /** The label of the outages with this {@link #whyOut}. */
    public static String outFor(String why) {
        return label("out:", why);
    }

    /** The label of the unplanned outages of this class, in words, that have ended. */
    public static String backFrom(String reasonClass) {
        return label("back:", reasonClass);
    }

    private static String label(String prefix, String words) {
        return prefix + words.replaceAll("\\W+", "_").toLowerCase(Locale.ROOT);
    }

    /** Why an outage was planned, else its part, else the class of its reason. */
    public static String whyOut(Incident incident) {
        if (incident.getPlanned() != null) {
            return "planned: " + incident.getPlanned();
        }
        return incident.getPart() != null
                ? Terms.of(incident.getPart())
                : Terms.of(incident.getOutage().getReasonClass());
    }

    /** Whether it is among those that the review lists by part: one node's trouble that nobody planned. */
    public static boolean isUnplanned(Incident incident) {
        return NodeId.of(incident) != null
                && (incident.getLost().stream().anyMatch(lost -> !LostSpan.isPlanned(lost.getCause()))
                        || (incident.getPlanned() == null
                                && (!Incidents.isHang(incident) || KnownHangs.includes(incident))));
    }

    static List<String> of(Incident incident) {
        List<String> labels = new ArrayList<>();
        for (LostTime lost : incident.getLost()) {
            labels.add(lostTo(LostSpan.cause(incident, lost.getCause())));
            labels.add(LostSpan.isPlanned(lost.getCause()) ? PLANNED_TIME : LOSS);
        }
        if (isUnplanned(incident)) {
            labels.add(part(incident.getPart()));
        }
        if (incident.getOutage() != null) {
            labels.add(OUTAGE);
            labels.add(outFor(whyOut(incident)));
            if (incident.getPlanned() == null && Chronology.back(incident.getOutage()) != null) {
                labels.add(RETURN);
                labels.add(backFrom(Terms.of(incident.getOutage().getReasonClass())));
            }
        }
        if (incident.getVictimCount() > 0 && incident.getKind() != IncidentKind.storm) {
            labels.add(VICTIMS);
        }
        if (incident.getRelapseOf() != null) {
            labels.add(RELAPSE);
        }
        if (KnownHangs.includes(incident)) {
            labels.add(HANG);
        }
        return labels;
    }
}

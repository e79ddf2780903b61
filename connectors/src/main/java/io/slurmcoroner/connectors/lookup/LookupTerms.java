package io.slurmcoroner.connectors.lookup;

import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Job;
import io.slurmcoroner.schemas.KillRecord;
import io.slurmcoroner.schemas.Status;
import java.util.HashSet;
import java.util.Set;

/** What records can be looked up by. After a change in what a record is listed under, raise {@link #EDITION}. */
public final class LookupTerms {
    static final int EDITION = 1;

    public static final String OPEN = "open";

    /** An incident with more victims than it lists, so that any job may be among them. */
    public static final String UNLISTED_VICTIMS = "unlisted victims";

    /** A kill whose job stayed in COMPLETING for long. */
    public static final String SLOW_CLEAN_UP = "slow clean-up";

    /** No record is listed under this. It finds the earliest and the latest incident of each cluster. */
    public static final String FIRST_AND_LAST = "first and last";

    /** Every lookup finds these, so that it can say that they could not be read. */
    static final String UNREADABLE = "unreadable";

    private LookupTerms() {}

    public static String incident(String id) {
        return "incident " + id;
    }

    public static String node(String name) {
        return "node " + name;
    }

    /** A plain id, or that of an array or a heterogeneous job. */
    public static String job(long id) {
        return job(Long.toString(id));
    }

    private static String job(String id) {
        return "job " + id;
    }

    /** A storm only repeats the nodes and the victims of its members. */
    static Set<String> of(Incident incident) {
        Set<String> terms = new HashSet<>(Set.of(incident(incident.getId())));
        if (incident.getStatus() == Status.open) {
            terms.add(OPEN);
        }
        if (incident.getKind() == IncidentKind.storm) {
            return terms;
        }
        incident.getNodes().forEach(name -> terms.add(node(name)));
        if (incident.getJob() != null) {
            add(incident.getJob(), terms);
        }
        if (incident.getMembers() != null) {
            incident.getMembers().getJobIds().forEach(id -> terms.add(job(id)));
        }
        incident.getVictims().forEach(victim -> add(victim.getJob(), terms));
        if (incident.getVictims().size() < incident.getVictimCount()) {
            terms.add(UNLISTED_VICTIMS);
        }
        return terms;
    }

    static Set<String> of(KillRecord kill) {
        Set<String> terms = new HashSet<>();
        add(kill.getJob(), terms);
        if (kill.getCompletingSeconds() != null) {
            terms.add(SLOW_CLEAN_UP);
        }
        return terms;
    }

    private static void add(Job job, Set<String> terms) {
        terms.add(job(job.getId()));
        terms.add(job(job.getDisplayId().split("[_+]", 2)[0]));
    }
}

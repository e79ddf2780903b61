package io.slurmcoroner.connectors.doctor;

import io.slurmcoroner.engine.explain.Catalogue;
import io.slurmcoroner.engine.explain.ControllerLog;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.JobId;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.text.Text;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What one cluster's controller says of itself: its starts, its errors, and whether it logs the starts of jobs. */
final class ControllerChecks {
    private static final int LONGEST_LINE = 200;
    private static final int LEAST_UNSTARTED = 3;
    private static final Pattern VERSION = Pattern.compile("slurmctld version (\\d\\d)\\.");

    /** The first release that leaves backfill's starts out. */
    private static final int QUIET_BACKFILL = 26;

    private final ControllerLog log = new ControllerLog();
    private final Set<Long> submitted = new HashSet<>();
    private int release;
    private boolean sawBackfill;

    void add(Fact fact) {
        log.add(fact);
        JobId job = fact.message().job();
        if (fact.is(Kind.CONTROLLER_STARTED)) {
            Matcher version = VERSION.matcher(fact.line().text());
            release = version.find() ? Math.max(release, Integer.parseInt(version.group(1))) : release;
        } else if (fact.is(Kind.JOB_SUBMITTED) && job != null && submitted.size() < ClusterSample.MAX_JOBS) {
            submitted.add(job.id());
        }
        sawBackfill |= fact.is(Kind.JOB_STARTED) && fact.line().text().contains("Started ");
    }

    List<CheckResult> results(ClusterSample cluster, Catalogue catalogue) {
        List<CheckResult> found = new ArrayList<>();
        ControllerLog.Summary summary = log.in(null, null, catalogue);
        if (summary.starts() > 0) {
            found.add(new CheckResult(
                    CheckResult.Grade.NOTE,
                    summary.ofStarts(Instant::toString).replaceFirst("^The", "the"),
                    List.of(),
                    "If nobody asked for that, read the controller's last lines before each start."));
        }
        if (!summary.errors().isEmpty()) {
            found.add(CheckResult.note("the controller's most frequent errors:")
                    .with(summary.errors().stream().map(ControllerChecks::line).toList()));
        }
        // A job that was submitted and ended within the sample must have started within it.
        long unstarted = submitted.stream()
                .filter(job -> cluster.ends.containsKey(job) && !cluster.starts.containsKey(job))
                .count();
        boolean mayBeQuiet = !sawBackfill && (release == 0 || release >= QUIET_BACKFILL);
        if (mayBeQuiet && unstarted >= LEAST_UNSTARTED && cluster.starts.size() < ClusterSample.MAX_JOBS) {
            found.add(CheckResult.warning(
                    "the controller logged no start for " + Text.count(unstarted, "job")
                            + " that ran. Without polls, such a" + " job proves no resume and ends no outage.",
                    "From Slurm 26.05 the starts that backfill makes are logged only with DebugFlags=Hetjob. Set that in"
                            + " slurm.conf, or poll the cluster."));
        }
        return found;
    }

    private static String line(ControllerLog.Frequent error) {
        return String.format(Locale.ROOT, "%,9d  %s", error.count(), Text.shorten(error.line(), LONGEST_LINE))
                + (error.meaning() == null ? "" : "  (" + error.meaning() + ")");
    }
}

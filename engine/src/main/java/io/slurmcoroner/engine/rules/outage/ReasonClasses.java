package io.slurmcoroner.engine.rules.outage;

import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.input.facts.ReasonText;
import io.slurmcoroner.schemas.ReasonClass;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The family of a node's reason, by its text. Only Slurm's own wordings and a tool's prefix have a fault's class: any
 * other text around one of those words is a person's, as "prolog rewrite test, keep drained" is, and pages nobody.
 */
public final class ReasonClasses {
    /** sinfo -R keeps 20 characters, of which the last may be a space. */
    private static final int CUT = 19;

    private static final Map<ReasonClass, List<String>> SLURMS_OWN = new EnumMap<>(Map.of(
            ReasonClass.prolog, List.of("Prolog error", "Prolog failure", "Prolog/Epilog failure"),
            ReasonClass.epilog, List.of("Epilog error", "Epilog failure", "switch_g_job_postfini failed"),
            ReasonClass.not_responding,
                    List.of("Not responding", "Node not responding", "No response", "NO NETWORK ADDRESS FOUND"),
            ReasonClass.unexpected_reboot, List.of("Node unexpectedly rebooted", "Node silently failed and came back"),
            ReasonClass.registration,
                    List.of(
                            "Bad core count",
                            "CoreSpec differ",
                            "Could not unpack gres data",
                            "Node configuration differs from hardware",
                            "Invalid KNL modes",
                            "Too few switch adapters"),
            ReasonClass.launch_failure,
                    List.of(
                            "batch job complete failure",
                            "Duplicate jobid",
                            "SlurmdSpoolDir is full",
                            "Job env setup error"),
            ReasonClass.resume_timeout, List.of("ResumeTimeout reached", "Node mode change failure"),
            ReasonClass.health_check, List.of("Cannot collect energy data.", "Scheduler health check failed")));

    private static final String FAILED = "(?:[ _-]?(?:check )?(?:fail(?:ed|ure)?|error|timeout|timed out))?";

    private static final List<Rules.ReasonPattern> BEGINNINGS = List.of(
            prefix(
                    ReasonClass.health_check,
                    "(?:NHC|HC|nodehealth|aznhc|healthagent|(?:[\\w.-]+|node )?health[ _-]?(?:check|test|monitor)[\\w.-]*)"
                            + FAILED),
            prefix(ReasonClass.health_check, "health(?:[_-][\\w.-]+)?"),
            prefix(ReasonClass.prolog, "(?:slurm[ _-]?|task[ _-]?)?prolog(?:slurmctld|[_.][\\w.-]+)?" + FAILED),
            prefix(ReasonClass.epilog, "(?:slurm[ _-]?|task[ _-]?)?epilog(?:slurmctld|[_.][\\w.-]+)?" + FAILED),
            prefix(
                    ReasonClass.health_check,
                    "(?:dcgmi?(?: diag| health)?|xid(?: \\d+)?|nvidia-smi|gpud|nvsentinel)" + FAILED),
            // Slurm adds figures to these, and joins several with commas.
            known(
                    ReasonClass.registration,
                    "^low (?:real_?memory|socket\\*core\\S*(?: c\\w*)?|cpus|tmp_?disk)\\s*(?:$|\\(|, (?:low |gres/))"
                            + "|^gres/\\S+(?:$| (?:c|co|cou|coun|G|GR|GRE)$| (?:count|GRES|autodet))|^Failed to set node f"),
            // What the scripts of clouds write.
            known(
                    ReasonClass.resume_timeout,
                    "^GCP Error|^\\(Code:\\w+|^failure when resuming|^insufficient ?(?:instance|host)? ?capacity\\s*(?:$|:)|^cyclecloud_node_failure"
                            + "|^temporarily disabling node due to insuff|^(?:ZONE_RESOURCE_POOL_EXHAUSTED|QUOTA_EXCEEDED)"),
            prefix(
                    ReasonClass.resume_timeout,
                    "resume ?(?:program |script )?(?:failed|failure|error|timeout)|failed to (?:start|launch|create|provision|resume|power (?:up|on))(?: (?:node|instance|vm))?"
                            + "|(?:instance|vm|node) (?:creation|launch|provisioning|bootstrap) (?:failed|failure|error|timeout)"));

    private ReasonClasses() {}

    /** A tool's name is all of the text, or a mark sets it off from the rest. */
    private static Rules.ReasonPattern prefix(ReasonClass reasonClass, String name) {
        return known(reasonClass, "^\\W{0,2}(?:" + name + ")\\s*(?:$|[:\\])])");
    }

    private static Rules.ReasonPattern known(ReasonClass reasonClass, String pattern) {
        return new Rules.ReasonPattern(reasonClass, Pattern.compile(pattern, Pattern.CASE_INSENSITIVE));
    }

    public static ReasonClass of(String text, Rules rules) {
        if (ReasonText.isKillFailure(text)) {
            return ReasonClass.kill_failed;
        }
        return firstFound(rules.reasonPatterns(), text)
                .or(() -> ReasonText.saysRebootTimedOut(text)
                        ? Optional.of(ReasonClass.not_responding)
                        : slurmsOwn(ReasonText.base(text)))
                .or(() -> firstFound(BEGINNINGS, ReasonText.base(text)))
                .orElse(ReasonClass.other);
    }

    private static Optional<ReasonClass> firstFound(List<Rules.ReasonPattern> patterns, String text) {
        return patterns.stream()
                .filter(each -> each.pattern().matcher(text).find())
                .findFirst()
                .map(Rules.ReasonPattern::reasonClass);
    }

    private static Optional<ReasonClass> slurmsOwn(String text) {
        return SLURMS_OWN.entrySet().stream()
                .filter(own -> own.getValue().stream()
                        .anyMatch(wording ->
                                wording.equalsIgnoreCase(text) || (text.length() >= CUT && wording.startsWith(text))))
                .map(Map.Entry::getKey)
                .findFirst();
    }
}

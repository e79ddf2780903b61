package io.slurmcoroner.engine.rules.outage;

import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.input.facts.ReasonText;
import io.slurmcoroner.schemas.ReasonClass;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The family of a node's reason, by its text. */
public final class ReasonClasses {
    // Each is anchored or names a tool, so that an administrator's "replace GPU, see epilog ticket" pages nobody.
    private static final List<Rules.ReasonPattern> KNOWN = List.of(
            known(
                    ReasonClass.health_check,
                    "^\\W{0,2}(NHC|HC|nodehealth|aznhc|healthagent)\\b|^health[_:-]|health[ _-]?(check|test|monitor)"),
            known(ReasonClass.prolog, "^\\W{0,2}(slurm[ _-]?|task[ _-]?)?prolog(\\b|_|slurmctld)"),
            known(ReasonClass.epilog, "^\\W{0,2}(slurm[ _-]?|task[ _-]?)?epilog(\\b|_|slurmctld)"),
            known(ReasonClass.not_responding, "^(node )?not respond|^no response"),
            known(ReasonClass.unexpected_reboot, "^node (unexpectedly re|silently failed)"),
            known(
                    ReasonClass.registration,
                    "^low (real_?memory|socket|core|thread|cpu|tmp_?disk)|^gres/\\S+ (count|GRES|autodet)|^gres/\\S+$"
                            + "|^(invalid|bad) (node )?(registration|gres)|^node configuration differs|^socket\\*core"),
            known(
                    ReasonClass.launch_failure,
                    "^batch job complete f|^duplicate jobid|^job credential|^SlurmdSpoolDir is f|^slurmd error"
                            + "|^slurm_?stepd? (fail|err)|^could not launch job|^cannot (connect|fork).{0,20}stepd"),
            known(
                    ReasonClass.resume_timeout,
                    "^ResumeTimeout|^resume ?(program |script )?(fail|error|time)|^GCP Error|^\\(Code:\\w+\\)"
                            + "|^failure when resuming|^insufficient ?(instance|host)? ?capacity|^cyclecloud_node_failure"
                            + "|^failed to (start|launch|create|provision|resume|power (up|on))\\b"
                            + "|^(instance|vm|node) (creation|launch|provisioning|bootstrap) (fail|error|time)"
                            + "|^temporarily disabling node due to insuff|ZONE_RESOURCE_POOL_EXHAUSTED|QUOTA_EXCEEDED"),
            known(
                    ReasonClass.health_check,
                    "^\\W{0,2}(dcgmi?|xid|nvidia-smi|gpud|nvsentinel)\\b.{0,40}(fail|error|:|\\d)"));

    private ReasonClasses() {}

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
                        : firstFound(KNOWN, ReasonText.base(text)))
                .orElse(ReasonClass.other);
    }

    private static Optional<ReasonClass> firstFound(List<Rules.ReasonPattern> patterns, String text) {
        return patterns.stream()
                .filter(each -> each.pattern().matcher(text).find())
                .findFirst()
                .map(Rules.ReasonPattern::reasonClass);
    }
}

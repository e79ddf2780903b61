package io.slurmcoroner.engine.rules.part;

import io.slurmcoroner.engine.explain.Catalogue;
import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.diagnosis.Clue;
import io.slurmcoroner.engine.rules.diagnosis.HostLines;
import io.slurmcoroner.engine.rules.hang.NodeHang;
import io.slurmcoroner.engine.rules.outage.NodeOutage;
import io.slurmcoroner.engine.rules.outage.Reason;
import io.slurmcoroner.engine.rules.outage.ReasonClasses;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.schemas.Cause;
import io.slurmcoroner.schemas.Part;
import io.slurmcoroner.schemas.ReasonClass;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Names the part behind a node's outages and hangs: by a kernel line, else by a reason, else by a hint. */
public final class Blames {
    /** A boot is a part of such a failure. Before any other, it shows that an earlier fault was over. */
    private static final Set<ReasonClass> WITH_BOOT =
            EnumSet.of(ReasonClass.unexpected_reboot, ReasonClass.not_responding, ReasonClass.registration);

    private final String node;
    private final HostLines host;
    private final Rules rules;
    private final Catalogue catalogue;

    public Blames(String node, HostLines host, Rules rules) {
        this.node = node;
        this.host = host;
        this.rules = rules;
        catalogue = rules.catalogue();
    }

    /** From when a kernel line can be the cause of a failure. */
    public static long since(long failedAt, Rules rules) {
        return failedAt - Math.max(KernelFaults.BEFORE_FAILURE, rules.kernelBefore());
    }

    public @Nullable Blame of(NodeOutage outage) {
        ReasonParts.Named named = namedBy(outage, node, rules);
        Reason reason = outage.reason();
        // Somebody took the node out and did not say that it is broken, so only a fault that lasts speaks for that.
        boolean unexplained = named == null && outage.reasonClass() == ReasonClass.other;
        if (unexplained && reason != null && ReasonParts.isWork(reason.text(), catalogue)) {
            return null;
        }
        long failedAt = outage.opener().at();
        List<PartFault> faults = !outage.opener().timed()
                ? List.of()
                : faults(failedAt, failedAt, outage.endedBy(), WITH_BOOT.contains(outage.reasonClass()), unexplained);
        return choose(faults, named);
    }

    public @Nullable Blame of(NodeHang hang, long noticedAt, List<Clue> clues) {
        NodeOutage outage = hang.outage();
        // The reason of a node that was out already is that outage's, and says nothing of this hang.
        ReasonParts.Named named =
                outage != null && outage.reasonClass() == ReasonClass.kill_failed ? namedBy(outage, node, rules) : null;
        Blame blame = choose(
                hang.first().timed() ? faults(hang.first().at(), noticedAt, hang.endedBy(), false, false) : List.of(),
                named);
        return blame != null
                ? blame
                : clues.stream()
                        .map(Blames::of)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null);
    }

    /** Null for a cause that is no part, and for a blocked task that points at nothing. */
    public static @Nullable Blame of(Clue clue) {
        String subject = clue.subject();
        if (subject == null || (clue.cause() != Cause.gpu && clue.cause() != Cause.filesystem)) {
            return null;
        }
        if (subject.equals(Clue.LOCAL_DISK)) {
            return new Blame(Part.disk, null, null, false);
        }
        // Only a kernel line names a device. The probe and a stack frame know no more than the driver.
        String device = clue.lines().stream()
                        .noneMatch(line -> subject.equals(line.message().text()))
                ? null
                : KernelFaults.serversIn(subject.split(",", -1)[0]).stream()
                        .findFirst()
                        .orElse(null);
        return new Blame(clue.cause() == Cause.gpu ? Part.gpu : Part.filesystem, device, null, false);
    }

    /** The first of its reasons that names a broken part. */
    public static ReasonParts.@Nullable Named namedBy(NodeOutage outage, String node, Rules rules) {
        Map<String, ReasonClass> reasons = new LinkedHashMap<>();
        Stream.ofNullable(outage.reason()).forEach(first -> reasons.put(first.text(), first.reasonClass()));
        for (Fact line : outage.lines()) {
            String text = line.message().text();
            if (text != null && (line.is(Kind.NODE_REASON_SET) || line.is(Kind.NODE_SNAPSHOT))) {
                reasons.computeIfAbsent(text, later -> ReasonClasses.of(later, rules));
            }
        }
        Stream.ofNullable(outage.course().latest().reason())
                .forEach(last -> reasons.putIfAbsent(last.text(), last.reasonClass()));
        return reasons.entrySet().stream()
                .map(each -> ReasonParts.in(each.getKey(), each.getValue(), node, rules.catalogue()))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    /** Where the kernel bears out a reason of no class, a check of the site's own has most likely set it. */
    public NodeOutage classed(NodeOutage outage) {
        if (outage.reasonClass() != ReasonClass.other || namedBy(outage, node, rules) == null) {
            return outage;
        }
        Blame blame = of(outage);
        return blame != null && blame.isBorneOut() ? outage.asHealthCheck() : outage;
    }

    private List<PartFault> faults(
            long failedAt, long noticedAt, @Nullable Fact end, boolean withBoot, boolean onlyLasting) {
        long from = since(failedAt, rules);
        long until = Math.min(noticedAt + rules.kernelAfter(), end == null || !end.timed() ? Long.MAX_VALUE : end.at());
        List<Fact> lines = Evidence.all(host.between(from, until), line -> KernelFaults.bearsOn(line, catalogue));
        if (lines.stream().noneMatch(line -> KernelFaults.isFault(line, catalogue))) {
            return List.of();
        }
        List<Fact> mends = Evidence.all(lines, line -> line.at() <= failedAt && !KernelFaults.isFault(line, catalogue));
        return KernelFaults.between(host, from, until, catalogue).stream()
                .filter(fault -> !onlyLasting || (fault.isOfNode() && fault.at() <= failedAt))
                // A link that has come back has still ended a job. A file server that has is an everyday event.
                .filter(fault -> mends.stream()
                        .filter(line -> onlyLasting || !fault.isOfNode() || (line.is(Kind.KERNEL_BOOT) && !withBoot))
                        .noneMatch(line -> KernelFaults.mends(line, fault, catalogue)))
                .toList();
    }

    private static @Nullable Blame choose(List<PartFault> faults, ReasonParts.@Nullable Named named) {
        PartFault chief = KernelFaults.chief(faults);
        if (named == null) {
            return chief == null ? null : Blame.of(chief);
        }
        if (chief == null || (!chief.isOfNode() && named.part() != Part.filesystem)) {
            return new Blame(named.part(), named.device(), null, true);
        }
        PartFault same = KernelFaults.chief(faults.stream()
                .filter(fault -> fault.part() == named.part() && fault.isOfNode() == chief.isOfNode())
                .toList());
        if (same != null) {
            return new Blame(same.part(), same.device(), same, true);
        }
        // The bus and the firmware do not say what failed behind them.
        return chief.part() == Part.board && named.part() != Part.filesystem && named.part() != Part.software
                ? new Blame(named.part(), named.device(), chief, true)
                : Blame.of(chief);
    }
}

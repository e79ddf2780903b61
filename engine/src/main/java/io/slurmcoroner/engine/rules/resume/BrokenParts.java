package io.slurmcoroner.engine.rules.resume;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.explain.Catalogue;
import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.rules.diagnosis.Clue;
import io.slurmcoroner.engine.rules.hang.NodeHang;
import io.slurmcoroner.engine.rules.part.Blame;
import io.slurmcoroner.engine.rules.part.Blames;
import io.slurmcoroner.engine.rules.part.KernelFaults;
import io.slurmcoroner.engine.rules.part.PartFault;
import io.slurmcoroner.engine.rules.part.ReasonParts;
import io.slurmcoroner.engine.text.PartNames;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Part;
import io.slurmcoroner.schemas.ResumeCode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the evidence names as failed on a node, and whether anything later shows it mended. */
public final class BrokenParts {
    /** A job can run on for hours on a broken part before somebody kills it. */
    private static final long LONGEST_BEFORE = Duration.ofHours(24).toMillis();

    private static final int MOST_NAMED = 5;

    /** A part that was at fault at this time, and the test for a line that shows it mended. */
    private record Suspect(Part part, @Nullable String device, long at, Predicate<Fact> mendedBy) {}

    private final Catalogue catalogue;
    private final List<Suspect> hinted = new ArrayList<>();
    private final List<PartFault> blamed = new ArrayList<>();
    private long since = Long.MAX_VALUE;

    public BrokenParts(Catalogue catalogue) {
        this.catalogue = catalogue;
    }

    /** Where only a record is left, which does not say whether anything was mended. */
    public static ResumeEvidence asRecorded(Incident incident) {
        return incident.getPart() == null ? ResumeEvidence.NONE : unmended(incident.getPart(), incident.getDevice());
    }

    /** Whether its resume holds the objection that nothing shows its own part mended. */
    public static boolean isUnmended(Incident incident) {
        return incident.getResume()
                .getAgainst()
                .containsAll(asRecorded(incident).against());
    }

    /** Whoever wrote the reason knew more than the logs do, so no line takes it back. */
    public static ResumeEvidence inReason(ReasonParts.@Nullable Named named) {
        return named == null
                ? ResumeEvidence.NONE
                : ResumeEvidence.against(
                        ResumeCode.fault,
                        "A reason of this outage names a broken part: " + PartNames.of(named.part(), named.device())
                                + ".");
    }

    /** Takes an open hang, on whose node a part may have failed at any time in its job's run. */
    public void add(NodeHang hang) {
        long killedAt = hang.from();
        Fact start = hang.hang() == null ? null : hang.hang().job().start();
        long startedAt = start == null || !start.timed() ? killedAt : start.at();
        since = Math.min(
                since,
                Math.max(killedAt - LONGEST_BEFORE, Math.min(killedAt - KernelFaults.BEFORE_FAILURE, startedAt)));
    }

    /** Takes the part of an open incident. */
    public void add(@Nullable Blame blame) {
        if (blame != null && blame.fault() != null) {
            blamed.add(blame.fault());
            since = Math.min(since, blame.fault().at());
        }
    }

    /** Takes a hang's likely causes. One that rests on the kernel's faults alone is judged by them. */
    public void add(List<Clue> clues, long noticedAt) {
        for (Clue clue : clues) {
            Blame blame = Blames.of(clue);
            String subject = String.valueOf(clue.subject());
            List<Fact> own = Evidence.all(
                    clue.lines(),
                    line -> line.is(Kind.KERNEL_DEVICE)
                            || subject.equals(line.message().text()));
            Fact last = Evidence.last(own, line -> !KernelFaults.isFault(line, catalogue));
            if (blame != null && (own.isEmpty() || last != null)) {
                long at = last == null ? noticedAt : last.at();
                String device = blame.device() == null && blame.part() == Part.filesystem ? subject : blame.device();
                hinted.add(new Suspect(blame.part(), device, at, line -> line.at() >= at && answers(line, subject)));
            }
        }
    }

    /** From when {@link #judge} needs the lines of the node's hosts; null if it needs none. */
    public @Nullable Long linesFrom() {
        return since == Long.MAX_VALUE ? null : since - KernelFaults.LOOKS_BACK;
    }

    /**
     * What stands against a resume or for it.
     *
     * @param onHost the sorted lines of the node's hosts that bear on a fault
     * @param whole false if there were too many to read
     */
    public ResumeEvidence judge(List<Fact> onHost, boolean whole) {
        Map<String, List<Suspect>> byDevice = new TreeMap<>();
        Stream.concat(hinted.stream(), logged(onHost))
                .forEach(each -> byDevice.computeIfAbsent(each.part() + " " + each.device(), first -> new ArrayList<>())
                        .add(each));
        List<Fact> mends = Evidence.all(onHost, line -> !KernelFaults.isFault(line, catalogue));
        ResumeEvidence found = whole
                ? ResumeEvidence.NONE
                : ResumeEvidence.against(
                        ResumeCode.fault, "Its host has logged too many errors to tell whether a part has failed.");
        for (List<Suspect> ofDevice : byDevice.values()) {
            Suspect last = Collections.max(ofDevice, Comparator.comparingLong(Suspect::at));
            boolean mended = ofDevice.stream().allMatch(each -> Evidence.last(mends, each.mendedBy()) != null);
            if (!mended && found.against().size() < MOST_NAMED) {
                found = found.and(unmended(last.part(), last.device()));
            } else if (mended && found.inFavour().size() < MOST_NAMED) {
                found = found.and(ResumeEvidence.inFavour(
                        requireNonNull(Evidence.first(mends, last.mendedBy())).is(Kind.KERNEL_BOOT)
                                ? "It has booted since the fault."
                                : "The kernel shows " + PartNames.inSentence(last.part(), last.device())
                                        + " working again."));
            }
        }
        return found;
    }

    /** Of each device the last fault with each remedy, since a reset does not mend what needs a reboot. */
    private Stream<Suspect> logged(List<Fact> onHost) {
        Map<String, PartFault> last = new TreeMap<>();
        for (PartFault fault : KernelFaults.in(onHost, catalogue)) {
            if (fault.at() >= since) {
                last.put(fault.part() + " " + fault.device() + " " + fault.remedy(), fault);
            }
        }
        // The line of a fault that began days before its outage may no longer be among the host's.
        return Stream.concat(blamed.stream(), last.values().stream())
                .map(fault -> new Suspect(
                        fault.part(), fault.device(), fault.at(), line -> KernelFaults.mends(line, fault, catalogue)));
    }

    private static ResumeEvidence unmended(Part part, @Nullable String device) {
        return ResumeEvidence.against(
                ResumeCode.fault,
                "The evidence points at " + PartNames.inSentence(part, device)
                        + ", and nothing since shows it mended.");
    }

    /** A hint's subject is the file system's kind, and then whatever its line names: a target, a server, or both. */
    private static boolean answers(Fact line, String subject) {
        if (!line.is(Kind.KERNEL_FILESYSTEM_BACK)) {
            return line.is(Kind.KERNEL_BOOT);
        }
        String back = requireNonNull(line.message().text());
        List<String> away = KernelFaults.serversIn(subject);
        return back.startsWith(subject.split(" ", -1)[0])
                && (away.isEmpty() || KernelFaults.serversIn(back).contains(away.get(0)));
    }
}

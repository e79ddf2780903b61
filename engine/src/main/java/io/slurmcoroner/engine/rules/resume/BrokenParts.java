package io.slurmcoroner.engine.rules.resume;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.rules.diagnosis.Clue;
import io.slurmcoroner.engine.rules.hang.NodeHang;
import io.slurmcoroner.engine.text.Causes;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.Cause;
import io.slurmcoroner.schemas.Hint;
import io.slurmcoroner.schemas.ResumeCode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What the evidence names as failed on a node, and whether anything later shows it mended. */
public final class BrokenParts {
    /** A job can run on for hours on a broken part before somebody kills it. */
    private static final long LONGEST_BEFORE = Duration.ofHours(24).toMillis();

    /** NCCL waits ten minutes for a GPU that is gone. */
    private static final long SHORTEST_BEFORE = Duration.ofMinutes(15).toMillis();

    private static final Set<String> FILLERS = Set.of("server", "at");
    private static final int MOST_NAMED = 5;

    /** @param subject the file system with its server, or the device */
    private record Fault(Cause cause, String subject, long at) {}

    private final List<Fault> faults = new ArrayList<>();

    /** From when the kernel's lines bear on a hang's node. */
    public static long since(NodeHang hang) {
        long killedAt = hang.from();
        Fact start = hang.hang() == null ? null : hang.hang().job().start();
        return Math.max(
                killedAt - LONGEST_BEFORE,
                Math.min(killedAt - SHORTEST_BEFORE, start == null || !start.timed() ? killedAt : start.at()));
    }

    public static boolean bearsOn(Fact line) {
        return isOutright(line) || line.is(Kind.KERNEL_FILESYSTEM_BACK) || line.is(Kind.KERNEL_BOOT);
    }

    /** Whether it is a fault however long before or after a kill it comes. */
    private static boolean isOutright(Fact line) {
        String text = line.line().text();
        return line.is(Kind.KERNEL_GPU)
                || (line.is(Kind.KERNEL_FILESYSTEM)
                        && (text.contains(" not responding") || text.contains(" was lost")));
    }

    /** Where only a record's hints are left, which do not say whether anything was mended. */
    public static ResumeEvidence asHinted(List<Hint> hints) {
        BrokenParts parts = new BrokenParts();
        parts.add(
                hints.stream()
                        .map(hint -> new Clue(hint.getCause(), hint.getBecause(), hint.getSubject(), List.of()))
                        .toList(),
                0);
        return parts.judge(List.of(), true);
    }

    /** Takes a hang's likely causes. A blocked task that points at nothing names no part. */
    public void add(List<Clue> clues, long noticedAt) {
        for (Clue clue : clues) {
            if ((clue.cause() == Cause.gpu || clue.cause() == Cause.filesystem) && clue.subject() != null) {
                List<Fact> own = Evidence.all(
                        clue.lines(),
                        line -> clue.subject().equals(line.message().text()));
                faults.add(new Fault(
                        clue.cause(),
                        clue.subject(),
                        own.isEmpty() ? noticedAt : own.get(own.size() - 1).at()));
            }
        }
    }

    /**
     * @param onHost the sorted lines of the node's hosts that bear on it
     * @param whole false if there were too many to read
     */
    public ResumeEvidence judge(List<Fact> onHost, boolean whole) {
        for (Fact line : Evidence.all(onHost, BrokenParts::isOutright)) {
            faults.add(new Fault(
                    line.is(Kind.KERNEL_GPU) ? Cause.gpu : Cause.filesystem,
                    requireNonNull(line.message().text()),
                    line.at()));
        }
        List<Fact> mends = Evidence.all(onHost, line -> !isOutright(line));
        Map<String, Fault> latest = new TreeMap<>();
        faults.forEach(
                fault -> latest.merge(fault.subject(), fault, (one, other) -> one.at() >= other.at() ? one : other));
        ResumeEvidence found = whole
                ? ResumeEvidence.NONE
                : ResumeEvidence.against(
                        ResumeCode.fault, "Its host has logged too many errors to tell whether a part has failed.");
        for (Fault fault : latest.values()) {
            Fact mend = Evidence.first(mends, line -> line.at() >= fault.at() && mends(line, fault));
            String name = Causes.name(fault.cause(), fault.subject());
            if (mend == null && found.against().size() < MOST_NAMED) {
                found = found.and(ResumeEvidence.against(
                        ResumeCode.fault, "The evidence points at " + name + ", and nothing since shows it mended."));
            } else if (mend != null && found.inFavour().size() < MOST_NAMED) {
                found = found.and(ResumeEvidence.inFavour(
                        mend.is(Kind.KERNEL_BOOT)
                                ? "It has booted since the fault."
                                : Text.shorten(fault.subject(), 80) + " has answered again."));
            }
        }
        return found;
    }

    /** A subject is the file system's kind, and then whatever its line names: a target, a server, or both. */
    private static boolean mends(Fact line, Fault fault) {
        if (line.is(Kind.KERNEL_BOOT)) {
            return true;
        }
        List<String> away = namesIn(fault.subject());
        List<String> back = namesIn(requireNonNull(line.message().text()));
        return away.get(0).equals(back.get(0)) && (away.size() == 1 || back.contains(away.get(1)));
    }

    private static List<String> namesIn(String subject) {
        return Stream.of(subject.split(" ", -1))
                .filter(word -> !FILLERS.contains(word))
                .toList();
    }
}

package io.slurmcoroner.engine.rules.part;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.explain.Catalogue;
import io.slurmcoroner.engine.explain.DeviceLine;
import io.slurmcoroner.engine.explain.Weight;
import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.rules.diagnosis.HostLines;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.schemas.Part;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which parts a host's kernel says have failed, and what shows them mended. The catalogue has the wordings. */
public final class KernelFaults {
    /** How long before a failure a fault counts: NCCL waits ten minutes for a GPU that is gone. */
    public static final long BEFORE_FAILURE = Duration.ofMinutes(15).toMillis();

    /** How long after a boot a port that reports no link is taken to be unused. No earlier line changes a fault. */
    public static final long LOOKS_BACK = Duration.ofMinutes(15).toMillis();

    /** How far from a fault its serial number and the driver's verdict can stand. No later line changes a fault. */
    public static final long LOOKS_AHEAD = Duration.ofMinutes(1).toMillis();

    private static final long SAME_REPORT = 1000;

    /** In one host's minute, of its own devices with what is said of each. Eight GPUs that fail together need about 40. */
    private static final int MOST_OF_DEVICES = 64;

    /** A node can lose hundreds of file servers at once, and every node of the cluster with it. */
    private static final int MOST_SERVERS_LOST = 8;

    /** Those that were lost over several minutes come back in one. */
    private static final int MOST_SERVERS_BACK = 32;

    private static final Set<String> FILLERS = Set.of("server", "at");

    private static final Comparator<DeviceLine> BY_DEVICE = Comparator.comparing(
                    (DeviceLine says) -> says.weight() == Weight.LABEL)
            .thenComparing(says -> String.valueOf(says.device()))
            .thenComparing(DeviceLine::weight)
            .thenComparing(DeviceLine::toString);

    private record Said(Fact line, DeviceLine says) {
        long at() {
            return line.at();
        }

        boolean is(Weight weight) {
            return says.weight() == weight;
        }

        boolean isAbout(Said other) {
            return says.part() == other.says.part() && Objects.equals(says.device(), other.says.device());
        }
    }

    private final List<Said> said = new ArrayList<>();
    private final List<Fact> boots;

    private KernelFaults(List<Fact> sorted, Catalogue catalogue) {
        boots = Evidence.all(sorted, line -> line.is(Kind.KERNEL_BOOT));
        for (Fact line : sorted) {
            DeviceLine says = read(line, catalogue);
            if (says != null) {
                said.add(new Said(line, says));
            }
        }
    }

    /** One fault for each line that tells of one, in order. It is whole if its neighbours are among the lines. */
    public static List<PartFault> in(List<Fact> sortedHostLines, Catalogue catalogue) {
        KernelFaults all = new KernelFaults(sortedHostLines, catalogue);
        return all.said.stream()
                .filter(each ->
                        each.says().weight().isFault() && !(each.is(Weight.FAULT_IF_UP) && all.wasNeverUp(each)))
                .map(all::fault)
                .toList();
    }

    /** The faults within a time, for which it reads their neighbours too. */
    public static List<PartFault> between(HostLines host, long from, long to, Catalogue catalogue) {
        return in(host.between(from - LOOKS_BACK, to + LOOKS_AHEAD), catalogue).stream()
                .filter(fault -> fault.at() >= from && fault.at() <= to)
                .toList();
    }

    /**
     * Of the many lines that one failure makes, the one to name. A device goes before the bus that lost it, and both before a
     * file server that the node can no longer reach; then the earliest. It gets the most that its device's lines call for.
     */
    public static @Nullable PartFault chief(List<PartFault> faults) {
        PartFault first = faults.stream()
                .min(Comparator.comparing((PartFault fault) -> !fault.isOfNode())
                        .thenComparing(fault -> fault.part() == Part.board || fault.part() == Part.software)
                        .thenComparing(fault -> fault.device() == null)
                        .thenComparing(PartFault::line))
                .orElse(null);
        if (first == null) {
            return null;
        }
        List<PartFault> ofDevice = faults.stream().filter(first::isOfSameDevice).toList();
        return new PartFault(
                first.part(),
                first.device(),
                ofDevice.stream()
                        .map(PartFault::serial)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null),
                Collections.max(ofDevice.stream().map(PartFault::remedy).toList()),
                first.line());
    }

    /** Whether a line shows the part working again. One from before the fault never does. */
    public static boolean mends(Fact line, PartFault fault, Catalogue catalogue) {
        if (line.at() < fault.at() || !line.canEnd(fault.line())) {
            return false;
        }
        if (line.is(Kind.KERNEL_BOOT)) {
            // The journal gives all the early lines of a boot one time, and a fault among them came after its first.
            return line.at() > fault.at();
        }
        DeviceLine says = read(line, catalogue);
        if (says == null
                || !says.weight().isMend()
                || says.part() != fault.part()
                || (says.remedy() != null && fault.remedy().compareTo(says.remedy()) > 0)
                || (says.weight() == Weight.STARTED && line.at() == fault.at())) {
            return false;
        }
        return fault.device() == null
                ? fault.isOfNode() || fileSystemOf(line).equals(fileSystemOf(fault.line()))
                : says.names().contains(fault.device());
    }

    /** Whether it tells of a fault, as far as one line can: only {@link #in} knows a port that was never up. */
    public static boolean isFault(Fact line, Catalogue catalogue) {
        DeviceLine says = read(line, catalogue);
        return says != null && says.weight().isFault();
    }

    /** Whether it is a fault, a mend, a verdict or a serial number. */
    public static boolean bearsOn(Fact line, Catalogue catalogue) {
        return line.is(Kind.KERNEL_BOOT) || read(line, catalogue) != null;
    }

    /** The first and the last line of each thing that is said of a device. They are the same in any order of arrival. */
    public static List<Fact> bounded(List<Fact> sorted, Catalogue catalogue) {
        Map<DeviceLine, Fact[]> ends = new HashMap<>();
        for (Said each : new KernelFaults(sorted, catalogue).said) {
            ends.computeIfAbsent(each.says(), first -> new Fact[] {each.line(), each.line()})[1] = each.line();
        }
        return Evidence.sorted(
                firstOf(ends, says -> says.part() != Part.filesystem, MOST_OF_DEVICES),
                firstOf(
                        ends,
                        says -> says.part() == Part.filesystem && says.weight().isFault(),
                        MOST_SERVERS_LOST),
                firstOf(
                        ends,
                        says -> says.part() == Part.filesystem && !says.weight().isFault(),
                        MOST_SERVERS_BACK));
    }

    private static List<Fact> firstOf(Map<DeviceLine, Fact[]> ends, Predicate<DeviceLine> which, int most) {
        return ends.entrySet().stream()
                .filter(each -> which.test(each.getKey()))
                .sorted(Map.Entry.comparingByKey(BY_DEVICE))
                .limit(most)
                .flatMap(each -> Stream.of(each.getValue()))
                .toList();
    }

    private static @Nullable DeviceLine read(Fact line, Catalogue catalogue) {
        DeviceLine says = catalogue.deviceIn(line);
        if (says == null || !says.weight().bearsOnFaults()) {
            return null;
        }
        boolean ofServer = line.is(Kind.KERNEL_FILESYSTEM) || line.is(Kind.KERNEL_FILESYSTEM_BACK);
        return ofServer && says.names().isEmpty()
                ? new DeviceLine(
                        says.weight(),
                        says.part(),
                        says.remedy(),
                        serversIn(line.message().text()),
                        null)
                : says;
    }

    /** The parser gives a file system's kind, and then whatever its line names: a target, a server, or both. */
    public static List<String> serversIn(@Nullable String subject) {
        return Stream.of(String.valueOf(subject).split(" ", -1))
                .skip(1)
                .filter(word -> !FILLERS.contains(word))
                .toList();
    }

    private static String fileSystemOf(Fact line) {
        return String.valueOf(line.message().text()).split(" ", -1)[0];
    }

    private PartFault fault(Said fault) {
        List<Said> near = within(fault.at() - LOOKS_AHEAD, fault.at() + LOOKS_AHEAD);
        Said verdict = fault;
        String serial = fault.says().serial();
        for (Said other : near) {
            if (other.is(Weight.VERDICT) && other.isAbout(fault)) {
                verdict = other;
            }
            if (serial == null && other.says().serial() != null && isSerialOf(other, fault, near)) {
                serial = other.says().serial();
            }
        }
        return new PartFault(
                requireNonNull(fault.says().part()),
                fault.says().device(),
                serial,
                requireNonNull(verdict.says().remedy()),
                fault.line());
    }

    /** A number with no address is that of the device that was named just before. A wrong one is worse than none. */
    private static boolean isSerialOf(Said serial, Said fault, List<Said> near) {
        if (serial.says().device() != null
                || serial.says().part() != fault.says().part()) {
            return serial.isAbout(fault);
        }
        List<Said> named = near.stream()
                .filter(other -> other.says().part() == serial.says().part()
                        && other.says().device() != null
                        && Math.abs(other.at() - serial.at()) <= SAME_REPORT)
                .toList();
        long labelledAt = named.stream()
                .filter(other -> other.is(Weight.LABEL) && other.at() <= serial.at())
                .mapToLong(Said::at)
                .max()
                .orElse(Long.MIN_VALUE);
        List<Said> owners = named.stream()
                .filter(other -> labelledAt == Long.MIN_VALUE || (other.is(Weight.LABEL) && other.at() == labelledAt))
                .toList();
        return !owners.isEmpty() && owners.stream().allMatch(fault::isAbout);
    }

    /** Whether the node or the adapter has just started, and the port has not reported a link since. */
    private boolean wasNeverUp(Said down) {
        long from = down.at() - LOOKS_BACK;
        Fact boot = Evidence.last(boots, line -> line.at() >= from && line.at() <= down.at());
        long startedAt = boot == null ? Long.MIN_VALUE : boot.at();
        long upAt = Long.MIN_VALUE;
        for (Said other : within(from, down.at())) {
            if (other.is(Weight.STARTED)
                    && down.says().names().contains(String.valueOf(other.says().device()))) {
                startedAt = Math.max(startedAt, other.at());
            } else if (other.is(Weight.MENDED) && other.isAbout(down) && other.at() < down.at()) {
                upAt = other.at();
            }
        }
        return startedAt > upAt;
    }

    private List<Said> within(long from, long to) {
        return said.subList(firstFrom(from), firstFrom(to + 1));
    }

    private int firstFrom(long time) {
        int low = 0;
        int high = said.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (said.get(middle).at() < time) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}

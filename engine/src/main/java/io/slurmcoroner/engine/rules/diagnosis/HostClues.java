package io.slurmcoroner.engine.rules.diagnosis;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.explain.Catalogue;
import io.slurmcoroner.engine.explain.DeviceLine;
import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.text.Terms;
import io.slurmcoroner.input.facts.Details;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.Cause;
import io.slurmcoroner.schemas.Part;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What the kernel and the probe say about why a process is stuck. */
final class HostClues {
    private static final int SHOWN = 3;
    private static final long SAME_TRACE = 2000;

    private record Code(Cause cause, String name, Pattern frames) {
        Code(Cause cause, String name, String frames) {
            this(cause, name, Pattern.compile(frames));
        }
    }

    private static final List<Code> CODE = List.of(
            new Code(Cause.filesystem, "Lustre", "_*(ll|cl|ptlrpc|ldlm|osc|mdc|lov|lmv|obd|vvp)_.*"),
            new Code(Cause.filesystem, "NFS", "_*(nfs\\d?|rpc)_.*"),
            new Code(Cause.filesystem, "GPFS", "(gpfs_|cxi[A-Z]).*"),
            new Code(Cause.filesystem, "FUSE", "_*fuse_.*|request_wait_answer"),
            new Code(Cause.filesystem, "Ceph", "_*ceph_.*"),
            new Code(Cause.filesystem, "BeeGFS", "_*(Fhgfs|beegfs_).*"),
            new Code(Cause.filesystem, Clue.LOCAL_DISK, "_*(xfs|xlog|ext4|jbd2)_.*"),
            new Code(Cause.gpu, "NVIDIA", "(nv|nvidia|uvm)_.*|_nv\\d+rm|os_acquire_\\w+"),
            new Code(Cause.gpu, "AMD GPU", "(amdgpu|kfd)_.*"));

    private HostClues() {}

    /** At most one clue for each cause. The probe looked at the very process, so it comes first. */
    static List<Clue> of(List<Fact> probed, List<Fact> onHost, Catalogue catalogue) {
        List<Fact> kernel = Evidence.all(onHost, line -> !isHarmlessToGpu(line, catalogue));
        Map<Cause, Clue> clues = new EnumMap<>(Cause.class);
        probed.forEach(fact -> fromProbe(fact).ifPresent(clue -> clues.putIfAbsent(clue.cause(), clue)));
        List<Fact> gpuFrames = Evidence.all(kernel, fact -> fact.is(Kind.KERNEL_GPU_FRAME));
        for (Kind kind : List.of(
                Kind.KERNEL_FILESYSTEM,
                Kind.KERNEL_FILESYSTEM_FRAME,
                Kind.KERNEL_GPU,
                Kind.KERNEL_GPU_FRAME,
                Kind.KERNEL_HUNG_TASK)) {
            // A hung task whose stack is in the GPU driver says nothing about file systems.
            List<Fact> lines = Evidence.all(
                    kernel,
                    fact -> kindOf(fact, catalogue) == kind
                            && (kind != Kind.KERNEL_HUNG_TASK
                                    || Evidence.nearest(gpuFrames, fact, SAME_TRACE) == null));
            if (!lines.isEmpty()) {
                Clue clue = fromKernel(kind, lines.subList(0, Math.min(SHOWN, lines.size())), catalogue);
                clues.merge(
                        clue.cause(),
                        clue,
                        (known, more) -> new Clue(
                                known.cause(),
                                known.because(),
                                known.subject(),
                                Evidence.sorted(known.lines(), more.lines())));
            }
        }
        // A blocked task that points at nothing says least.
        return clues.values().stream()
                .sorted(Comparator.comparing((Clue clue) -> clue.cause() == Cause.filesystem && clue.subject() == null))
                .toList();
    }

    /** A code that the catalogue does not know may be anything, and so stays a hint. */
    private static boolean isHarmlessToGpu(Fact line, Catalogue catalogue) {
        DeviceLine says = line.is(Kind.KERNEL_GPU) ? catalogue.deviceIn(line) : null;
        return says != null && !says.weight().isFault();
    }

    /** A fault that only the catalogue knows counts like one of the same part that the parser does. */
    private static Kind kindOf(Fact line, Catalogue catalogue) {
        DeviceLine says = line.is(Kind.KERNEL_DEVICE) ? catalogue.deviceIn(line) : null;
        if (says == null || !says.weight().isFault()) {
            return line.kind();
        }
        return says.part() == Part.gpu
                ? Kind.KERNEL_GPU
                : says.part() == Part.filesystem ? Kind.KERNEL_FILESYSTEM : line.kind();
    }

    private static String subjectOf(Fact line, Catalogue catalogue) {
        String parsed = line.message().text();
        if (parsed != null) {
            return parsed;
        }
        DeviceLine says = requireNonNull(catalogue.deviceIn(line));
        return Terms.of(requireNonNull(says.part())) + (says.device() == null ? "" : " " + says.device());
    }

    private static Clue fromKernel(Kind kind, List<Fact> lines, Catalogue catalogue) {
        Fact line = lines.get(0);
        boolean gpu = kind == Kind.KERNEL_GPU || kind == Kind.KERNEL_GPU_FRAME;
        boolean bare = line.is(Kind.KERNEL_HUNG_TASK);
        String because = bare
                ? "the kernel saw a task blocked, which is most often I/O, but names no file system: "
                : line.line().text().startsWith("mmfs: ")
                        ? "around the kill GPFS logged "
                        : "around the kill the kernel logged ";
        return new Clue(
                gpu ? Cause.gpu : Cause.filesystem,
                because + Text.quote(line),
                bare ? null : subjectOf(line, catalogue),
                lines);
    }

    private static Optional<Clue> fromProbe(Fact fact) {
        if (!(fact.message().details() instanceof Details.Probed process)) {
            return Optional.empty();
        }
        // The command's name is its owner's choice, so only the kernel's names count.
        List<String> frames = Stream.concat(Stream.ofNullable(process.wchan()), process.stack().stream())
                .toList();
        for (String frame : frames) {
            for (Code code : CODE) {
                if (code.frames().matcher(frame).matches()) {
                    String because = "the probe found process " + process.pid() + " in state " + process.state()
                            + ", waiting in " + frame + " (" + code.name() + ")";
                    return Optional.of(new Clue(code.cause(), because, code.name(), List.of()));
                }
            }
        }
        return Optional.empty();
    }
}

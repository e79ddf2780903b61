package io.slurmcoroner.input.parse;

import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The kernel's lines about hung tasks, file systems, GPUs and memory. A catalogue adds those of other hardware. */
final class KernelLine {
    private static final String LUSTRE = "Lustre";
    private static final String NFS = "NFS";
    private static final String GPFS = "GPFS";
    private static final String CEPH = "Ceph";
    private static final String BEEGFS = "BeeGFS";
    private static final String FUSE = "FUSE";
    private static final String NVIDIA = "NVIDIA";
    private static final String AMD = "amdgpu";
    private static final String BOOT = "boot";

    /** Kernel lines are short; this bounds the work of the patterns. */
    private static final int MAX_LENGTH = 1024;

    /**
     * A kind of trouble.
     *
     * @param start how the line begins
     * @param keyword what else it must hold; the longer of the two is what the sieve looks for
     */
    private record Trouble(String start, String keyword, Kind kind, String name) {}

    private static final List<Trouble> TROUBLES = List.of(
            new Trouble("INFO: task ", " blocked ", Kind.KERNEL_HUNG_TASK, ""),
            filesystem("LustreError: ", "", LUSTRE),
            filesystem("LNetError: ", "", LUSTRE),
            filesystem("Lustre: ", "Request sent has ", LUSTRE),
            filesystem("Lustre: ", " was lost", LUSTRE),
            filesystem("Lustre: ", " has timed out", LUSTRE),
            filesystem("Lustre: ", " was evicted", LUSTRE),
            filesystem("LNet: ", "Timed out ", LUSTRE),
            filesystem("nfs: server ", " not responding", NFS),
            filesystem("NFS: server ", " not responding", NFS),
            filesystem("lockd: server ", " not responding", NFS),
            filesystem("NFS: ", "state manager", NFS),
            filesystem("NFS: ", "Lock reclaim failed", NFS),
            filesystem("GPFS", "Deadman Switch", GPFS),
            filesystem("mmfs: ", "MMFS_PHOENIX", GPFS),
            filesystem("mmfs: ", "MMFS_SYSTEM_UNMOUNT", GPFS),
            filesystem("mmfs: ", "MMFS_DISKFAIL", GPFS),
            filesystem("mmfs: ", "MMFS_ABNORMAL_SHUTDOWN", GPFS),
            filesystem("mmfs: ", " expelled", GPFS),
            filesystem("mmfs: ", "Lost membership", GPFS),
            filesystem("mmfs: ", " is overdue", GPFS),
            filesystem("mmfs: ", "unmounted by the system", GPFS),
            filesystem("beegfs: ", "Receive timed out from", BEEGFS),
            filesystem("beegfs: ", "Receive failed from", BEEGFS),
            filesystem("beegfs: ", "Communication error", BEEGFS),
            filesystem("beegfs: ", "Retrying communication", BEEGFS),
            filesystem("beegfs: ", "Connect failed on all", BEEGFS),
            // The sieve needs seven characters, and a client's id may follow the colon.
            filesystem("ceph: m", " hung", CEPH),
            filesystem("ceph: [", " hung", CEPH),
            filesystem("ceph: ", "closed our session", CEPH),
            filesystem("ceph: ", "reconnect denied", CEPH),
            new Trouble("NVRM: Xid", "", Kind.KERNEL_GPU, NVIDIA),
            new Trouble("NVRM: ", "fallen off the bus", Kind.KERNEL_GPU, NVIDIA),
            new Trouble("amdgpu", "GPU reset begin", Kind.KERNEL_GPU, AMD),
            new Trouble("amdgpu", "MES failed to respond", Kind.KERNEL_GPU, AMD),
            new Trouble("amdgpu", "Failed to evict", Kind.KERNEL_GPU, AMD),
            new Trouble("amdgpu", " timeout, signaled seq", Kind.KERNEL_GPU, AMD),
            new Trouble("[drm:amdgpu", " timeout, signaled seq", Kind.KERNEL_GPU, AMD),
            new Trouble("[drm:", "MES failed to respond", Kind.KERNEL_GPU, AMD),
            new Trouble("nfs: server ", " OK", Kind.KERNEL_FILESYSTEM_BACK, NFS),
            new Trouble("NFS: server ", " OK", Kind.KERNEL_FILESYSTEM_BACK, NFS),
            new Trouble("lockd: server ", " OK", Kind.KERNEL_FILESYSTEM_BACK, NFS),
            new Trouble("nfs: server ", " is alive again", Kind.KERNEL_FILESYSTEM_BACK, NFS),
            new Trouble("Lustre: ", "Connection restored", Kind.KERNEL_FILESYSTEM_BACK, LUSTRE),
            new Trouble("Linux version ", "", Kind.KERNEL_BOOT, BOOT),
            error("nvidia-nvswitch", ": SXid ("),
            error("Out of memory: Kill", ""),
            error("Memory cgroup out of memory: Kill", ""),
            error("oom-kill:constraint", ""),
            error("Kernel panic - ", ""),
            error("", "soft lockup - CPU"),
            error("", "detected hard LOCKUP"),
            error("mce: [Hardware Error]", ""),
            error("{", "}[Hardware Error]"),
            error("", "I/O error, dev "));

    /** The clean-up after a kill, a contained memory error, and the faults that NVIDIA lays to the program first. */
    private static final List<String> HARMLESS_XIDS = List.of("): 13,", "): 31,", "): 43,", "): 45,", "): 94,");

    /** Refusals, which a server gives at once: not permitted, no such file, denied, exists, full, over quota. */
    private static final List<String> LUSTRE_ANSWERS = List.of("= -1", "= -2", "= -13", "= -17", "= -28", "= -122");

    /** The names of modules by what they belong to. */
    private static final Map<String, List<String>> MODULES = Map.of(
            LUSTRE,
            List.of("lustre", "ptlrpc", "obdclass", "osc", "mdc", "lov", "lmv", "lnet", "ko2iblnd"),
            NFS,
            List.of("nfs", "nfsv3", "nfsv4", "sunrpc", "lockd"),
            GPFS,
            List.of("mmfs26", "mmfslinux"),
            FUSE,
            List.of("fuse"),
            CEPH,
            List.of("ceph", "libceph"),
            BEEGFS,
            List.of("beegfs"),
            NVIDIA,
            List.of("nvidia", "nvidia_uvm", "nvidia_modeset", "nvidia_drm", "nvidia_peermem"),
            AMD,
            List.of("amdgpu"));

    /** Many kernels have FUSE built in, so its frames name no module. */
    private static final List<String> FUSE_FUNCTIONS =
            List.of("request_wait_answer", "fuse_simple_request", "fuse_request_send", "fuse_lock_inode");

    /** Compiled on the first kernel line. */
    private static final class Patterns {
        static final Pattern HUNG_TASK = Pattern.compile("INFO: task (.{1,64}):\\d+ blocked (?:in I/O wait )?for more");
        static final Pattern FRAME = Pattern.compile(
                "(?:\\[<\\p{XDigit}+>] +)?([\\w.]+)\\+0x\\p{XDigit}+/0x[0-9a-f]+(?: \\[(\\w+)(?: \\p{XDigit}+)?])?");
        static final Pattern LUSTRE_TARGET = Pattern.compile("\\b\\w{1,16}-(?:OST|MDT)\\p{XDigit}{4}");
        static final Pattern LUSTRE_SERVER = Pattern.compile("(?:\\d{1,3}\\.){3}\\d{1,3}@[a-z][a-z0-9]{1,8}");
        static final Pattern NFS_SERVER = Pattern.compile("server ([\\w.:-]{1,128})");
        static final Pattern PCI_ADDRESS = Pattern.compile("\\p{XDigit}{4}:\\p{XDigit}{2}:\\p{XDigit}{2}");
        static final Pattern XID = Pattern.compile("\\): (\\d{1,4})\\b");

        private Patterns() {}
    }

    private KernelLine() {}

    private static Trouble filesystem(String start, String keyword, String name) {
        return new Trouble(start, keyword, Kind.KERNEL_FILESYSTEM, name);
    }

    private static Trouble error(String start, String keyword) {
        return new Trouble(start, keyword, Kind.ERROR, "");
    }

    private static boolean blamesNothing(Trouble trouble, String text) {
        return trouble.kind() == Kind.ERROR
                || (trouble.name().equals(NVIDIA) && HARMLESS_XIDS.stream().anyMatch(text::contains))
                || (trouble.name().equals(LUSTRE) && LUSTRE_ANSWERS.stream().anyMatch(text::endsWith));
    }

    static List<String> keywords() {
        List<String> keywords = new ArrayList<>(FUSE_FUNCTIONS);
        for (Trouble trouble : TROUBLES) {
            String keyword = trouble.keyword();
            keywords.add(keyword.length() > trouble.start().length() ? keyword : trouble.start());
        }
        for (List<String> modules : MODULES.values()) {
            for (String module : modules) {
                // A short name needs the last digit of the frame's size in front to be long enough.
                for (int digit = 0; digit < 16 && module.length() < 5; digit++) {
                    keywords.add(Character.forDigit(digit, 16) + " [" + module + (module.length() < 4 ? "]" : ""));
                    keywords.add(Character.forDigit(digit, 16) + " [" + module + " ");
                }
                if (module.length() >= 5) {
                    keywords.add(" [" + module);
                }
            }
        }
        return keywords;
    }

    static @Nullable Message read(String line, int start) {
        for (Trouble trouble : TROUBLES) {
            if (line.startsWith(trouble.start(), start) && line.indexOf(trouble.keyword(), start) >= 0) {
                String text = ShapeValues.cut(line, start, line.length());
                if (!text.contains(" previous similar message")) {
                    return blamesNothing(trouble, text)
                            ? Message.of(Kind.ERROR, text.startsWith("oom-kill:") ? ErrorLine.jobIn(text) : null, null)
                            : message(trouble.kind(), subject(trouble, text));
                }
            }
        }
        return line.length() - start < MAX_LENGTH && line.indexOf("+0x", start) > 0 ? frame(line, start) : null;
    }

    private static @Nullable String subject(Trouble trouble, String text) {
        String name = trouble.name();
        return switch (name) {
            case LUSTRE ->
                name + found(" ", Patterns.LUSTRE_TARGET, text) + found(" at ", Patterns.LUSTRE_SERVER, text);
            case NFS -> name + found(" server ", Patterns.NFS_SERVER, text);
            case NVIDIA, AMD -> "GPU" + found(" ", Patterns.PCI_ADDRESS, text) + found(", Xid ", Patterns.XID, text);
            case GPFS, CEPH, BEEGFS, BOOT -> name;
            default -> {
                Matcher task = Patterns.HUNG_TASK.matcher(text);
                yield task.lookingAt() ? task.group(1) : null;
            }
        };
    }

    private static String found(String lead, Pattern pattern, String text) {
        Matcher matcher = pattern.matcher(text);
        return matcher.find() ? lead + matcher.group(matcher.groupCount()) : "";
    }

    /** A frame marked {@code ?} is only a stale address on the stack, and does not match. */
    private static @Nullable Message frame(String line, int start) {
        Matcher frame = Patterns.FRAME.matcher(line.substring(start).strip());
        if (!frame.matches()) {
            return null;
        }
        String module = frame.group(2);
        if (module == null) {
            boolean fuse = FUSE_FUNCTIONS.stream().anyMatch(frame.group(1)::contains);
            return fuse ? message(Kind.KERNEL_FILESYSTEM_FRAME, FUSE) : null;
        }
        for (Map.Entry<String, List<String>> owner : MODULES.entrySet()) {
            if (owner.getValue().contains(module)) {
                boolean gpu = owner.getKey().equals(NVIDIA) || owner.getKey().equals(AMD);
                return message(gpu ? Kind.KERNEL_GPU_FRAME : Kind.KERNEL_FILESYSTEM_FRAME, owner.getKey());
            }
        }
        return null;
    }

    private static @Nullable Message message(Kind kind, @Nullable String text) {
        return text == null ? null : new Message(kind, null, null, null, null, null, null, text, null, null);
    }
}

package io.slurmcoroner.input.snapshot.read;

import static java.util.Objects.requireNonNullElse;

import io.slurmcoroner.input.snapshot.NodeSnapshot;
import io.slurmcoroner.input.snapshot.PollJson;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a node's state says about its being out: {@code IDLE+DRAIN} from scontrol, or {@code drng*} from sinfo.
 *
 * @param guessed whether the output says only that the node is out, and not how
 */
record NodeFlags(
        boolean down,
        boolean drain,
        boolean fail,
        boolean rebooting,
        boolean guessed,
        boolean completing,
        boolean draining,
        boolean unreachable) {
    private static final String SUFFIXES = "*$@^~#%!-";
    private static final Set<String> DRAIN =
            Set.of("DRAIN", "DRAINED", "DRAINING", "DRNG", "INVAL", "INVALID", "INVALID_REG");
    private static final Set<String> FAIL = Set.of("FAIL", "FAILING", "FAILG");
    private static final Set<String> STILL_BUSY = Set.of("DRAINING", "DRNG", "FAILING", "FAILG");
    private static final Set<String> REBOOT = Set.of("REBOOT", "BOOT", "REBOOT_REQUESTED", "REBOOT_ISSUED");
    private static final Set<String> OTHER_BASES =
            Set.of(("DOWN IDLE MIXED MIX ALLOCATED ALLOC COMPLETING COMP UNKNOWN UNK"
                            + " FUTURE FUTR ERROR ERR MAINT RESERVED RESV PLANNED PLND BLOCKED BLOCK PERFCTRS NPC CLOUD"
                            + " POWER_DOWN POWERED_DOWN POWERING_DOWN POW_DN POWER_UP POWERING_UP POW_UP")
                    .split(" ", -1));

    /** The reasons with which Slurm itself sets a node DOWN. */
    private static final Pattern SETS_DOWN = Pattern.compile(
            "^(?:Not responding|Node unexpectedly re|ResumeTimeout reache|NO NETWORK ADDRESS)|reboot (?:issued|timed out)$");

    private static final Pattern GPUS =
            Pattern.compile("(?:^|,)(?:gres[:/])?gpu(?::([^,():]+))??(?::no_consume)?(?::(\\d{1,4}))?(?=[,(]|$)");

    /** A MIG slice's type, such as {@code a100_3g.20gb}, says how many sevenths of a GPU it has. */
    private static final Pattern SLICE = Pattern.compile("(?<!\\d)([1-7])g\\.\\d+gb");

    private static final int SEVENTHS = 7;

    /** Null if it is no state. Flags of later releases are passed over. */
    static @Nullable NodeFlags of(String state) {
        String[] parts = state.toUpperCase(Locale.ROOT).split("\\+", -1);
        boolean down = false;
        boolean drain = false;
        boolean fail = false;
        boolean rebooting = false;
        boolean completing = false;
        boolean draining = false;
        boolean unreachable = false;
        for (int i = 0; i < parts.length; i++) {
            int end = parts[i].length();
            while (end > 0 && SUFFIXES.indexOf(parts[i].charAt(end - 1)) >= 0) {
                end--;
            }
            String snapshot = parts[i].substring(0, end);
            String suffix = parts[i].substring(end);
            if (i == 0
                    && !(DRAIN.contains(snapshot)
                            || FAIL.contains(snapshot)
                            || REBOOT.contains(snapshot)
                            || OTHER_BASES.contains(snapshot))) {
                return null;
            }
            // sinfo prints "reboot^" in place of the DOWN that issuing a reboot sets.
            down |= snapshot.equals("DOWN") || suffix.contains("^");
            drain |= DRAIN.contains(snapshot);
            fail |= FAIL.contains(snapshot);
            completing |= snapshot.equals("COMPLETING") || snapshot.equals("COMP");
            draining |= STILL_BUSY.contains(snapshot);
            unreachable |= snapshot.startsWith("INVAL") || snapshot.equals("NOT_RESPONDING") || suffix.contains("*");
            rebooting |= REBOOT.contains(snapshot) || suffix.contains("@") || suffix.contains("^");
        }
        return new NodeFlags(down, drain, fail, rebooting, false, completing, draining, unreachable);
    }

    /** For output that shows why a node is out, and no state. */
    static NodeFlags guessedFrom(String reason) {
        boolean down = SETS_DOWN.matcher(reason).find();
        return new NodeFlags(down, !down, false, reason.endsWith("reboot issued"), true, false, false, false);
    }

    /** The GPUs in a list such as {@code gpu:a100:4(S:0-1),mps:400}. */
    static int gpusIn(String gres) {
        int sevenths = 0;
        for (Matcher gpu = GPUS.matcher(gres); gpu.find(); ) {
            Matcher slice = SLICE.matcher(requireNonNullElse(gpu.group(1), ""));
            sevenths += (gpu.group(2) == null ? 1 : Integer.parseInt(gpu.group(2)))
                    * (slice.find() ? Integer.parseInt(slice.group(1)) : SEVENTHS);
        }
        return (sevenths + SEVENTHS - 1) / SEVENTHS;
    }

    boolean isOut() {
        return down || drain || fail;
    }

    /** A node in service keeps no reason. */
    NodeSnapshot snapshot(String nodes, ShownReason reason, @Nullable Integer gpus) {
        if (!isOut()) {
            return NodeSnapshot.inService(nodes, rebooting, gpus).flagged(completing, false, false);
        }
        String text = bounded(reason.text(), PollJson.MAX_REASON);
        boolean cut = text != null && (reason.cut() || text.length() >= PollJson.MAX_REASON - 1);
        return new NodeSnapshot(
                nodes,
                down,
                drain,
                fail,
                rebooting,
                text,
                bounded(reason.by(), PollJson.MAX_NAME),
                reason.at(),
                cut,
                gpus,
                guessed,
                completing,
                draining,
                unreachable);
    }

    private static @Nullable String bounded(@Nullable String text, int most) {
        if (text == null || text.isBlank()) {
            return null;
        }
        if (text.length() <= most) {
            return text;
        }
        return text.substring(0, Character.isHighSurrogate(text.charAt(most - 1)) ? most - 1 : most);
    }
}

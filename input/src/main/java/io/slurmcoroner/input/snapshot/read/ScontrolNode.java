package io.slurmcoroner.input.snapshot.read;

import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.snapshot.NodeSnapshot;
import java.time.ZoneId;
import java.util.Collections;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads one record of {@code scontrol show node}, on one line or several, whole or grepped. */
final class ScontrolNode {
    /** What scontrol puts in front of a reason's later lines. */
    static final String NEXT_LINE = " ".repeat(8);

    private static final String LATER_FIELD =
            "\\s(?:Comment|Extra|ReservationName|InstanceId|InstanceType|TLSCert\\w{0,20}|Topology|Parameters)=";
    private static final Pattern LATER_FIELDS = Pattern.compile(LATER_FIELD);
    /** A reason may hold brackets of its own. Slurm's is the one that ends the reason's first line. */
    private static final Pattern AUTHOR = Pattern.compile("\\s\\[([^\\s\\[\\]]{1,128})@([^@\\[\\]\\n]{1,40})]"
            + "(?=\\s*+$|" + NEXT_LINE + "|\\s{0,8}" + LATER_FIELD + "|\\n)");

    private static final Pattern ANY_AUTHOR = Pattern.compile("\\s\\[([^\\s\\[\\]]{1,128})@(\\d[\\dT:-]{8,18})]");

    /** slurm.conf and {@code scontrol update} have {@code NodeName=} and {@code State=} too, but none of these. */
    private static final Set<String> ONLY_SHOWN =
            Set.of("Arch", "CPUAlloc", "CPUTot", "AllocMem", "Owner", "Partitions", "BootTime", "CfgTRES");

    private static final Set<String> GREPPED = Set.of("NodeName", "State");

    private ScontrolNode() {}

    static boolean endsWithAuthor(String text) {
        return AUTHOR.matcher(" " + text).find();
    }

    /** Null if the record does not show whether the node is out. */
    static @Nullable NodeSnapshot read(ScontrolFields fields, ZoneId zone) {
        String name = fields.get("NodeName");
        ShownReason reason = reason(fields.fromReason(), zone);
        if (name == null || !HostList.isName(name) || !(isShown(fields) || reason.by() != null)) {
            return null;
        }
        NodeFlags flags = flags(fields, reason);
        String gres = fields.whole("Gres");
        return flags == null ? null : flags.snapshot(name, reason, gres == null ? null : NodeFlags.gpusIn(gres));
    }

    /** Of a record that cannot be read: false where grep may have left the state out on purpose. */
    static boolean looksCutOff(ScontrolFields fields) {
        boolean begun =
                fields.get("State") != null ? fields.keys().size() > GREPPED.size() : fields.get("CPUAlloc") != null;
        return isShown(fields) && (begun || fields.fromReason() != null);
    }

    /** Whether the record is one that {@code scontrol show} printed. */
    private static boolean isShown(ScontrolFields fields) {
        String reason = fields.fromReason();
        return !Collections.disjoint(fields.keys(), ONLY_SHOWN)
                || (GREPPED.containsAll(fields.keys()) && (reason == null || !reason.startsWith("\"")));
    }

    private static @Nullable NodeFlags flags(ScontrolFields fields, ShownReason reason) {
        String state = fields.get("State");
        if (state == null) {
            return reason.text() == null || reason.by() == null ? null : NodeFlags.guessedFrom(reason.text());
        }
        NodeFlags flags = NodeFlags.of(state);
        // "IDLE" may be all that is left of "IDLE+DRAIN".
        boolean whole = fields.whole("State") != null || (fields.keys().equals(GREPPED) && !state.contains("+"));
        return flags != null && (flags.isOut() || whole) ? flags : null;
    }

    private static ShownReason reason(@Nullable String rest, ZoneId zone) {
        if (rest == null) {
            return ShownReason.NONE;
        }
        Matcher author = AUTHOR.matcher(rest);
        if (author.find()) {
            String later = beforeLaterFields(rest.substring(author.end()));
            return signed(rest, author, later.startsWith(NEXT_LINE) ? later : "", zone);
        }
        author = ANY_AUTHOR.matcher(rest);
        if (author.find()) {
            return signed(rest, author, "", zone);
        }
        // Slurm nearly always adds its bracket, so the end is likely missing.
        return new ShownReason(oneLine(beforeLaterFields(rest)), null, null, true);
    }

    private static ShownReason signed(String rest, Matcher author, String laterLines, ZoneId zone) {
        String text = oneLine(rest.substring(0, author.start())) + laterLines.replace(NEXT_LINE, " ");
        return new ShownReason(oneLine(text), author.group(1), SlurmTime.ofField(author.group(2), zone), false);
    }

    private static String beforeLaterFields(String text) {
        Matcher later = LATER_FIELDS.matcher(text);
        return later.find() ? text.substring(0, later.start()) : text;
    }

    private static String oneLine(String text) {
        return text.replace('\n', ' ').strip();
    }
}

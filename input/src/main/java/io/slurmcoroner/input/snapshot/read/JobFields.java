package io.slurmcoroner.input.snapshot.read;

import static java.util.Objects.requireNonNullElse;

import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.facts.RunState;
import io.slurmcoroner.input.snapshot.JobRow;
import io.slurmcoroner.input.text.Text;
import java.time.ZoneId;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes a row of a job's fields, under the names that sacct, squeue or scontrol give them, in capitals. */
final class JobFields {
    static final String ID = "JOBID";
    static final String STATE = "STATE";
    static final String REASON = "REASON";
    static final String NODES = "NODELIST";

    /** A column may cut a range of tasks or a step's name short, and then ends it with a plus. */
    static final Pattern JOB = Pattern.compile(
            "(\\d{1,10}(?:[_+]\\d{1,10}|_\\[[\\d,:%.-]{0,2000}+]?)?)(?:\\.([a-z]{0,11}|\\d{1,10}(?:\\+\\d{1,4})?))?(\\+)?");

    private static final Map<String, String> OTHER_NAMES = Map.ofEntries(
            Map.entry("ST", STATE),
            Map.entry("JOBSTATE", STATE),
            Map.entry("NAME", "JOBNAME"),
            Map.entry("STARTTIME", "START"),
            Map.entry("START_TIME", "START"),
            Map.entry("ENDTIME", "END"),
            Map.entry("END_TIME", "END"),
            Map.entry("TIME", "ELAPSED"),
            Map.entry("RUNTIME", "ELAPSED"),
            Map.entry("TIME_LIMIT", "TIMELIMIT"),
            Map.entry("TIME_LIMI", "TIMELIMIT"),
            Map.entry("FAILEDNO", "FAILEDNODE"),
            Map.entry("NODES", "NNODES"),
            Map.entry("NUMNODES", "NNODES"),
            Map.entry("TRES", "ALLOCTRES"),
            Map.entry("MINMEMORYNODE", "REQMEM"));

    private static final Set<RunState> GOING_ON = EnumSet.range(RunState.PENDING, RunState.RESIZING);
    private static final List<String> STEPS = List.of("batch", "extern", "interactive");
    private static final Pattern EXIT = Pattern.compile("(\\d{1,3})(?::(\\d{1,3}))?");
    private static final Pattern CANCELLED_BY = Pattern.compile("CANCELLED by (\\d{1,10})");
    private static final Pattern SPAN = Pattern.compile("(?:(\\d{1,4})-)?(?:(\\d{1,4}):)?(\\d{1,2}):(\\d\\d)");
    private static final Pattern NUMBER = Pattern.compile("(\\d{1,9})");
    private static final Pattern LONG_NUMBER = Pattern.compile("(\\d{1,10})(?:\\.\\S*)?");
    private static final Pattern NAME = Pattern.compile("([\\w.@,-]{1,128})(?:\\(\\d+\\))?");
    private static final Pattern UID_BEHIND_NAME = Pattern.compile("[^()]+\\((\\d{1,10})\\)");
    private static final Pattern MEMORY = Pattern.compile("([\\d.]{1,16}[KMGT][nc]?)");
    private static final Pattern GPUS = Pattern.compile(".*\\bgres/gpu=(\\d{1,6})(?:,.*)?");
    private static final Pattern NODE_COUNT = Pattern.compile(".*\\bnode=(\\d{1,6})(?:,.*)?");
    private static final int LONGEST_REASON = 300;

    private final Map<String, String> fields;

    private JobFields(Map<String, String> fields) {
        this.fields = fields;
    }

    static String nameOf(String written) {
        String name = written.strip().toUpperCase(Locale.ROOT);
        return OTHER_NAMES.getOrDefault(name, name);
    }

    /** Null if the id, the state or the exit code is none, or the id is cut short. */
    static @Nullable JobRow read(
            JobRow.Origin origin, @Nullable String cluster, Map<String, String> fields, ZoneId zone) {
        return new JobFields(fields).row(origin, cluster, zone);
    }

    private @Nullable JobRow row(JobRow.Origin origin, @Nullable String cluster, ZoneId zone) {
        Matcher id = JOB.matcher(fields.getOrDefault(ID, text("JOBIDRAW")));
        RunState state = RunState.of(text(STATE));
        Matcher exit = EXIT.matcher(text("EXITCODE"));
        boolean hasExit = exit.matches();
        if (!id.matches()
                || (id.group(3) != null && id.group(2) == null && !id.group(1).contains("["))
                || (state == null && fields.containsKey(STATE))
                || (!hasExit && !text("EXITCODE").isEmpty())) {
            return null;
        }
        String reason = text(REASON);
        boolean reasonCut = reason.endsWith("+") || reason.length() > LONGEST_REASON;
        reason = Text.shorten(reason.replaceFirst("\\+$", "").replace('\n', ' '), LONGEST_REASON);
        String nodeCount =
                requireNonNullElse(part("NNODES", NUMBER), requireNonNullElse(part("ALLOCTRES", NODE_COUNT), ""));
        String gpus = part("ALLOCTRES", GPUS);
        String uid = fields.containsKey("UID") ? part("UID", LONG_NUMBER) : part("USER", UID_BEHIND_NAME);
        return new JobRow(
                origin,
                fields.containsKey("CLUSTER") ? part("CLUSTER", NAME) : cluster,
                wholeRange(id.group(1)),
                number(part("JOBIDRAW", LONG_NUMBER)),
                stepOf(id.group(2), id.group(3) != null),
                state,
                number(part(STATE, CANCELLED_BY)),
                hasExit ? Integer.valueOf(exit.group(1)) : null,
                hasExit && exit.group(2) != null ? Integer.valueOf(exit.group(2)) : null,
                reason.isEmpty() ? null : reason,
                reasonCut,
                state == RunState.PENDING ? null : SlurmTime.ofField(text("START"), zone),
                GOING_ON.contains(state) ? null : SlurmTime.ofField(text("END"), zone),
                seconds("ELAPSED"),
                seconds("TIMELIMIT"),
                wholeNodes(text(NODES)),
                text(NODES).endsWith("+"),
                HostList.isName(text("FAILEDNODE")) ? text("FAILEDNODE") : null,
                nodeCount.isEmpty() ? null : Integer.valueOf(nodeCount),
                gpus == null ? null : Integer.valueOf(gpus),
                part("USER", NAME),
                number(uid),
                part("ACCOUNT", NAME),
                part("PARTITION", NAME),
                part("REQMEM", MEMORY),
                part("MAXRSS", MEMORY));
    }

    private String text(String name) {
        return fields.getOrDefault(name, "");
    }

    private @Nullable String part(String name, Pattern form) {
        Matcher value = form.matcher(text(name));
        return value.matches() ? value.group(1) : null;
    }

    private static @Nullable Long number(@Nullable String digits) {
        return digits == null ? null : Long.valueOf(digits);
    }

    private @Nullable Long seconds(String name) {
        Matcher span = SPAN.matcher(text(name));
        if (!span.matches()) {
            return null;
        }
        long hours = 24 * Long.parseLong(requireNonNullElse(span.group(1), "0"))
                + Long.parseLong(requireNonNullElse(span.group(2), "0"));
        return (hours * 60 + Long.parseLong(span.group(3))) * 60 + Long.parseLong(span.group(4));
    }

    /** A range that is cut short ends in "...", since it may hold any further task. */
    private static String wholeRange(String job) {
        return job.contains("[") && !job.endsWith("]") ? job.replaceFirst("\\.*$", "") + "...]" : job;
    }

    private static @Nullable String stepOf(@Nullable String shown, boolean cut) {
        if (shown == null || shown.isEmpty()) {
            return shown;
        }
        if (Character.isDigit(shown.charAt(0))) {
            return cut ? "" : shown;
        }
        return STEPS.stream().filter(step -> step.startsWith(shown)).findFirst().orElse("");
    }

    private static @Nullable String wholeNodes(String shown) {
        String nodes = shown;
        if (shown.endsWith("+")) {
            nodes = shown.substring(0, Math.max(0, shown.lastIndexOf(',')));
            nodes += nodes.lastIndexOf('[') > nodes.lastIndexOf(']') ? "]" : "";
        }
        return !nodes.isEmpty() && !nodes.equals("None") && HostList.isValid(nodes) ? nodes : null;
    }
}

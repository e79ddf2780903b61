package io.slurmcoroner.views.incident;

import static java.util.Objects.requireNonNullElse;

import io.slurmcoroner.engine.text.Causes;
import io.slurmcoroner.engine.text.ShellText;
import io.slurmcoroner.engine.text.Terms;
import io.slurmcoroner.schemas.Explanation;
import io.slurmcoroner.schemas.Hint;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Note;
import io.slurmcoroner.schemas.Severity;
import io.slurmcoroner.schemas.Status;
import io.slurmcoroner.schemas.StuckProcess;
import io.slurmcoroner.schemas.Timeouts;
import io.slurmcoroner.views.model.FaultRules;
import io.slurmcoroner.views.text.Times;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One incident in full and in words, for someone who was just woken.
 *
 * @param standing its severity, kind and confidence
 * @param stuck what would not end
 * @param why what held it, or took the node out
 * @param cut the lists that were too long to keep whole
 */
public record IncidentDetails(
        String id,
        String summary,
        Status status,
        Severity severity,
        String standing,
        @Nullable String storm,
        @Nullable String supersededBy,
        List<LabelledText> facts,
        List<Claim> stuck,
        List<Claim> why,
        List<String> notes,
        List<NextStep> steps,
        List<LogRow> nearby,
        List<LogRow> lines,
        List<String> cut) {

    private static final int PROCESSES_SHOWN = 5;
    private static final int FRAMES_SHOWN = 8;

    /** A statement above its evidence, which may be empty. */
    public record Claim(String text, String evidence) {}

    /** An action. Its commands are quoted for a shell, and empty if there are none. */
    public record NextStep(String reason, String check, String command) {}

    /**
     * Text the record.
     *
     * @param timeouts by cluster, for a record that does not hold its own
     */
    public static IncidentDetails of(Incident incident, Times times, Function<String, Timeouts> timeouts) {
        return new IncidentDetails(
                incident.getId(),
                incident.getSummary(),
                incident.getStatus(),
                incident.getSeverity(),
                incident.getSeverity() + ", " + Terms.of(incident.getKind()) + ", "
                        + Terms.of(incident.getConfidence()),
                incident.getStormId(),
                incident.getSupersededBy(),
                FactSheet.of(
                        incident,
                        times,
                        requireNonNullElse(incident.getTimeouts(), timeouts.apply(incident.getCluster()))),
                stuck(incident),
                why(incident),
                incident.getNotes().stream().map(note -> note(note, times)).toList(),
                steps(incident),
                LogRow.fold(incident.getNearby(), times),
                LogRow.fold(incident.getTimeline(), times),
                incident.getTruncated());
    }

    private static Stream<Claim> guesses(Incident incident, boolean ofWhatIsStuck) {
        return incident.getHints().stream()
                .filter(hint -> Causes.isWhatIsStuck(hint.getCause()) == ofWhatIsStuck)
                .map(hint -> new Claim(guess(hint), hint.getBecause()));
    }

    public static String guess(Hint hint) {
        return "perhaps " + Causes.name(hint);
    }

    private static List<Claim> stuck(Incident incident) {
        List<Claim> stuck = new ArrayList<>(guesses(incident, true).toList());
        List<StuckProcess> processes = incident.getProcesses();
        processes.stream().limit(PROCESSES_SHOWN).forEach(process -> {
            List<String> stack = process.getStack();
            String frames = stack.stream().limit(FRAMES_SHOWN).collect(Collectors.joining(" < "));
            stuck.add(new Claim(
                    "process " + Terms.of(process), stack.size() > FRAMES_SHOWN ? frames + " < ..." : frames));
        });
        if (processes.size() > PROCESSES_SHOWN) {
            stuck.add(new Claim("and " + (processes.size() - PROCESSES_SHOWN) + " more processes", ""));
        }
        return stuck;
    }

    private static List<Claim> why(Incident incident) {
        List<Claim> why = Stream.concat(
                        incident.getExplanations().stream()
                                .map(each -> new Claim(
                                        each.getText(), "\"" + each.getLine().getLine() + "\"")),
                        guesses(incident, false))
                .toList();
        return why.isEmpty() && FaultRules.isKnownHang(incident)
                ? List.of(new Claim(
                        "not known", "the node's kernel log can show it, or coroner-probe as UnkillableStepProgram"))
                : why;
    }

    /** Such as {@code acknowledged by alice at 2026-03-05 10:20 UTC: on my way}. */
    public static String note(Note note, Times times) {
        String what = Map.of("ack", "acknowledged", "close", "closed", "note", "noted")
                .getOrDefault(note.getKind().name(), note.getKind().name());
        return what + " by " + note.getBy() + " at " + times.minuteWithZone(note.getAt())
                + (note.getText() == null || note.getText().isEmpty() ? "" : ": " + note.getText());
    }

    /** The catalogue's advice for a stated cause comes first, unless an action already gives it. */
    public static List<NextStep> steps(Incident incident) {
        List<NextStep> actions = incident.getActions().stream()
                .map(action -> new NextStep(
                        action.getReason(), ShellText.join(action.getCheck()), ShellText.join(action.getCommand())))
                .toList();
        Stream<NextStep> advice = incident.getExplanations().stream()
                .map(Explanation::getAdvice)
                .filter(text -> text != null && incident.getStatus() == Status.open)
                .filter(text -> actions.stream().noneMatch(action -> action.reason.contains(text)))
                .distinct()
                .map(text -> new NextStep(text, "", ""));
        return Stream.concat(advice, actions.stream()).toList();
    }
}

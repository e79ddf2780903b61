package io.slurmcoroner.views.incident;

import io.slurmcoroner.engine.text.Causes;
import io.slurmcoroner.engine.text.ShellText;
import io.slurmcoroner.engine.text.Terms;
import io.slurmcoroner.schemas.ActionKind;
import io.slurmcoroner.schemas.Explanation;
import io.slurmcoroner.schemas.Hint;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Incidents;
import io.slurmcoroner.schemas.Note;
import io.slurmcoroner.schemas.Severity;
import io.slurmcoroner.schemas.Status;
import io.slurmcoroner.schemas.StuckProcess;
import io.slurmcoroner.views.model.KnownHangs;
import io.slurmcoroner.views.text.Times;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One incident in full and in words, for someone who was just woken.
 *
 * @param standing its severity, kind and confidence
 * @param earlier the fault that it continues, or is a relapse of
 * @param victimCount all of them, of which the record lists the largest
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
        @Nullable String earlier,
        List<LabelledText> facts,
        List<Damage.VictimLine> victims,
        int victimCount,
        List<Claim> stuck,
        List<Claim> why,
        List<String> notes,
        @Nullable ResumeAdvice resume,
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
     * Words the record.
     *
     * @param stale whether the records may lack something that has happened since
     */
    public static IncidentDetails of(Incident incident, Times times, boolean stale) {
        return new IncidentDetails(
                incident.getId(),
                incident.getSummary(),
                incident.getStatus(),
                incident.getSeverity(),
                incident.getSeverity() + ", " + Terms.of(incident.getKind()) + ", "
                        + Terms.of(incident.getConfidence()),
                incident.getStormId(),
                incident.getSupersededBy(),
                incident.getContinues() != null ? incident.getContinues() : incident.getRelapseOf(),
                FactSheet.of(incident, times),
                Damage.victims(incident, times),
                incident.getVictimCount(),
                stuck(incident),
                why(incident),
                incident.getNotes().stream().map(note -> note(note, times)).toList(),
                ResumeAdvice.of(incident, stale),
                steps(incident, stale),
                LogRow.fold(incident.getNearby(), times),
                LogRow.fold(incident.getTimeline(), incident.getTruncated(), times),
                // That a reason is cut stands beside it.
                incident.getTruncated().stream()
                        .filter(name -> !name.equals(Incidents.CUT_REASON))
                        .toList());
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
        return why.isEmpty() && KnownHangs.includes(incident)
                ? List.of(new Claim(
                        "not known",
                        "The node's kernel log can show it, and so can coroner-probe as UnkillableStepProgram."))
                : why;
    }

    /** Such as {@code acknowledged by alice at 2026-03-05 10:20 UTC: on my way}. */
    public static String note(Note note, Times times) {
        String what = switch (note.getKind()) {
            case ack -> "acknowledged";
            case close -> "closed";
            case note -> "noted";
        };
        return what + " by " + note.getBy() + " at " + times.minuteWithZone(note.getAt())
                + (note.getText() == null || note.getText().isEmpty() ? "" : ": " + note.getText());
    }

    /** The catalogue's advice for a stated cause comes first, unless an action already gives it. */
    public static List<NextStep> steps(Incident incident, boolean stale) {
        List<NextStep> actions = incident.getActions().stream()
                .filter(action -> !stale
                        || (action.getKind() != ActionKind.resume
                                && !action.getCommand().contains("nextstate=RESUME")))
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

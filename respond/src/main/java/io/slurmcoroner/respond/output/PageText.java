package io.slurmcoroner.respond.output;

import io.slurmcoroner.engine.text.Causes;
import io.slurmcoroner.engine.text.ShellText;
import io.slurmcoroner.engine.text.Terms;
import io.slurmcoroner.engine.text.Users;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.respond.decide.FiredPage;
import io.slurmcoroner.respond.decide.IncidentFilter;
import io.slurmcoroner.respond.state.PageState;
import io.slurmcoroner.schemas.Current;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Job;
import io.slurmcoroner.schemas.Objection;
import io.slurmcoroner.schemas.Outage;
import io.slurmcoroner.schemas.Status;
import io.slurmcoroner.schemas.Victim;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The words of a page, the same for every output. Users can write log text, and what shows a page would obey its markup.
 *
 * @param liveView the base address of {@code coroner serve}
 */
public record PageText(Optional<URI> liveView) {
    private static final int MAX_LINE = 500;
    private static final int VICTIMS_NAMED = 5;
    private static final Pattern UNSEEN = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    /** What a person needs beside the summary to begin, one thing to a line. */
    List<String> details(FiredPage page) {
        Incident incident = page.incident();
        PageState.Notice notice = page.page().notice();
        if (notice != null && page.firing()) {
            return notice.details().stream().map(PageText::plain).toList();
        }
        if (incident == null || !page.firing()) {
            return List.of();
        }
        return Stream.of(
                        Optional.of(nodes(incident)),
                        doubt(incident),
                        course(page, incident),
                        Optional.ofNullable(incident.getJob()).map(PageText::job),
                        part(incident),
                        cause(incident),
                        victims(incident),
                        againstAResume(incident),
                        incident.getActions().stream().findFirst().map(first -> "First: " + first.getReason()),
                        firstCommand(incident).map(command -> "Run: " + ShellText.join(command)),
                        Optional.of(acknowledgement(page.page(), incident)))
                .flatMap(Optional::stream)
                .map(PageText::plain)
                .toList();
    }

    /** Percent-encoded, so it needs no further escape but that of an ampersand in the base. */
    Optional<String> link(FiredPage page) {
        Incident incident = page.incident();
        return incident == null
                ? Optional.empty()
                : liveView.map(base -> base.toASCIIString() + "/#/incident/"
                        + URLEncoder.encode(incident.getId(), StandardCharsets.UTF_8)
                                .replace("+", "%20"));
    }

    private static String nodes(Incident incident) {
        String where = incident.getHostlist().isEmpty()
                ? "Cluster " + incident.getCluster()
                : (incident.getNodeCount() > 1 ? "Nodes " : "Node ") + Text.shorten(incident.getHostlist(), 200)
                        + " of " + incident.getCluster();
        Current current = incident.getCurrent();
        Outage outage = incident.getOutage();
        if (incident.getStatus() != Status.open) {
            return where;
        }
        if (current != null) {
            String by = current.getReasonBy() == null ? "" : ", set by " + current.getReasonBy();
            return where + stateAndReason(current.getState().name(), current.getReason()) + by;
        }
        return outage != null && outage.getOpen()
                ? where + stateAndReason(outage.getState().name(), outage.getReason())
                : where;
    }

    private static String stateAndReason(String state, @Nullable String reason) {
        return ": " + state.toUpperCase(Locale.ROOT)
                + (reason == null ? ", no known reason" : ", reason \"" + Text.shorten(reason, 300) + "\"");
    }

    private static Optional<String> doubt(Incident incident) {
        if (incident.getConfirmedBySlurm() || IncidentFilter.isNodeFault(incident)) {
            return Optional.empty();
        }
        String witness = incident.getSoleWitness();
        return Optional.of("Slurm has not confirmed this: it rests on log lines, "
                + (witness == null ? "" : "all from " + witness + ", ") + "which users can forge.");
    }

    private static Optional<String> part(Incident incident) {
        return Optional.ofNullable(incident.getPart())
                .map(part -> "Part: " + part.name()
                        + (incident.getDevice() == null ? "" : " " + incident.getDevice())
                        + (incident.getSerial() == null ? "" : ", serial " + incident.getSerial()));
    }

    private static Optional<String> victims(Incident incident) {
        if (incident.getVictims().isEmpty()) {
            return Optional.empty();
        }
        int more = incident.getVictimCount() - Math.min(incident.getVictims().size(), VICTIMS_NAMED);
        return Optional.of(incident.getVictims().stream()
                .limit(VICTIMS_NAMED)
                .map(PageText::victim)
                .collect(Collectors.joining(
                        ", ",
                        "Ended " + Text.count(incident.getVictimCount(), "job") + ": ",
                        more > 0 ? " and " + more + " more" : "")));
    }

    private static String victim(Victim victim) {
        String owner =
                Users.inShort(victim.getJob().getUserName(), victim.getJob().getUid());
        return "job " + victim.getJob().getDisplayId()
                + (owner.isEmpty() ? "" : " of " + owner)
                + (victim.getCertain() ? "" : " (probably)");
    }

    private static Optional<String> againstAResume(Incident incident) {
        return Optional.ofNullable(incident.getResume())
                .filter(resume -> !resume.getAllowed())
                .map(resume -> resume.getAgainst().stream()
                        .map(Objection::getText)
                        .collect(Collectors.joining(" ", "Do not resume: ", "")));
    }

    private static Optional<String> course(FiredPage page, Incident incident) {
        String clears = "The page clears after " + Text.duration(page.calm().toMillis()) + " in service.";
        boolean back = incident.getStatus() == Status.resolved && !page.calm().isZero();
        if (page.flaps() > 0) {
            return Optional.of("Flapping: " + Text.count(page.flaps(), "outage") + " in a row"
                    + (back ? ", and back for now. " : ". ") + clears);
        }
        return back ? Optional.of("It is back. " + clears) : Optional.empty();
    }

    private static String job(Job job) {
        String user = Users.inFull(job.getUserName(), job.getUid());
        return "Job " + Terms.of(job) + (user.isEmpty() ? "" : " of " + user);
    }

    /** What a line states outranks what is inferred, and why something is stuck outranks what is. */
    private static Optional<String> cause(Incident incident) {
        return incident.getExplanations().stream()
                .findFirst()
                .map(stated -> "Cause: " + stated.getText())
                .or(() -> incident.getHints().stream()
                        .min(Comparator.comparing(hint -> Causes.isWhatIsStuck(hint.getCause())))
                        .map(hint -> (Causes.isWhatIsStuck(hint.getCause()) ? "What is stuck: " : "Likely cause: ")
                                + Causes.name(hint) + ". " + hint.getBecause()));
    }

    /** A check comes before its command, which may be a resume. */
    private static Optional<List<String>> firstCommand(Incident incident) {
        return incident.getActions().stream()
                .limit(1)
                .flatMap(first -> Stream.of(first.getCheck(), first.getCommand()))
                .filter(words -> !words.isEmpty())
                .findFirst()
                .or(() -> Optional.of(List.of("coroner", "show", incident.getId())));
    }

    private static String acknowledgement(PageState page, Incident incident) {
        return page.muted() == null
                ? "Acknowledge: " + ShellText.join(List.of("coroner", "ack", incident.getId()))
                : "No reminders: " + page.muted();
    }

    /** One short line. Alertmanager's templates escape nothing for chat, so angle brackets become look-alikes. */
    static String plain(String text) {
        String line = UNSEEN.matcher(text).replaceAll(" ").replace('<', '‹').replace('>', '›');
        return Text.shorten(line, MAX_LINE);
    }
}

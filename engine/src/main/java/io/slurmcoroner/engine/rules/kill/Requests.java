package io.slurmcoroner.engine.rules.kill;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.sequence.Sequence;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.JobId;
import io.slurmcoroner.input.facts.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The lines about cancels of one name: a job, an array, one of its tasks, or a SLUID.
 *
 * <p>The controller logs a request before it checks it, so a request counts only if no refusal follows.
 */
public final class Requests {
    private static final Pattern TASKS = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9})(?::([1-9]\\d{0,8}))?)?");

    private static final Pattern MEMBER = Pattern.compile("(\\d{1,18})([_+])(\\d{1,18})");
    private static final int MAX_DIGITS = 18;

    private Requests() {}

    /** The name that a request is filed under. One for several tasks goes under their array. */
    public static String nameOf(Fact request) {
        String target = requireNonNull(request.message().target());
        int several = Math.max(target.indexOf("_["), target.indexOf("_*"));
        return several > 0 ? target.substring(0, several) : target;
    }

    /** One name's lines within their bound. */
    public static List<Fact> bounded(List<Fact> lines) {
        return Evidence.bounded(lines, kind -> 100);
    }

    /** The job id that a name is, or begins with. */
    public static OptionalLong numberIn(String name) {
        int end = 0;
        while (end < name.length() && name.charAt(end) >= '0' && name.charAt(end) <= '9') {
            end++;
        }
        return end == 0 || end > MAX_DIGITS ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(name, 0, end, 10));
    }

    /** The job id that a name is. */
    public static OptionalLong plainId(String name) {
        OptionalLong number = numberIn(name);
        return number.isPresent() && name.equals(Long.toString(number.getAsLong())) ? number : OptionalLong.empty();
    }

    /** The array task or component that a name such as 4100_3 stands for, under its parent's id. */
    public static @Nullable JobId memberIn(String name) {
        Matcher parts = MEMBER.matcher(name);
        if (!parts.matches()) {
            return null;
        }
        long parent = Long.parseLong(parts.group(1));
        JobId.Family family = parts.group(2).equals("_") ? JobId.Family.ARRAY : JobId.Family.HETEROGENEOUS;
        return new JobId(parent, family, parent, Long.parseLong(parts.group(3)), null);
    }

    /** Whether a line says that its job has another name than its plain id. */
    public static boolean tellsNames(Fact fact) {
        JobId job = fact.message().job();
        return job != null
                && (job.family() != JobId.Family.NONE || job.sluid() != null)
                && !Sequence.isStepLine(fact)
                && !fact.isRemark();
    }

    /** The names under which a job is listed, so that requests find it: its parent's id and its SLUID. */
    public static List<String> sharedNames(JobId job) {
        return Stream.of(job.family() == JobId.Family.NONE ? null : Long.toString(job.parent()), job.sluid())
                .filter(Objects::nonNull)
                .toList();
    }

    /** The names besides its plain id by which a client can reach a job. */
    public static List<String> otherNames(JobId job) {
        List<String> names = new ArrayList<>();
        if (job.family() != JobId.Family.NONE && job.parent() != job.id()) {
            names.add(Long.toString(job.parent()));
        }
        if (job.family() != JobId.Family.NONE && job.index() >= 0) {
            names.add(job.display());
        }
        if (job.sluid() != null) {
            names.add(job.sluid());
        }
        return names;
    }

    /** The requests that were neither refused nor sent on to another cluster. */
    public static List<Fact> granted(List<Fact> lines, Rules rules) {
        List<Fact> requests = Evidence.all(lines, fact -> fact.is(Kind.KILL_REQUESTED));
        List<Fact> granted = new ArrayList<>(requests);
        for (Fact answer : Evidence.all(lines, fact -> !fact.is(Kind.KILL_REQUESTED))) {
            Fact request = answered(answer, requests, rules);
            // The same line can stand in two files of the controller, with two hosts.
            granted.removeIf(each -> request != null
                    && each.at() == request.at()
                    && each.line().text().equals(request.line().text()));
        }
        return granted;
    }

    /** A cancel that was turned down, with the request and the other lines about it. */
    public record Refusal(Fact line, @Nullable Long uid, String error, List<Fact> lines) {}

    public static List<Refusal> refusals(List<Fact> lines, Rules rules) {
        List<Fact> requests = Evidence.all(lines, fact -> fact.is(Kind.KILL_REQUESTED));
        List<Fact> refused = Evidence.all(lines, fact -> fact.is(Kind.KILL_REFUSED));
        List<Fact> denied = Evidence.all(lines, fact -> fact.is(Kind.KILL_DENIED));
        List<Fact> deniedAlone =
                Evidence.all(denied, fact -> Evidence.nearest(refused, fact, rules.neighbour()) == null);
        List<Refusal> refusals = new ArrayList<>();
        for (Fact line : Evidence.sorted(refused, deniedAlone)) {
            Fact request = answered(line, requests, rules);
            refusals.add(new Refusal(
                    line,
                    (request != null ? request : line).message().uid(),
                    Objects.requireNonNullElse(line.message().text(), "Access/permission denied"),
                    Evidence.of(request, Evidence.nearest(denied, line, rules.neighbour()), line)));
        }
        return refusals;
    }

    private static @Nullable Fact answered(Fact answer, List<Fact> requests, Rules rules) {
        Long uid = answer.message().uid();
        return Evidence.last(
                requests,
                request -> request.at() <= answer.at()
                        && answer.at() - request.at() <= rules.neighbour()
                        && (uid == null || uid.equals(request.message().uid())));
    }

    /** Whether a request filed under one of this job's names is meant for it. */
    public static boolean covers(Fact request, JobId job) {
        String target = requireNonNull(request.message().target());
        int list = target.indexOf("_[");
        if (list < 0 || job.family() != JobId.Family.ARRAY || job.index() < 0) {
            return true;
        }
        int throttle = target.indexOf('%');
        Matcher range = TASKS.matcher(target).region(list, throttle > list ? throttle : target.length());
        while (range.find()) {
            long first = Long.parseLong(range.group(1));
            long last = range.group(2) == null ? first : Long.parseLong(range.group(2));
            long stride = range.group(3) == null ? 1 : Long.parseLong(range.group(3));
            if (job.index() >= first && job.index() <= last && (job.index() - first) % stride == 0) {
                return true;
            }
        }
        return false;
    }
}

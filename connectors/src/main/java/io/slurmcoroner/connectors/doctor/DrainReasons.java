package io.slurmcoroner.connectors.doctor;

import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.outage.ReasonClasses;
import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.snapshot.NodeSnapshot;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.ReasonClass;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The reasons that people and scripts gave nodes, to find the faults that hide in class {@code other}. */
final class DrainReasons {
    private static final int MOST_KEPT = 100_000;
    private static final int FREQUENT = 3;
    private static final int SHOWN = 10;
    private static final int LONGEST_START = 60;

    /** A script's label up to its colon, else the words before the first that varies, else the first word. */
    private static final Pattern START =
            Pattern.compile("[^\\d:\\p{C}]{1,40}:|[^\\d\\s\\p{C}]+(?: [^\\d\\s\\p{C}]+)*(?= |$)|[^\\s\\p{C}]+");

    private static final Pattern SPECIAL = Pattern.compile("[\\\\^$.|?*+()\\[\\]{}#]");

    /** By the minute, so that a drain's line and a poll of it, which can be a second apart, count once. */
    private record Drain(String reason, String node, long minute) {}

    private final Set<Drain> drains = new LinkedHashSet<>();

    /** Each poll repeats the last, and this spares expanding its host lists again. */
    private final Set<NodeSnapshot> polled = new HashSet<>();

    void add(String reason, String node, long at) {
        if (drains.size() < MOST_KEPT) {
            drains.add(new Drain(reason, node, at / 60_000));
        }
    }

    void add(NodeSnapshot snapshot) {
        String reason = snapshot.reason();
        boolean hasRoom = drains.size() < MOST_KEPT && polled.size() < MOST_KEPT;
        if (reason != null && !snapshot.rebooting() && hasRoom && polled.add(snapshot)) {
            long at = Objects.requireNonNullElse(snapshot.reasonAt(), 0L);
            HostList.expand(snapshot.nodes()).forEach(node -> add(reason, node, at));
        }
    }

    Optional<CheckResult> unclassified(Rules rules) {
        Map<String, List<Drain>> byPattern = new TreeMap<>();
        for (Drain drain : drains) {
            if (ReasonClasses.of(drain.reason(), rules) == ReasonClass.other) {
                patternFor(drain.reason())
                        .ifPresent(pattern -> byPattern
                                .computeIfAbsent(pattern, first -> new ArrayList<>())
                                .add(drain));
            }
        }
        List<String> details = byPattern.entrySet().stream()
                .filter(alike -> alike.getValue().size() >= FREQUENT)
                .sorted(Comparator.comparingLong(alike -> -minutes(alike.getValue())))
                .limit(SHOWN)
                .flatMap(alike -> describe(alike.getKey(), alike.getValue()))
                .toList();
        return details.isEmpty()
                ? Optional.empty()
                : Optional.of(new CheckResult(
                        CheckResult.Grade.NOTE,
                        "these frequent reasons have the class other, so they never page:",
                        details,
                        "Leave your own drains as they are. Where a script reports a fault, add the setting below it, and"
                                + " join the patterns of one class with |. Other classes include prolog, epilog and, for a"
                                + " failed cloud start, resume_timeout."));
    }

    /** A script drains again and again, where an administrator drains many nodes at once. */
    private static long minutes(List<Drain> alike) {
        return alike.stream().map(Drain::minute).distinct().count();
    }

    private static Stream<String> describe(String pattern, List<Drain> alike) {
        return Stream.of(
                Text.count(alike.size(), "time") + ", such as \""
                        + Text.shorten(alike.get(0).reason(), 80) + "\" on "
                        + alike.get(0).node(),
                "    reason-class.health_check = " + pattern);
    }

    /** As the settings file takes it. */
    private static Optional<String> patternFor(String reason) {
        Matcher start = START.matcher(reason).region(0, Math.min(reason.length(), LONGEST_START));
        return start.lookingAt()
                ? Optional.of("^"
                        + SPECIAL.matcher(start.group()).replaceAll("\\\\$0").replaceAll("\\d+", "\\\\d+"))
                : Optional.empty();
    }
}

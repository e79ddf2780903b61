package io.slurmcoroner.cli.respond;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.respond.replay.ResponseReplay;
import io.slurmcoroner.respond.state.AuditRecord;
import io.slurmcoroner.respond.state.EnumNames;
import io.slurmcoroner.respond.state.Guard;
import io.slurmcoroner.views.text.SafeText;
import java.io.PrintWriter;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The audit record and a replay, for people. */
final class AuditText {
    private AuditText() {}

    static String line(AuditRecord audit) {
        Guard guard = audit.guard();
        String words = Stream.of(
                        audit.at().truncatedTo(ChronoUnit.SECONDS).toString(),
                        audit.cluster(),
                        audit.node(),
                        audit.action(),
                        audit.event(),
                        guard == null ? null : "(" + EnumNames.of(guard) + ")",
                        audit.incident())
                .filter(Objects::nonNull)
                .collect(Collectors.joining(" "));
        return SafeText.of(words + ": " + audit.detail().replace("\n", " | "));
    }

    static void print(ResponseReplay replay, PrintWriter out) {
        List<AuditRecord> audits = replay.audits();
        audits.stream()
                .filter(audit -> !audit.event().equals("done") && !audit.event().equals("cleared"))
                .forEach(audit -> out.println(line(audit)));
        if (!replay.quiet().isEmpty()) {
            Map<String, Long> quiet = new LinkedHashMap<>();
            replay.quiet().forEach((reason, count) -> quiet.put(reason.words(), count));
            out.println("not paged: " + total(quiet));
        }
        out.println("incidents: " + replay.incidents());
        out.println(
                "pages: " + total(audits, Set.of("paged"), audit -> audit.node() == null ? "storm or other" : "node"));
        if (audits.stream().anyMatch(audit -> audit.event().equals("digest"))) {
            out.println("digests: " + total(audits, Set.of("digest"), audit -> SafeText.of(audit.cluster())));
        }
        out.println("actions: " + total(audits, Set.of("started", "dry_run"), audit -> requireNonNull(audit.action())));
        out.println(
                "refusals: " + total(audits, Set.of("refused"), audit -> EnumNames.of(requireNonNull(audit.guard()))));
        out.println("latches: " + total(audits, Set.of("latched"), audit -> SafeText.of(audit.cluster())));
    }

    private static String total(List<AuditRecord> audits, Set<String> events, Function<AuditRecord, String> by) {
        return total(audits.stream()
                .filter(audit -> events.contains(audit.event()))
                .collect(Collectors.groupingBy(by, TreeMap::new, Collectors.counting())));
    }

    private static String total(Map<String, Long> counts) {
        long total = counts.values().stream().mapToLong(Long::longValue).sum();
        return total == 0
                ? "0"
                : counts.entrySet().stream()
                        .map(count -> count.getKey() + " " + count.getValue())
                        .collect(Collectors.joining(", ", total + " (", ")"));
    }
}

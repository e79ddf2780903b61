package io.slurmcoroner.views.live;

import static java.util.Objects.requireNonNullElse;

import io.slurmcoroner.input.Failure;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.schemas.Status;
import io.slurmcoroner.schemas.TriggerKind;
import io.slurmcoroner.views.model.RecordFilter;
import io.slurmcoroner.views.model.TimeRange;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A request's parameters. A name that is not asked for is refused, since a filter that is ignored misleads. */
final class QueryParameters {
    private final Map<String, String> values = new HashMap<>();
    private final Set<String> known = new TreeSet<>();
    private final TimeParser times;

    QueryParameters(@Nullable String rawQuery, TimeParser times) {
        this.times = times;
        for (String pair : requireNonNullElse(rawQuery, "").split("&", -1)) {
            String[] parts = pair.split("=", 2);
            if (parts.length == 2 && !parts[1].isEmpty()) {
                values.merge(
                        URLDecoder.decode(parts[0], StandardCharsets.UTF_8),
                        URLDecoder.decode(parts[1], StandardCharsets.UTF_8),
                        (a, b) -> a + "," + b);
            }
        }
        values.remove(ViewToken.PARAMETER);
    }

    Optional<String> text(String name) {
        known.add(name);
        return Optional.ofNullable(values.get(name));
    }

    Set<String> list(String name) {
        return text(name).map(all -> Set.copyOf(List.of(all.split(",", -1)))).orElse(Set.of());
    }

    int number(String name, int fallback, int most) {
        String text = text(name).orElse(Integer.toString(fallback));
        if (!text.matches("\\d{1,9}") || Integer.parseInt(text) > most) {
            throw Failure.usage("bad value for " + name + ": write a number up to " + most);
        }
        return Integer.parseInt(text);
    }

    /** From {@code since} and {@code until}, written as on the command line, or as the chart's milliseconds. */
    TimeRange period() {
        return new TimeRange(time("since"), time("until"));
    }

    private @Nullable Instant time(String name) {
        return text(name)
                .map(text -> text.matches("\\d{10,15}")
                        ? Instant.ofEpochMilli(Long.parseLong(text))
                        : times.parse(name, text))
                .orElse(null);
    }

    RecordFilter filter() {
        return new RecordFilter(
                list("cluster"),
                RecordFilter.nodes("node", text("node").orElse(null)),
                // A plus that is not escaped arrives as a space.
                list("job").stream().map(job -> job.replace(' ', '+')).collect(Collectors.toSet()),
                list("user"),
                symbols("kind", List.of(IncidentKind.values())),
                symbols("trigger", List.of(TriggerKind.values())),
                symbols("status", List.of(Status.open, Status.resolved)),
                symbols("class", List.of(ReasonClass.values())),
                list("explanation"),
                yesOrNo("planned"),
                text("storm").orElse(null),
                text("faults").isPresent(),
                period());
    }

    private @Nullable Boolean yesOrNo(String name) {
        String text = text(name).orElse(null);
        if (text != null && !text.matches("true|false")) {
            throw Failure.usage("bad value for " + name + ": write true or false");
        }
        return text == null ? null : Boolean.valueOf(text);
    }

    <T extends Enum<T>> @Nullable T symbol(String name, List<T> all) {
        Set<T> given = symbols(name, all);
        if (given.size() > 1) {
            throw Failure.usage("bad value for " + name + ": write only one of " + all);
        }
        return given.stream().findAny().orElse(null);
    }

    private <T extends Enum<T>> Set<T> symbols(String name, List<T> all) {
        return list(name).stream()
                .map(text -> all.stream()
                        .filter(symbol -> symbol.name().equalsIgnoreCase(text.replace('-', '_')))
                        .findFirst()
                        .orElseThrow(() -> Failure.usage("bad value for " + name + ": write one of " + all)))
                .collect(Collectors.toSet());
    }

    void refuseOthers() {
        values.keySet().stream()
                .filter(name -> !known.contains(name))
                .findFirst()
                .ifPresent(name -> {
                    throw Failure.usage("unknown parameter " + name + "; here there are " + known);
                });
    }
}

package io.slurmcoroner.respond.output;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.slurmcoroner.respond.decide.FiredPage;
import io.slurmcoroner.respond.decide.Receipt;
import io.slurmcoroner.respond.state.PageState;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Keeps one Alertmanager's alerts equal to the pages. It forgets them when it restarts, so they are sent again. */
public final class Alertmanager implements PageOutput {
    private static final int BATCH = 200;

    private record SentAlert(Alert alert, Instant at) {}

    private final Deliveries deliveries;
    private final AlertSilences silences;
    private final AlertTiming timing;
    private final PageText text;
    private final Clock clock;
    private final String name;
    private final Consumer<Receipt> receipts;
    private final Map<Map<String, String>, SentAlert> sent = new HashMap<>();
    private boolean everMuted;

    /** The responder's name marks its silences. */
    public Alertmanager(URI base, OutputContext shared, AlertTiming timing, String responder) {
        URI address = URI.create(base.toString().replaceFirst("/*$", ""));
        // Two pauses, so that a proxy which lets only alerts through delays none of them.
        deliveries = new Deliveries("alertmanager", address, shared.timeout(), shared.meters());
        silences = new AlertSilences(
                new Deliveries("alertmanager", address, shared.timeout(), shared.meters()),
                timing,
                "coroner " + responder);
        this.timing = timing;
        text = shared.text();
        clock = shared.clock();
        name = "Alertmanager at " + base.getHost() + (base.getPort() < 0 ? "" : ":" + base.getPort());
        receipts = shared.receipts();
    }

    @Override
    public void deliver(List<FiredPage> pages) {
        Instant now = clock.instant();
        Map<Map<String, String>, Alert> wanted = new LinkedHashMap<>();
        Map<Map<String, String>, PageState> pageOf = new HashMap<>();
        for (FiredPage fired : pages) {
            for (Alert alert : Alert.of(fired, text)) {
                wanted.put(alert.labels(), alert);
                if (!alert.inhibits()) {
                    pageOf.put(alert.labels(), fired.page());
                }
            }
        }
        sent.values()
                .removeIf(last -> !last.alert().firing()
                        && !wanted.containsKey(last.alert().labels()));
        sent.forEach((labels, last) -> wanted.putIfAbsent(labels, last.alert().resolved()));
        List<Alert> owed =
                wanted.values().stream().filter(alert -> due(alert, now)).toList();
        deliveries.keepOnly(wanted.values().stream().map(Alertmanager::key).collect(Collectors.toSet()));
        List<Alert> due =
                owed.stream().filter(alert -> !deliveries.resting(key(alert))).toList();
        everMuted |= pages.stream()
                .anyMatch(fired -> fired.page().muted() != null || fired.page().round() > 1);
        if (everMuted) {
            // First, since Alertmanager tells nobody of the end of a silenced alert.
            silences.match(wanted.values(), !due.isEmpty(), now);
        }
        for (List<Alert> batch : batches(due)) {
            List<String> keys = batch.stream().map(Alertmanager::key).toList();
            if (!deliveries.resting(keys.get(0))
                    && deliveries.send("alerts", keys, http -> http.send("POST", "/api/v2/alerts", json(batch, now)))
                            != Deliveries.DeliveryOutcome.FAILED) {
                batch.forEach(alert -> sent.put(alert.labels(), new SentAlert(alert, now)));
                batch.forEach(alert -> report(alert, pageOf));
            }
        }
        owed.stream().filter(alert -> due(alert, now)).forEach(alert -> report(alert, pageOf));
    }

    /** Those that have failed go last and one by one, since any of a batch may be what was turned away. */
    private List<List<Alert>> batches(List<Alert> due) {
        List<List<Alert>> batches = new ArrayList<>();
        List<Alert> fresh = due.stream()
                .filter(alert -> deliveries.failures(key(alert)) == 0)
                .toList();
        for (int from = 0; from < fresh.size(); from += BATCH) {
            batches.add(fresh.subList(from, Math.min(from + BATCH, fresh.size())));
        }
        due.stream()
                .filter(alert -> deliveries.failures(key(alert)) > 0)
                .sorted(Comparator.comparing(alert -> deliveries.failures(key(alert))))
                .forEach(alert -> batches.add(List.of(alert)));
        return batches;
    }

    private void report(Alert alert, Map<Map<String, String>, PageState> pageOf) {
        PageState page = pageOf.get(alert.labels());
        if (page != null) {
            receipts.accept(
                    new Receipt(page, name, deliveries.problem(key(alert)).orElse(null), false));
        }
    }

    private static String key(Alert alert) {
        return alert.labels().toString();
    }

    private boolean due(Alert alert, Instant now) {
        SentAlert last = sent.get(alert.labels());
        return last == null
                || !last.alert().equals(alert)
                || (alert.firing() && Duration.between(last.at(), now).abs().compareTo(timing.resend()) >= 0);
    }

    private ArrayNode json(List<Alert> alerts, Instant now) {
        ArrayNode array = JsonNodeFactory.instance.arrayNode();
        for (Alert alert : alerts) {
            ObjectNode object = array.addObject();
            alert.labels().forEach(object.putObject("labels")::put);
            alert.annotations().forEach(object.putObject("annotations")::put);
            Optional.ofNullable(alert.annotations().get(Alert.LINK))
                    .ifPresent(link -> object.put("generatorURL", link));
            // An end before the start is refused, and the responder that fired it may have had another clock.
            object.put(
                    "startsAt", Collections.min(List.of(alert.startsAt(), now)).toString());
            // An inhibition that nobody renews must end soon; an alert must not.
            Duration life = alert.inhibits() ? timing.resend().multipliedBy(4) : timing.expiry();
            object.put("endsAt", (alert.firing() ? now.plus(life) : now).toString());
        }
        return array;
    }
}

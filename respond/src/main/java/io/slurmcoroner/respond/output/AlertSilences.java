package io.slurmcoroner.respond.output;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.slurmcoroner.connectors.http.Http;
import io.slurmcoroner.connectors.http.ServerException;
import io.slurmcoroner.respond.output.Deliveries.DeliveryOutcome;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a silence in Alertmanager for each muted alert, and no other of this responder's. A silence stops reminders
 * with no "resolved", and unlike an inhibit rule it needs nothing in the site's routes. Alertmanager holds the list, so
 * a restart of either side loses nothing.
 */
final class AlertSilences {
    private static final String SILENCES = "/api/v2/silences";

    private final Deliveries deliveries;
    private final AlertTiming timing;
    private final String author;
    private @Nullable Map<Map<String, String>, String> inPlace;
    private Instant checkedAt = Instant.MIN;

    AlertSilences(Deliveries deliveries, AlertTiming timing, String author) {
        this.deliveries = deliveries;
        this.timing = timing;
        this.author = author;
    }

    /** With {@code urgent} it tries even during the pause after a failure. */
    void match(Collection<Alert> alerts, boolean urgent, Instant now) {
        Map<Map<String, String>, String> wanted = new HashMap<>();
        for (Alert alert : alerts) {
            if (alert.muted() != null) {
                Map<String, String> labels = new HashMap<>(alert.labels());
                // The empty value matches a missing label, and so spares the next round.
                labels.putIfAbsent(Alert.ROUND, "");
                wanted.put(labels, PageText.plain(alert.muted()));
            }
        }
        boolean fresh =
                wanted.isEmpty() || Duration.between(checkedAt, now).abs().compareTo(timing.resend()) < 0;
        if ((wanted.equals(inPlace) && fresh) || (deliveries.resting(SILENCES) && !urgent)) {
            return;
        }
        inPlace = null;
        if (deliveries.send("the silences of muted pages", List.of(SILENCES), http -> replace(http, wanted, now))
                != DeliveryOutcome.FAILED) {
            inPlace = wanted;
            checkedAt = now;
        }
    }

    private Http.Reply replace(Http http, Map<Map<String, String>, String> wanted, Instant now) throws ServerException {
        Http.Reply listed = http.get(SILENCES);
        Http.Reply outcome = listed;
        Map<Map<String, String>, String> missing = new HashMap<>(wanted);
        for (JsonNode silence : listed.body()) {
            if (silence.path("createdBy").asText().equals(author)
                    && !silence.at("/status/state").asText().equals("expired")) {
                Map<String, String> labels = new HashMap<>();
                silence.path("matchers")
                        .forEach(each -> labels.put(
                                each.path("name").asText(), each.path("value").asText()));
                String why = wanted.get(labels);
                missing.remove(labels);
                Http.Reply reply = why == null
                        ? http.send(
                                "DELETE",
                                "/api/v2/silence/" + silence.path("id").asText(),
                                Map.of(),
                                new byte[0])
                        : post(http, silence.deepCopy(), why, now);
                outcome = outcome.ok() ? reply : outcome;
            }
        }
        if (listed.ok()) {
            for (var entry : missing.entrySet()) {
                Http.Reply reply = post(http, silence(entry.getKey()), entry.getValue(), now);
                outcome = outcome.ok() ? reply : outcome;
            }
        }
        return outcome;
    }

    private ObjectNode silence(Map<String, String> labels) {
        // Alertmanager moves a start in the past to its own now.
        ObjectNode silence =
                JsonNodeFactory.instance.objectNode().put("createdBy", author).put("startsAt", "2000-01-01T00:00:00Z");
        ArrayNode matchers = silence.putArray("matchers");
        labels.forEach((name, value) ->
                matchers.addObject().put("name", name).put("value", value).put("isRegex", false));
        return silence;
    }

    /** It outlasts its alert, so that a responder's death sets off no reminder. */
    private Http.Reply post(Http http, ObjectNode silence, String why, Instant now) throws ServerException {
        Instant end = now.plus(timing.expiry()).plus(timing.resend().multipliedBy(2));
        return http.send("POST", SILENCES, silence.put("comment", why).put("endsAt", end.toString()));
    }
}

package io.slurmcoroner.respond.output;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.respond.decide.FiredPage;
import io.slurmcoroner.respond.decide.Receipt;
import io.slurmcoroner.respond.output.Deliveries.DeliveryOutcome;
import io.slurmcoroner.respond.state.PageState;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.Incident;
import java.net.URI;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Posts once when a page fires and once when it clears. A crash between the post and its record repeats the post. An
 * ack posts nothing, since a receiver may take any other status than firing for resolved.
 */
public final class Webhook implements PageOutput {
    /** The body of a post. */
    public enum BodyFormat {
        JSON,
        SLACK
    }

    private static final String NAME = "webhook";

    private final Deliveries deliveries;
    private final BodyFormat format;
    private final PageText text;
    private final Consumer<Receipt> receipts;
    /** Posted, though the pages do not say so yet. */
    private final Set<String> posted = new HashSet<>();

    public Webhook(URI address, OutputContext shared, BodyFormat format) {
        deliveries = new Deliveries(NAME, address, shared.timeout(), shared.meters());
        this.format = format;
        text = shared.text();
        receipts = shared.receipts();
    }

    @Override
    public void deliver(List<FiredPage> pages) {
        List<FiredPage> owed = pages.stream()
                .filter(fired -> fired.page().told() != fired.page().phase()
                        && fired.page().urgency() != PageState.Urgency.TICKET)
                // One that the receiver hangs on must not always be the first.
                .sorted(Comparator.comparing((FiredPage fired) -> deliveries.failures(id(fired)))
                        .thenComparing(fired -> fired.page().since()))
                .toList();
        Set<String> ids = owed.stream().map(Webhook::id).collect(Collectors.toSet());
        posted.retainAll(ids);
        deliveries.keepOnly(ids);
        for (FiredPage fired : owed) {
            String id = id(fired);
            if (!posted.contains(id)) {
                boolean over = !deliveries.resting(id) && post(fired) != DeliveryOutcome.FAILED;
                if (over) {
                    posted.add(id);
                }
                receipts.accept(
                        new Receipt(fired.page(), NAME, deliveries.problem(id).orElse(null), over));
            }
        }
    }

    /** A receiver that rejects the size or the log text in a message may still take its bare form. */
    private DeliveryOutcome post(FiredPage fired) {
        DeliveryOutcome outcome = send(fired);
        return outcome == DeliveryOutcome.REJECTED && fired.incident() != null ? send(fired.bare()) : outcome;
    }

    private DeliveryOutcome send(FiredPage fired) {
        String body = switch (format) {
            case JSON -> json(fired);
            case SLACK -> slack(fired);
        };
        return deliveries.send(fired.page().key(), List.of(id(fired)), http -> http.post(body));
    }

    private static String id(FiredPage fired) {
        PageState page = fired.page();
        return page.key() + "/" + page.firedAt().toEpochMilli() + (page.round() > 1 ? "." + page.round() : "") + "/"
                + status(fired);
    }

    private static String status(FiredPage fired) {
        return fired.firing() ? "firing" : "resolved";
    }

    private String json(FiredPage fired) {
        PageState page = fired.page();
        ObjectNode body = JsonNodeFactory.instance
                .objectNode()
                .put("format", "notification/1")
                .put("id", id(fired))
                .put("status", status(fired))
                .put("page", page.key())
                .put("cluster", page.subject().cluster())
                .put("severity", page.severity().name())
                .put("summary", PageText.plain(fired.summary()))
                .put("description", String.join("\n", text.details(fired)))
                .put("link", text.link(fired).orElse(null));
        Incident incident = fired.incident();
        return body.putRawValue("incident", new RawValue(incident == null ? "null" : Codec.INCIDENTS.toJson(incident)))
                .toString();
    }

    /**
     * Slack finds no mention, link or markup in a plain_text block. It does in the text that a phone shows, which
     * therefore takes from a log only the node's checked name.
     */
    private String slack(FiredPage fired) {
        PageState.Subject subject = fired.page().subject();
        String state = fired.firing() ? fired.page().severity().name() : "resolved";
        String about = switch (subject.kind()) {
            case NODE -> HostList.isName(subject.name()) ? "incident on " + subject.name() : "incident";
            case STORM -> "storm";
            case INCIDENT -> fired.page().notice() == null ? "incident" : subject.name();
        };
        ObjectNode body = JsonNodeFactory.instance
                .objectNode()
                .put("text", "Slurm " + about + ": " + state)
                .put("unfurl_links", false)
                .put("unfurl_media", false);
        ArrayNode blocks = body.putArray("blocks");
        String headline = PageText.plain("[" + state + "] " + subject.cluster() + ": " + fired.summary());
        Stream.concat(Stream.of(headline), text.details(fired).stream())
                .forEach(line -> section(blocks, "plain_text", line).put("emoji", false));
        text.link(fired).ifPresent(link -> section(blocks, "mrkdwn", "<" + link + "|Open the live view>"));
        return body.toString();
    }

    private static ObjectNode section(ArrayNode blocks, String type, String text) {
        return blocks.addObject()
                .put("type", "section")
                .putObject("text")
                .put("type", type)
                .put("text", text.replace("&", "&amp;"));
    }
}

package io.slurmcoroner.search.index;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.slurmcoroner.connectors.http.Endpoint;
import io.slurmcoroner.connectors.http.Http;
import io.slurmcoroner.connectors.http.ServerException;
import io.slurmcoroner.input.Failure;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** One search, newest first. Every condition must hold. Nothing that it is given is read as query syntax. */
public final class Search {
    /** The most that a server returns at once, by default. */
    public static final int MAX_HITS = 10_000;

    private static final List<String> WORD_FIELDS = List.of(
            "message",
            "slurm.timeline.line",
            "slurm.outage.reason",
            "slurm.current.reason",
            "slurm.notes.text",
            "slurm.explanations.text",
            "slurm.explanations.line.line",
            "slurm.nearby.line",
            "slurm.hints.because",
            "slurm.job.name",
            "slurm.part",
            "slurm.device",
            "slurm.serial",
            "event.id",
            "related.hosts",
            "derived.jobs");

    /** The documents found, and how many there are in all. */
    public record Hits(List<JsonNode> documents, long total) {}

    private final Dataset dataset;
    private final ObjectNode body = JsonNodeFactory.instance.objectNode().put("track_total_hits", true);
    private final ArrayNode conditions = body.withArray("/query/bool/filter");
    private final Set<String> filtered = new TreeSet<>();

    public Search(Dataset dataset) {
        this.dataset = dataset;
        body.putArray("sort").addObject().put("@timestamp", "desc");
        body.withArrayProperty("sort").addObject().put("event.id", "asc");
    }

    /** These words, in this order, in the summary, a log line, a reason, a note, an explanation or a hint. */
    public void phrase(String words) {
        ObjectNode match = conditions.addObject().putObject("multi_match");
        WORD_FIELDS.forEach(match.put("query", words).put("type", "phrase").putArray("fields")::add);
    }

    /** The field is one of these values. With no values there is no condition. */
    public void anyOf(String field, Collection<?> values) {
        if (!values.isEmpty()) {
            filtered.add(field);
            ArrayNode terms = conditions.addObject().putObject("terms").putArray(field);
            values.forEach(value -> terms.add(value.toString()));
        }
    }

    /** The field has a value, or has none. */
    public void has(String field, boolean wanted) {
        filtered.add(field);
        (wanted ? conditions : body.withArray("/query/bool/must_not"))
                .addObject()
                .putObject("exists")
                .put("field", field);
    }

    /** It was not over by then. */
    public void since(Instant time) {
        ArrayNode either = conditions.addObject().withArray("/bool/should");
        either.addObject().putObject("term").put("slurm.status", "open");
        either.addObject().withObject("/range/event.end").put("gte", time.toString());
        either.addObject().withObject("/range/@timestamp").put("gte", time.toString());
    }

    /** It or its outage had begun by then. What has no time to judge it by is never left out. */
    public void before(Instant time) {
        ArrayNode either = conditions.addObject().withArray("/bool/should");
        either.addObject().withObject("/range/event.start").put("lt", time.toString());
        either.addObject().withObject("/range/slurm.outage.started_at").put("lt", time.toString());
        either.addObject().withObject("/bool/must_not/exists").put("field", "event.start");
    }

    public Hits run(Endpoint server, String prefix, int limit) {
        Http http = new Http(server);
        String alias = dataset.alias(prefix);
        try {
            // Half an answer would read as "there is no such incident".
            String path = "/" + alias + "/_search?allow_partial_search_results=false";
            Http.Reply reply = http.send("POST", path, body.put("size", limit));
            if (reply.errorType().equals("index_not_found_exception")) {
                throw Failure.of("there is no " + alias + " at " + server
                        + "; run `coroner index` first, or check the setting index.prefix");
            }
            JsonNode hits = reply.body().path("hits");
            if (!reply.ok() || hits.isMissingNode()) {
                throw http.trouble("search " + alias, reply);
            }
            requireFiltered(http, alias);
            return new Hits(
                    hits.path("hits")
                            .valueStream()
                            .map(hit -> hit.path("_source"))
                            .toList(),
                    hits.at("/total/value").asLong());
        } catch (ServerException trouble) {
            throw Failure.of(trouble.getMessage(), trouble);
        }
    }

    /** To a server, a filter on a field that its index lacks is no error: it matches nothing. */
    private void requireFiltered(Http http, String alias) throws ServerException {
        if (filtered.isEmpty()) {
            return;
        }
        Http.Reply reply = http.get("/" + alias + "/_field_caps?fields=" + String.join(",", filtered));
        if (!reply.ok()) {
            throw http.trouble("list the fields of " + alias, reply);
        }
        for (String field : filtered) {
            if (!reply.body().path("fields").has(field)) {
                throw Failure.of(alias + " was made by an older release and cannot be searched by " + field
                        + "; start this release's `coroner index`, as a user with the privilege manage");
            }
        }
    }
}

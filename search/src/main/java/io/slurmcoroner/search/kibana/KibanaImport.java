package io.slurmcoroner.search.kibana;

import com.fasterxml.jackson.databind.JsonNode;
import io.slurmcoroner.connectors.http.Endpoint;
import io.slurmcoroner.connectors.http.Http;
import io.slurmcoroner.connectors.http.ServerException;
import io.slurmcoroner.input.Failure;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Imports saved objects into Kibana or OpenSearch Dashboards, over those of the same ids. */
public final class KibanaImport {
    private static final String BOUNDARY = "slurm-coroner-saved-objects";

    private KibanaImport() {}

    /** Returns the titles of the dashboards. */
    public static List<String> install(Endpoint kibana, String tenant, String prefix) {
        String objects = SavedObjects.ndjson(prefix);
        String body = "--" + BOUNDARY + "\r\n"
                + "Content-Disposition: form-data; name=\"file\"; filename=\"slurm-coroner.ndjson\"\r\n"
                + "Content-Type: application/ndjson\r\n\r\n"
                + objects + "\r\n--" + BOUNDARY + "--\r\n";
        // Each product ignores the other's headers, so there is no need to ask which this is.
        Map<String, String> headers = Map.of(
                "Content-Type",
                "multipart/form-data; boundary=" + BOUNDARY,
                "kbn-xsrf",
                "true",
                "osd-xsrf",
                "true",
                "securitytenant",
                tenant);
        Http http = new Http(kibana);
        try {
            Http.Reply reply = http.send(
                    "POST",
                    "/api/saved_objects/_import?overwrite=true",
                    headers,
                    body.getBytes(StandardCharsets.UTF_8));
            if (!reply.ok() || !reply.body().has("success")) {
                throw http.trouble("import the dashboards", reply);
            }
            requireAll(reply.body(), objects.lines().count());
        } catch (ServerException trouble) {
            throw Failure.of(trouble.getMessage(), trouble);
        }
        return SavedObjects.dashboardTitles(prefix);
    }

    /** The status is 200 even if nothing was imported. */
    private static void requireAll(JsonNode result, long sent) {
        long imported = result.path("successCount").asLong();
        if (!result.path("success").asBoolean() || imported != sent) {
            String errors = result.path("errors")
                    .valueStream()
                    .map(error -> "\n  " + error.path("id").asText() + ": "
                            + error.at("/error/type").asText())
                    .collect(Collectors.joining());
            throw Failure.of("only " + imported + " of " + sent
                    + " saved objects were imported; try the file from --print on the Saved Objects page" + errors);
        }
    }
}

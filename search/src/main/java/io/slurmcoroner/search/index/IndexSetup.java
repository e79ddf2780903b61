package io.slurmcoroner.search.index;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.slurmcoroner.connectors.http.Http;
import io.slurmcoroner.connectors.http.Http.Reply;
import io.slurmcoroner.connectors.http.ServerException;
import java.util.HashMap;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Installs the templates, and creates the indices and aliases that are missing. */
final class IndexSetup {
    private static final Logger LOG = LoggerFactory.getLogger(IndexSetup.class);
    // Above the catch-all templates that sites tend to have; equal priorities would clash.
    private static final int PRIORITY = 470;

    private final Http http;
    private final String prefix;
    /** By the UUID of each index that was seen, whether its mapping has this release's fields. */
    private final Map<String, Boolean> upToDate = new HashMap<>();

    IndexSetup(Http http, String prefix) {
        this.http = http;
        this.prefix = prefix;
    }

    /** Returns what tells the index from an earlier one of the same name, and from itself with fewer fields. */
    String ensure(Dataset dataset) throws ServerException {
        String alias = dataset.alias(prefix);
        String lookUp = "/" + alias + "/_settings/index.uuid";
        Reply found = http.get(lookUp);
        if (found.status() == 404) {
            create(dataset);
            found = http.get(lookUp);
        }
        if (!found.ok() || found.body().findValue("uuid") == null) {
            throw http.trouble("look up " + alias, found);
        }
        if (found.body().size() != 1 || found.body().has(alias)) {
            throw new ServerException(
                    ServerException.Obstacle.REFUSED,
                    alias + " exists and is not an alias of one index; remove it, or choose another index.prefix");
        }
        String uuid = found.body().findPath("uuid").asText();
        if (!upToDate.containsKey(uuid)) {
            upToDate.put(uuid, update(dataset));
        } else if (!upToDate.get(uuid)) {
            upToDate.put(uuid, hasFields(dataset));
        }
        return upToDate.getOrDefault(uuid, false) ? uuid + "/" + fingerprint(dataset) : uuid;
    }

    private static String fingerprint(Dataset dataset) {
        return Integer.toHexString(
                dataset.fields().stream().map(MappedField::name).toList().hashCode());
    }

    private void create(Dataset dataset) throws ServerException {
        String index = dataset.index(prefix);
        require("install the template " + index, putTemplate(dataset));
        Reply created = http.send("PUT", "/" + index, JsonNodeFactory.instance.objectNode());
        if (created.errorType().equals("resource_already_exists_exception")) {
            // Another indexer was quicker, or someone removed the alias.
            for (Map.Entry<String, JsonNode> alias : aliases(dataset).properties()) {
                require("add an alias", http.send("PUT", "/" + index + "/_alias/" + alias.getKey(), alias.getValue()));
            }
        } else {
            require("create " + index, created);
        }
    }

    /** Brings this release's fields to an index that is already there. Returns whether it has them now. */
    private boolean update(Dataset dataset) throws ServerException {
        String alias = dataset.alias(prefix);
        Reply template = putTemplate(dataset);
        if (template.status() != 403) {
            require("update the template of " + alias, template);
        }
        Reply mapping = http.send("PUT", "/" + alias + "/_mapping", mappings(dataset));
        if (mapping.status() != 403) {
            require("update the mapping of " + alias, mapping);
        } else if (!hasFields(dataset)) {
            LOG.warn(
                    "This user may not add this release's fields to {}, so they cannot be searched;"
                            + " run `coroner index` once as a user with the privilege manage",
                    alias);
            return false;
        }
        return true;
    }

    private boolean hasFields(Dataset dataset) throws ServerException {
        Reply mapping = http.get("/" + dataset.alias(prefix) + "/_mapping");
        require("read the mapping of " + dataset.alias(prefix), mapping);
        JsonNode mapped = mapping.body().findPath("mappings");
        return dataset.fields().stream()
                .noneMatch(field -> mapped.at(field.pointer()).isMissingNode());
    }

    private void require(String doing, Reply reply) throws ServerException {
        if (!reply.ok()) {
            throw http.trouble(doing, reply);
        }
    }

    private Reply putTemplate(Dataset dataset) throws ServerException {
        ObjectNode body = JsonNodeFactory.instance.objectNode().put("priority", PRIORITY);
        body.putArray("index_patterns").add(dataset.index(prefix));
        body.putObject("_meta").put("managed_by", "slurm-coroner");
        ObjectNode template = body.putObject("template");
        template.putObject("settings").put("number_of_shards", 1).put("auto_expand_replicas", "0-1");
        template.set("mappings", mappings(dataset));
        template.set("aliases", aliases(dataset));
        return http.send("PUT", "/_index_template/" + dataset.index(prefix), body);
    }

    private ObjectNode aliases(Dataset dataset) {
        ObjectNode aliases = JsonNodeFactory.instance.objectNode();
        aliases.putObject(dataset.alias(prefix))
                .withObject("/filter/bool/must_not/term")
                .put("slurm.status", "withdrawn");
        aliases.putObject(dataset.openAlias(prefix)).withObject("/filter/term").put("slurm.status", "open");
        return aliases;
    }

    private static ObjectNode mappings(Dataset dataset) {
        ObjectNode mappings = JsonNodeFactory.instance.objectNode().put("dynamic", false);
        for (MappedField field : dataset.fields()) {
            ObjectNode mapping = mappings.withObject(field.pointer());
            mapping.put("type", field.type().mappingName());
            if (field.type() == MappedField.Type.KEYWORD) {
                mapping.put("ignore_above", Documents.MAX_KEYWORD);
            }
        }
        return mappings;
    }
}

package io.slurmcoroner.connectors.broker;

import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The one login that the embedded broker takes, as the broker, a Java client and librdkafka each want it. */
public record BrokerLogin(String password) {
    private static final String USER = "coroner";
    private static final Pattern PASSWORD = Pattern.compile("username=\"" + USER + "\" password=\"(\\p{XDigit}{48})\"");

    /** From the text of {@link #clientFile}. */
    public static Optional<BrokerLogin> in(String clientFile) {
        return PASSWORD.matcher(clientFile).results().findFirst().map(found -> new BrokerLogin(found.group(1)));
    }

    public Map<String, String> client() {
        return Map.of("security.protocol", "SASL_PLAINTEXT", "sasl.mechanism", "PLAIN", "sasl.jaas.config", jaas(""));
    }

    public String clientFile(String brokers) {
        return new TreeMap<>(client())
                .entrySet().stream()
                        .map(entry -> entry.getKey() + "=" + entry.getValue() + "\n")
                        .collect(Collectors.joining("", "bootstrap.servers=" + brokers + "\n", ""));
    }

    public String kcatFile(String brokers) {
        return """
                bootstrap.servers=%s
                security.protocol=SASL_PLAINTEXT
                sasl.mechanism=PLAIN
                sasl.username=%s
                sasl.password=%s
                """.formatted(brokers, USER, password);
    }

    /** The controller's listener asks for it too, since topics and users can be changed through that. */
    Map<String, String> broker() {
        String server = jaas(" user_" + USER + "=\"" + password + "\"");
        return Map.of(
                "listener.security.protocol.map", "CLIENTS:SASL_PLAINTEXT,CONTROLLER:SASL_PLAINTEXT",
                "sasl.enabled.mechanisms", "PLAIN",
                "sasl.mechanism.inter.broker.protocol", "PLAIN",
                "sasl.mechanism.controller.protocol", "PLAIN",
                "listener.name.clients.plain.sasl.jaas.config", server,
                "listener.name.controller.plain.sasl.jaas.config", server);
    }

    private String jaas(String more) {
        return "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"" + USER + "\" password=\""
                + password + "\"" + more + ";";
    }

    @Override
    public String toString() {
        return USER;
    }
}

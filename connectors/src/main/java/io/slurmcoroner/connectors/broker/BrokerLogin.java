package io.slurmcoroner.connectors.broker;

import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The one login that the embedded broker takes, as the broker, a Java client and librdkafka each want it. With SCRAM the
 * broker proves itself too, so a user who takes its port while it is down gets neither the password nor a line.
 */
public record BrokerLogin(String password) {
    private static final String USER = "coroner";
    private static final String SCRAM = "SCRAM-SHA-256";
    private static final Pattern PASSWORD = Pattern.compile("username=\"" + USER + "\" password=\"(\\p{XDigit}{48})\"");

    /** From the text of {@link #clientFile}. */
    public static Optional<BrokerLogin> in(String clientFile) {
        return PASSWORD.matcher(clientFile).results().findFirst().map(found -> new BrokerLogin(found.group(1)));
    }

    public Map<String, String> client() {
        return Map.of("security.protocol", "SASL_PLAINTEXT", "sasl.mechanism", SCRAM, "sasl.jaas.config", scram());
    }

    public String clientFile(String brokers) {
        return new TreeMap<>(client())
                .entrySet().stream()
                        .map(entry -> entry.getKey() + "=" + entry.getValue() + "\n")
                        .collect(Collectors.joining("", "bootstrap.servers=" + brokers + "\n", ""));
    }

    /** PLAIN, since Kafka 4 refuses the SCRAM of the librdkafka that distributions ship. */
    public String kcatFile(String brokers) {
        return """
                bootstrap.servers=%s
                security.protocol=SASL_PLAINTEXT
                sasl.mechanism=PLAIN
                sasl.username=%s
                sasl.password=%s
                """.formatted(brokers, USER, password);
    }

    /** The controller's listener asks for it too, since topics can be changed through that. Only this process calls it. */
    Map<String, String> broker() {
        String plain = jaas("plain.PlainLoginModule", " user_" + USER + "=\"" + password + "\"");
        return Map.of(
                "listener.security.protocol.map",
                "CLIENTS:SASL_PLAINTEXT,CONTROLLER:SASL_PLAINTEXT",
                "sasl.enabled.mechanisms",
                SCRAM + ",PLAIN",
                "sasl.mechanism.inter.broker.protocol",
                SCRAM,
                "listener.name.clients.scram-sha-256.sasl.jaas.config",
                scram(),
                "listener.name.clients.scram-sha-256.sasl.server.callback.handler.class",
                ScramLogin.class.getName(),
                "sasl.mechanism.controller.protocol",
                "PLAIN",
                "listener.name.clients.plain.sasl.jaas.config",
                plain,
                "listener.name.controller.sasl.enabled.mechanisms",
                "PLAIN",
                "listener.name.controller.plain.sasl.jaas.config",
                plain);
    }

    private String scram() {
        return jaas("scram.ScramLoginModule", "");
    }

    private String jaas(String module, String more) {
        return "org.apache.kafka.common.security." + module + " required username=\"" + USER + "\" password=\""
                + password + "\"" + more + ";";
    }

    @Override
    public String toString() {
        return USER;
    }
}

package io.slurmcoroner.connectors.kafka;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.input.Failure;
import io.slurmcoroner.schemas.Topics;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** The way to one Kafka cluster. Every client is made here, so all of them get the operator's TLS and SASL. */
public final class Kafka {
    private static final int REACH_TIMEOUT_MS = 8000;

    private final String bootstrapServers;
    private final Supplier<Map<String, String>> clientProperties;
    private final String loginAdvice;
    private final Topics topics;

    public Kafka(String bootstrapServers, Map<String, String> clientProperties, Topics topics) {
        this(bootstrapServers, () -> clientProperties, topics, "");
    }

    /** @param loginAdvice ends the message if no broker answers or takes the login */
    public Kafka(
            String bootstrapServers,
            Supplier<Map<String, String>> clientProperties,
            Topics topics,
            String loginAdvice) {
        this.bootstrapServers = bootstrapServers;
        this.clientProperties = clientProperties;
        this.loginAdvice = loginAdvice;
        this.topics = topics;
    }

    public Topics topics() {
        return topics;
    }

    public String bootstrapServers() {
        return bootstrapServers;
    }

    /** What every client needs. It may hold secrets: never log it. */
    public Map<String, Object> properties() {
        Map<String, Object> properties = new HashMap<>(clientProperties.get());
        properties.put(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, bootstrapServers);
        return properties;
    }

    public Admin admin() {
        return Admin.create(properties());
    }

    /** A consumer of committed records, from the start, that commits nothing by itself. */
    public KafkaConsumer<byte[], byte[]> consumer(Map<String, Object> extra) {
        Map<String, Object> properties = properties();
        properties.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
        properties.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
        properties.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
        properties.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
        properties.putAll(extra);
        return new KafkaConsumer<>(properties, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    public KafkaProducer<byte[], byte[]> producer(Map<String, Object> extra) {
        Map<String, Object> properties = properties();
        properties.putIfAbsent(ProducerConfig.COMPRESSION_TYPE_CONFIG, "lz4");
        properties.putAll(extra);
        return new KafkaProducer<>(properties, new ByteArraySerializer(), new ByteArraySerializer());
    }

    /**
     * Returns the number of brokers. Kafka's clients retry in silence for minutes, so commands ask this first.
     *
     * @throws Failure if no broker answers within seconds
     */
    public int reach() {
        try {
            return brokers();
        } catch (NotYet e) {
            throw Failure.of(e.reason(), e);
        }
    }

    /**
     * Waits for as long as it takes until a broker answers and the topics are there, and logs what for. This is for
     * commands that run as services, which may start before Kafka at a machine's boot.
     *
     * @return false if asked to stop meanwhile
     * @throws Failure if Kafka turns this client down, which waiting would not mend
     */
    public boolean await(BooleanSupplier stop, String... names) {
        return NotYet.retry(stop, () -> {
            brokers();
            for (String name : names) {
                checkTopic(name);
            }
        });
    }

    int brokers() throws NotYet {
        try {
            return ask(admin -> admin.describeCluster(new DescribeClusterOptions().timeoutMs(REACH_TIMEOUT_MS))
                            .nodes())
                    .size();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof AuthenticationException) {
                throw Failure.of(
                        "Kafka at " + bootstrapServers + " and this client did not accept each other (" + rootMessage(e)
                                + "); check the credentials and the CA in --command-config" + loginAdvice,
                        e);
            }
            throw new NotYet(
                    "no Kafka broker answers at " + bootstrapServers
                            + "; check --bootstrap-server, and --command-config if it needs TLS or SASL" + loginAdvice,
                    e);
        }
    }

    private void checkTopic(String name) throws NotYet {
        try {
            if (describe(name).partitions().stream().anyMatch(partition -> partition.leader() == null)) {
                throw new NotYet("the topic " + name + " has a partition with no leader", null);
            }
        } catch (ExecutionException e) {
            if (e.getCause() instanceof AuthorizationException) {
                throw Failure.of("Kafka does not let this client see " + name + "; docs/security.md lists the ACLs", e);
            }
            throw new NotYet(
                    e.getCause() instanceof UnknownTopicOrPartitionException ? noTopic(name) : rootMessage(e), e);
        }
    }

    /** Whether the topic exists. Kafka's clients throw where this client may not see it. */
    public boolean has(String topic) {
        try (var consumer = consumer(Map.of())) {
            return !consumer.partitionsFor(topic).isEmpty();
        }
    }

    /** Empty if the topic is missing or hidden, or Kafka does not answer. */
    public Optional<Uuid> idOf(String topic) {
        try {
            return Optional.of(describe(topic).topicId());
        } catch (ExecutionException | NotYet e) {
            return Optional.empty();
        }
    }

    String noTopic(String name) {
        return "there is no topic " + name + " at " + bootstrapServers
                + "; start `coroner run` first, or check the setting topic-prefix";
    }

    private TopicDescription describe(String name) throws ExecutionException, NotYet {
        var options = new DescribeTopicsOptions().timeoutMs(REACH_TIMEOUT_MS);
        return ask(admin -> requireNonNull(
                admin.describeTopics(List.of(name), options).topicNameValues().get(name)));
    }

    /** One question, on a client of its own. */
    <T> T ask(Function<Admin, KafkaFuture<T>> question) throws ExecutionException, NotYet {
        Admin admin;
        try {
            admin = admin();
        } catch (KafkaException e) {
            String reason = "cannot set up a Kafka client for " + bootstrapServers + ": " + rootMessage(e);
            // At boot the name service may not be up yet. Kafka has no type of its own for that.
            if (rootMessage(e).contains("No resolvable bootstrap urls")) {
                throw new NotYet(reason, e);
            }
            throw Failure.of(reason, e);
        }
        try {
            return question.apply(admin).get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new NotYet("interrupted while reaching Kafka", e);
        } finally {
            admin.close(Duration.ZERO);
        }
    }

    public static String rootMessage(Throwable error) {
        return Failure.rootMessage(error);
    }
}

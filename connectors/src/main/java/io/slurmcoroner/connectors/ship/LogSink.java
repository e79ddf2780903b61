package io.slurmcoroner.connectors.ship;

import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.poll.PollTopic;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.input.envelope.EnvelopeWriter;
import io.slurmcoroner.input.envelope.RawLine;
import io.slurmcoroner.input.parse.ParseOptions;
import io.slurmcoroner.input.parse.Relevance;
import io.slurmcoroner.input.snapshot.AccountingJson;
import io.slurmcoroner.input.snapshot.PollJson;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Sends lines to a topic of logs, keyed by host. The producer itself never gives a line up: how long to wait for a
 * broker is decided here.
 */
final class LogSink implements AutoCloseable {
    private static final Duration WORTH_SAYING = Duration.ofSeconds(10);
    private static final Duration PAUSE = Duration.ofMillis(5);
    private static final int BYTES_SORTED_AT_ONCE = 4 << 20;

    /** Thrown in place of waiting for Kafka once a stop was asked for. */
    static final class Stopped extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private final Kafka kafka;
    private final String topic;
    private final KafkaProducer<byte[], byte[]> producer;
    private final @Nullable Duration patience;
    private final BooleanSupplier stop;
    private final Consumer<String> notices;
    private final AtomicLong acknowledged = new AtomicLong();
    private final AtomicReference<@Nullable Exception> refusal = new AtomicReference<>();
    private @Nullable TimeOrder order;
    private long sent;

    /** With no patience given, it waits for Kafka until it is stopped. */
    LogSink(Kafka kafka, String topic, @Nullable Duration patience, BooleanSupplier stop, Consumer<String> notices) {
        this.topic = topic;
        this.kafka = kafka;
        this.patience = patience;
        this.stop = stop;
        this.notices = notices;
        this.producer = kafka.producer(Map.of(
                ProducerConfig.ACKS_CONFIG,
                "all",
                ProducerConfig.RETRIES_CONFIG,
                Integer.MAX_VALUE,
                ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG,
                Integer.MAX_VALUE,
                ProducerConfig.MAX_BLOCK_MS_CONFIG,
                1000,
                ProducerConfig.BATCH_SIZE_CONFIG,
                128 * 1024,
                ProducerConfig.LINGER_MS_CONFIG,
                20));
    }

    /** Leaves out what is neither Slurm's nor evidence, since more people can read a topic than a root's folder. */
    void send(RawLine line, ParseOptions options) {
        if (!Relevance.isWorthShipping(line, options)) {
            return;
        }
        // A key that is only digits is never taken for a host, and still keeps a file's lines together.
        String key = line.host() != null ? line.host() : Integer.toUnsignedString(Objects.hashCode(line.file()));
        byte[] keyBytes = key.getBytes(StandardCharsets.UTF_8);
        if (order == null) {
            send(keyBytes, EnvelopeWriter.write(line));
        } else {
            order.add(line, keyBytes, EnvelopeWriter.write(line));
        }
    }

    /** From now on lines are held, at the latest until {@link #awaitAcknowledgements}. */
    void sendInTimeOrder() {
        order = new TimeOrder(BYTES_SORTED_AT_ONCE, this::send);
    }

    private void send(byte[] key, byte[] value) {
        send(new ProducerRecord<>(topic, key, value));
    }

    /** Always to the log topic, where the views look for the list of all nodes. */
    void sendPoll(byte[] poll) {
        send(PollTopic.record(kafka, PollJson.KEY, poll));
    }

    void sendAccounting(byte[] rows) {
        send(AccountingJson.KEY.getBytes(StandardCharsets.UTF_8), rows);
    }

    private void send(ProducerRecord<byte[], byte[]> record) {
        if (!offer(record)) {
            waitUntil(() -> offer(record));
        }
        sent++;
    }

    /** Returns once Kafka has every line. */
    void awaitAcknowledgements() {
        if (order != null) {
            order.flush();
        }
        waitUntil(() -> acknowledged.get() == sent);
    }

    long acknowledged() {
        return acknowledged.get();
    }

    /** False if the producer has no room, or knows no broker for the topic. */
    private boolean offer(ProducerRecord<byte[], byte[]> record) {
        checkRefusal();
        try {
            Future<RecordMetadata> result = producer.send(record, this::completed);
            if (result.isDone()) {
                result.get();
            }
            return true;
        } catch (ExecutionException | InterruptException e) {
            return false;
        } catch (InterruptedException e) {
            throw new Stopped();
        }
    }

    private void completed(RecordMetadata where, @Nullable Exception error) {
        if (error == null) {
            acknowledged.incrementAndGet();
        } else if (!(error instanceof TimeoutException)) {
            refusal.compareAndSet(null, error);
        }
    }

    private void checkRefusal() {
        Exception error = refusal.get();
        if (error != null) {
            throw Failure.of(
                    "Kafka refused a line for " + topic + " (" + error.getMessage()
                            + "); check this client's right to write there, and the topic's max.message.bytes",
                    error);
        }
    }

    private void waitUntil(BooleanSupplier done) {
        long progress = acknowledged.get();
        long since = System.nanoTime();
        boolean said = false;
        while (!done.getAsBoolean()) {
            checkRefusal();
            if (acknowledged.get() != progress) {
                progress = acknowledged.get();
                since = System.nanoTime();
            }
            Duration waited = Duration.ofNanos(System.nanoTime() - since);
            // A stop leaves a sound broker a moment, so that a restart need not repeat the last lines.
            if (stop.getAsBoolean() && waited.toSeconds() >= 2) {
                throw new Stopped();
            }
            if (patience != null && waited.compareTo(patience) > 0) {
                throw Failure.of("Kafka at " + kafka.bootstrapServers() + " has taken no line for "
                        + patience.toSeconds() + " s; ship again once it is back, as lines that come twice do no harm");
            }
            if (!said && waited.compareTo(WORTH_SAYING) > 0) {
                notices.accept("Kafka at " + kafka.bootstrapServers() + " does not answer; waiting for it");
                said = true;
            }
            LockSupport.parkNanos(PAUSE.toNanos());
        }
        if (said) {
            notices.accept("Kafka answers again");
        }
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
    }
}

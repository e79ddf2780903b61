package io.slurmcoroner.search.index;

import io.slurmcoroner.connectors.http.ServerException;
import io.slurmcoroner.connectors.kafka.DeadLetters;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The records of one poll that are neither in the index nor on the dead-letter topic yet. */
final class Backlog {
    private static final Logger LOG = LoggerFactory.getLogger(Backlog.class);

    private record Waiting(ConsumerRecord<byte[], byte[]> record, Document document) {}

    private record Unwanted(ConsumerRecord<byte[], byte[]> record, Dataset dataset, String reason) {}

    private final Bulk bulk;
    private final Producer<byte[], byte[]> producer;
    private final String deadLetters;
    private final IndexerStatus progress;
    private final List<Waiting> waiting = new ArrayList<>();
    private final Deque<Unwanted> unwanted = new ArrayDeque<>();

    Backlog(Bulk bulk, Producer<byte[], byte[]> producer, String deadLetters, IndexerStatus progress) {
        this.bulk = bulk;
        this.producer = producer;
        this.deadLetters = deadLetters;
        this.progress = progress;
    }

    boolean isEmpty() {
        return waiting.isEmpty() && unwanted.isEmpty();
    }

    void add(Dataset dataset, ConsumerRecord<byte[], byte[]> record) {
        bulk.reset();
        try {
            waiting.add(new Waiting(record, Documents.decode(dataset, value(record))));
        } catch (RuntimeException e) {
            // Whatever damaged bytes provoke, they must not block the records behind them.
            unwanted.add(new Unwanted(record, dataset, String.valueOf(e.getMessage())));
        }
    }

    /** Forgets a partition's records, because they will be read again. */
    void drop(TopicPartition partition) {
        Predicate<ConsumerRecord<byte[], byte[]>> from =
                record -> record.topic().equals(partition.topic()) && record.partition() == partition.partition();
        waiting.removeIf(each -> from.test(each.record()));
        unwanted.removeIf(each -> from.test(each.record()));
    }

    /** Makes one request, so that the caller can poll Kafka between any two. */
    void deliverSome() throws ServerException {
        if (!unwanted.isEmpty()) {
            bury(unwanted.element());
            unwanted.remove();
        } else if (!waiting.isEmpty()) {
            write();
        }
    }

    private void write() throws ServerException {
        List<Bulk.Outcome> outcomes =
                bulk.send(waiting.stream().map(Waiting::document).toList());
        Iterator<Waiting> sent = waiting.iterator();
        ServerException trouble = null;
        for (Bulk.Outcome outcome : outcomes) {
            Waiting each = sent.next();
            Dataset dataset = each.document().dataset();
            if (outcome instanceof Bulk.Stored stored) {
                progress.count(dataset, stored.stale() ? IndexerStatus.Result.STALE : IndexerStatus.Result.WRITTEN);
                sent.remove();
            } else if (outcome instanceof Bulk.Rejected rejected) {
                unwanted.add(new Unwanted(each.record(), dataset, "the search server answered " + rejected.reason()));
                sent.remove();
            } else if (outcome instanceof Bulk.Deferred deferred) {
                trouble = deferred.trouble();
            }
        }
        if (trouble != null) {
            throw trouble;
        }
    }

    private void bury(Unwanted each) {
        ConsumerRecord<byte[], byte[]> record = each.record();
        Future<?> sent = producer.send(DeadLetters.of(record, "index", each.reason(), deadLetters));
        try {
            sent.get();
        } catch (ExecutionException e) {
            throw new KafkaException("cannot write to " + deadLetters + ": " + e.getMessage(), e);
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
        progress.count(each.dataset(), IndexerStatus.Result.DEAD_LETTER);
        LOG.warn(
                "Offset {} of {} cannot be indexed; it is on {} with the reason",
                record.offset(),
                record.topic(),
                deadLetters);
    }

    private static byte[] value(ConsumerRecord<byte[], byte[]> record) {
        return record.value() == null ? new byte[0] : record.value();
    }
}

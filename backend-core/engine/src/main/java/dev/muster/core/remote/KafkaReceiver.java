package dev.muster.core.remote;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.events.EventReceiver;
import dev.muster.core.loop.DaemonThreads;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.Unavailable;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/**
 * Produces events to a Kafka topic, keyed by user. A resync goes to every partition, since each consumer of a group reads
 * only its own. This is the only class that needs Kafka's client, which an app that embeds a node need not have.
 */
public final class KafkaReceiver implements EventReceiver, AutoCloseable {
    /** The caller sends a batch again for as long as it takes, so the producer gives up soon. */
    private static final Map<String, Object> DEFAULTS = Map.of(
            ProducerConfig.CLIENT_ID_CONFIG, "muster",
            ProducerConfig.MAX_BLOCK_MS_CONFIG, 5_000,
            ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG, 10_000,
            ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, 15_000,
            ProducerConfig.ENABLE_METRICS_PUSH_CONFIG, false);

    /** A producer blocks while it looks up the topic, so it has a thread of its own. */
    private final ExecutorService thread = Executors.newSingleThreadExecutor(DaemonThreads.named("muster-kafka"));

    private final Map<String, Object> config = new HashMap<>(DEFAULTS);
    private final String topic;
    private volatile @Nullable Producer<String, String> producer;

    /** {@code properties} are the producer's own, as for TLS and SASL. None can make it settle for fewer than all replicas. */
    public KafkaReceiver(String servers, String topic, Properties properties) {
        this.topic = topic;
        properties.stringPropertyNames().forEach(name -> config.put(name, properties.getProperty(name)));
        config.put(ProducerConfig.BOOTSTRAP_SERVERS_CONFIG, servers);
        config.put(ProducerConfig.ACKS_CONFIG, "all");
        config.put(ProducerConfig.KEY_SERIALIZER_CLASS_CONFIG, StringSerializer.class);
        config.put(ProducerConfig.VALUE_SERIALIZER_CLASS_CONFIG, StringSerializer.class);
        try {
            ProducerConfig.configDef().parse(config);
        } catch (ConfigException e) {
            throw Refusal.badInput("events.kafka-properties: " + e.getMessage());
        }
    }

    @Override
    public String name() {
        return "events.kafka";
    }

    @Override
    public CompletableFuture<Void> take(String batchId, List<Encoded> events) {
        return Futures.done()
                .thenComposeAsync(started -> send(events), thread)
                .exceptionallyComposeAsync(
                        failure -> {
                            // After some errors a producer fails for good, so each try gets a new one.
                            closeProducer();
                            return failedFuture(new Unavailable(rootMessage(failure)));
                        },
                        thread);
    }

    @Override
    public void close() {
        thread.shutdownNow();
        closeProducer();
    }

    private CompletableFuture<Void> send(List<Encoded> events) {
        // It is made only now because it fails if no broker's name resolves, and that must not keep a node from
        // starting.
        Producer<String, String> current = producer == null ? new KafkaProducer<>(config) : producer;
        producer = current;
        List<PartitionInfo> partitions = current.partitionsFor(topic);
        return Futures.every(events.stream()
                .flatMap(event -> event.key() == null
                        ? partitions.stream()
                                .map(each ->
                                        new ProducerRecord<String, String>(topic, each.partition(), "", event.json()))
                        : Stream.of(new ProducerRecord<>(topic, event.key(), event.json())))
                .map(record -> send(current, record))
                .toList());
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback has the outcome.
    private static CompletableFuture<Void> send(
            Producer<String, String> producer, ProducerRecord<String, String> record) {
        CompletableFuture<Void> sent = new CompletableFuture<>();
        producer.send(record, (stored, failure) -> {
            if (failure == null) {
                sent.complete(null);
            } else {
                sent.completeExceptionally(failure);
            }
        });
        // Otherwise each record of the batch could block for as long again.
        return sent.isCompletedExceptionally() ? completedFuture(sent.join()) : sent;
    }

    private void closeProducer() {
        Producer<String, String> old = producer;
        producer = null;
        if (old != null) {
            old.close(Duration.ZERO);
        }
    }

    private static String rootMessage(Throwable failure) {
        return failure.getCause() == null ? Futures.message(failure) : rootMessage(failure.getCause());
    }
}

package dev.muster.core.testing;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.core.local.ChildProcess;
import dev.muster.core.local.Ports;
import dev.muster.core.local.TempFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/** A real Kafka broker in its own process. It makes a topic of three partitions when one is first used. */
public final class LocalKafka implements AutoCloseable {
    private static final Path CLASS_PATH = Checkout.ROOT.resolve("backend-core/test-kafka/target/classpath.txt");
    private static final String PROPERTIES = """
        process.roles=broker,controller
        node.id=1
        listeners=PLAINTEXT://127.0.0.1:%1$d,CONTROLLER://127.0.0.1:%2$d
        controller.listener.names=CONTROLLER
        controller.quorum.voters=1@127.0.0.1:%2$d
        log.dirs=%3$s
        num.partitions=3
        log.cleaner.enable=false
        """;

    private final TempFolder folder = TempFolder.create("kafka");
    private final int port = Ports.free();
    private ChildProcess process;

    /** It only chooses its address, so that a test can have a node wait for it. */
    public LocalKafka() {
        Prerequisites.kafka();
    }

    static boolean isFetched() {
        return Files.exists(CLASS_PATH);
    }

    public String address() {
        return "127.0.0.1:" + port;
    }

    public void start() throws IOException {
        String settings = Files.writeString(
                        folder.path().resolve("server.properties"),
                        PROPERTIES.formatted(port, Ports.free(), folder.path().resolve("data")))
                .toString();
        try (ChildProcess format =
                run("kafka.tools.StorageTool", "format", "-t", "bXVzdGVyLXRlc3Qta2Fma2", "-c", settings)) {
            await().atMost(ofMinutes(1)).until(() -> !format.isAlive());
            assertThat(format.output()).contains("Formatting");
        }
        process = run("kafka.Kafka", settings);
    }

    /** A reader of every partition from its start. The caller closes it. */
    public KafkaConsumer<String, String> reader(String topic) {
        KafkaConsumer<String, String> reader = new KafkaConsumer<>(
                Map.of("bootstrap.servers", address(), "auto.offset.reset", "earliest"),
                new StringDeserializer(),
                new StringDeserializer());
        reader.assign(IntStream.range(0, 3)
                .mapToObj(partition -> new TopicPartition(topic, partition))
                .toList());
        return reader;
    }

    private ChildProcess run(String mainClass, String... arguments) throws IOException {
        return ChildProcess.start(
                ChildProcess.java(
                        JvmOptions.quickStart(
                                "-cp", Files.readString(CLASS_PATH), "-Xmx384m", "-Djava.io.tmpdir=" + folder.path()),
                        mainClass,
                        List.of(arguments)),
                Map.of(),
                folder.path().resolve(mainClass + ".log"));
    }

    @Override
    public void close() {
        if (process != null) {
            process.close();
        }
        folder.close();
    }
}

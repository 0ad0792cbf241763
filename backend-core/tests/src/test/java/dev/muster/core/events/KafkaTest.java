package dev.muster.core.events;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.auth.Role;
import dev.muster.core.embed.EmbeddedNode;
import dev.muster.core.local.Ports;
import dev.muster.core.testing.LocalKafka;
import dev.muster.core.testing.TestDeployment;
import dev.muster.core.testing.WebhookReceiver;
import dev.muster.core.text.Json;
import java.io.File;
import java.io.IOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KafkaTest {
    @AutoClose
    private final TestDeployment deployment = new TestDeployment();

    @Test
    void eventsWaitForTheBrokerAndArriveKeyedByUserWithAResyncOnEveryPartition() throws IOException {
        LocalKafka kafka = deployment.own(new LocalKafka());
        WebhookReceiver webhook = new WebhookReceiver(deployment);
        Path properties = Files.writeString(
                deployment.folder().resolve("kafka.properties"),
                "\uFEFFcompression.type = gzip\r\nmax.block.ms=500\r\nacks=0\r\n");
        TestDeployment.Host node = deployment
                .set("events.kafka", kafka.address())
                .set("events.topic", "presence")
                .set("events.kafka-properties", properties)
                .start("one");
        List<String> users = List.of("ada", "bo", "cy é");
        users.forEach(user -> node.connect(user, "phone").socket().close());
        await("one receiver does not wait for the other")
                .until(() -> users.stream()
                        .allMatch(user -> webhook.consumer.statesOf(user).size() == 2));
        await().until(() -> node.metric("muster_event_failures_total") > 0);
        assertThat(node.as(Role.SUPPORT).get("/v1/ops/users/ada").json().has("eventUnsent"))
                .isTrue();

        kafka.start();
        KafkaConsumer<String, String> reader = deployment.own(kafka.reader("presence"));
        List<ConsumerRecord<String, String>> records = new ArrayList<>();
        await().pollInSameThread().atMost(ofMinutes(1)).until(() -> {
            reader.poll(ofMillis(200)).forEach(records::add);
            return records.stream()
                            .map(record -> record.partition() + record.value())
                            .distinct()
                            .count()
                    == 2L * users.size() + 3;
        });

        assertThat(records)
                .filteredOn(record -> record.value().contains("resync"))
                .extracting(ConsumerRecord::partition)
                .containsOnly(0, 1, 2);
        for (String user : users) {
            assertThat(records.stream()
                            .filter(record -> record.key().equals(user))
                            .map(record -> Json.read(record.value(), JsonNode.class))
                            .distinct())
                    .containsExactlyElementsOf(webhook.consumer.events("presence").stream()
                            .filter(event -> event.get("user").asText().equals(user))
                            .distinct()
                            .toList());
        }
        await().until(() ->
                !node.as(Role.SUPPORT).get("/v1/ops/users/ada").json().has("eventUnsent"));
    }

    @ParameterizedTest
    @CsvSource({
        "events.kafka, broker, HOST:PORT",
        "events.topic, my events, a Kafka topic",
        "events.types, typing, a list of presence",
        "events.types, resync, with presence",
        "events.kafka-properties, absent.properties, There is no file",
        "events.webhook, http://127.0.0.1:1, MUSTER_WEBHOOK_SECRET"
    })
    void badSettingIsNamedAndStopsTheStart(String key, String value, String why) {
        deployment.set("events.kafka", "127.0.0.1:" + Ports.free()).set(key, value);
        assertThatThrownBy(() -> deployment.start("one"))
                .hasMessageContaining(key)
                .hasMessageContaining(why);
    }

    @Test
    void nodeRunsWithoutKafkasClientUntilItIsAskedForKafka() throws Exception {
        URL[] without = Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getProperty("java.class.path"))
                .filter(part -> !part.contains("kafka-clients"))
                .map(KafkaTest::url)
                .toArray(URL[]::new);
        try (URLClassLoader app = new URLClassLoader(without, ClassLoader.getPlatformClassLoader())) {
            Class<?> node = app.loadClass(EmbeddedNode.class.getName());
            Object builder = node.getMethod("builder", Path.class).invoke(null, deployment.data());
            builder.getClass().getMethod("ports", int.class, int.class).invoke(builder, 0, 0);
            ((AutoCloseable) builder.getClass().getMethod("start").invoke(builder)).close();

            builder.getClass()
                    .getMethod("set", String.class, String.class)
                    .invoke(builder, "events.kafka", "127.0.0.1:" + Ports.free());
            assertThatThrownBy(() -> builder.getClass().getMethod("start").invoke(builder))
                    .cause()
                    .hasMessageContaining("org.apache.kafka:kafka-clients");
        }
    }

    private static URL url(String path) {
        try {
            return Path.of(path).toUri().toURL();
        } catch (MalformedURLException e) {
            throw new IllegalArgumentException(e);
        }
    }
}

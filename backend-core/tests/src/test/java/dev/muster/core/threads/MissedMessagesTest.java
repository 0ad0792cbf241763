package dev.muster.core.threads;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.loop.Futures;
import dev.muster.core.simulation.World;
import dev.muster.core.testing.Client;
import dev.muster.core.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MissedMessagesTest {
    private final World world = new World(Map.of());
    private final List<String> notified = new ArrayList<>();
    private final World.Host one;
    private final World.Host two;
    private final Chat chat;
    private final String thread;

    MissedMessagesTest() {
        world.webhook = (id, body) -> {
            Json.read(body, JsonNode.class)
                    .get("notifications")
                    .forEach(each -> notified.add(each.get("user").asText() + each.get("seq")));
            return Futures.done();
        };
        one = world.start("one");
        two = world.start("two");
        chat = new Chat(world, one);
        thread = chat.open("ada", "bo");
    }

    @ParameterizedTest
    @ValueSource(strings = {"broken", "silent", "node killed", "node drained"})
    void whatWasSentAfterTheLastDeviceWentIsNotifiedOnceAndWhatItReceivedIsNot(String how) {
        Client phone = world.connect(two, "bo", "phone");
        Client laptop = world.connect(two, "bo", "laptop");
        chat.send("ada", thread);
        world.pass(ofSeconds(2));
        switch (how) {
            case "broken" ->
                List.of(phone, laptop).forEach(client -> client.socket().abort());
            case "silent" ->
                List.of(phone, laptop).forEach(client -> client.socket().goSilent());
            case "node killed" -> two.process().kill();
            default -> world.await(two.engine().drain());
        }
        world.pass(ofSeconds(2));
        chat.send("ada", thread);
        world.pass(ofSeconds(70));
        chat.send("ada", thread);
        world.pass(ofMinutes(2));

        assertThat(notified).containsExactly("bo2", "bo3");
    }

    @Test
    void userWhoReturnsInTimeOrSaysGoodbyeIsNotNotified() {
        world.connect(two, "bo", "phone").socket().abort();
        world.pass(ofSeconds(2));
        chat.send("ada", thread);
        Client back = world.connect(one, "bo", "phone");
        chat.send("ada", thread);
        world.settle();
        back.socket().close();
        world.pass(ofMinutes(2));

        assertThat(notified).isEmpty();
    }

    @Test
    void mutedReadDeletedBlockedAndOwnMessagesAreLeftOut() {
        List<String> groups = IntStream.range(0, 5)
                .mapToObj(n -> chat.open("ada", "bo", "cy"))
                .toList();
        List.of("ada", "cy").forEach(user -> world.connect(one, user, "phone"));
        chat.as("bo", "PATCH" + Chat.MEMBER, "{'muted':true}", "bo", groups.get(0));
        chat.block("bo", "cy");
        world.connect(two, "bo", "phone").socket().abort();
        world.pass(ofSeconds(1));
        groups.subList(0, 3).forEach(group -> chat.send("ada", group));
        chat.as("bo", "PATCH" + Chat.MEMBER, "{'readSeq':1}", "bo", groups.get(1));
        chat.as("ada", "DELETE /v1/threads/{t}/messages/{seq}", "", "1", groups.get(2));
        chat.send("cy", groups.get(3));
        chat.send("bo", groups.get(4));
        chat.send("ada", groups.get(4));
        world.pass(ofSeconds(15));

        assertThat(notified).containsExactly("bo2");
    }
}

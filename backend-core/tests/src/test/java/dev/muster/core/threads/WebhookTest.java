package dev.muster.core.threads;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.Unavailable;
import dev.muster.core.simulation.World;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Level;
import dev.muster.core.telemetry.Telemetry;
import dev.muster.core.testing.Client;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WebhookTest {
    private final World world = new World(Map.of("threads.channel-above", "4", "threads.webhook-queue", "3"));
    private final List<String> posts = new ArrayList<>();

    @ParameterizedTest
    @ValueSource(strings = {"'sender','online','muted','offline'", "'sender','online','muted','offline','left'"})
    void onlyOfflineMembersWhoHaveNotMutedAreReported(String members) {
        World.Host host = start(Futures::done);
        String thread = open(host, members + ",'left'");
        world.call(host, "PATCH /v1/threads/{t}/members/{id}", "{'muted':true}", "muted", thread);
        world.call(
                host,
                members.contains("left") ? "PATCH /v1/threads/{t}/members/{id}" : "DELETE /v1/threads/{t}/members/{id}",
                "{'muted':true}",
                "left",
                thread);
        world.connect(host, "online", "phone");

        world.connect(host, "sender", "phone").say(thread, "1", "hi").say(thread, "2", "hi");
        world.pass(ofSeconds(1));

        assertThat(posts)
                .singleElement()
                .asString()
                .endsWith(Client.json(
                        "{'notifications':[{'user':'offline','thread':%1$s,'seq':1,'from':'sender'},{'user':'offline','thread':%1$s,'seq':2,'from':'sender'}]}",
                        thread));
    }

    @Test
    void deadReceiverDelaysNoSendAndWhatItMissesIsCounted() {
        World.Host host = start(() -> failedFuture(new Unavailable("Dead.")));
        String thread = open(host, "'sender','offline'");
        Client sender = world.connect(host, "sender", "phone");

        IntStream.range(0, 5).forEach(i -> sender.say(thread, "m" + i, "hi"));
        world.settle();
        assertThat(sender.seqsIn(thread)).hasSize(5);
        world.pass(ofSeconds(8));
        assertThat(posts)
                .as("tries after 0, 1, 3 and 7 s, under one id")
                .hasSize(4)
                .containsOnly(posts.get(0));
        world.pass(ofMinutes(5));

        Telemetry counts = host.engine().telemetry();
        assertThat(List.of(
                        counts.total(Count.WEBHOOK_FAILURES),
                        counts.total(Count.NOTIFICATIONS_DROPPED),
                        counts.level(Level.NOTIFICATIONS_WAITING)))
                .containsExactly(10L, 5L, 0L);
    }

    private World.Host start(Supplier<CompletableFuture<Void>> outcome) {
        world.webhook = (id, body) -> {
            posts.add(id + body);
            return outcome.get();
        };
        return world.start("one");
    }

    private String open(World.Host host, String members) {
        return world.call(host, "POST /v1/threads", "{'members':[" + members + "]}")
                .get("thread")
                .asText();
    }
}

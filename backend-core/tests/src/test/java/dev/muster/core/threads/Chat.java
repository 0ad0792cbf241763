package dev.muster.core.threads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.auth.Identity;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.UserId;
import dev.muster.core.simulation.World;
import dev.muster.core.telemetry.Count;
import dev.muster.core.testing.Client;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;

/** The thread routes of one simulated node, as users call them. */
record Chat(World world, World.Host host) {
    static final String MEMBER = " /v1/threads/{t}/members/{id}";
    private static final AtomicLong SENDS = new AtomicLong();

    CompletableFuture<JsonNode> begin(String user, String route, String body, String... ids) {
        return world.callAsync(host, new Identity.User(new UserId(user), Instant.EPOCH, Instant.MAX), route, body, ids);
    }

    JsonNode as(String user, String route, String body, String... ids) {
        return world.await(begin(user, route, body, ids));
    }

    /** The first member opens it. */
    CompletableFuture<String> beginOpening(String... members) {
        return begin(members[0], "POST /v1/threads", Client.json("{'members':%s}", List.of(members)))
                .thenApply(thread -> thread.get("thread").asText());
    }

    String open(String... members) {
        return world.await(beginOpening(members));
    }

    CompletableFuture<JsonNode> beginSending(String from, String thread) {
        return begin(
                from,
                "POST /v1/threads/{t}/messages",
                "{'clientId':'" + SENDS.incrementAndGet() + "','text':'hi'}",
                thread);
    }

    void send(String from, String thread) {
        world.await(beginSending(from, thread));
    }

    void add(String by, String user, String thread) {
        as(by, "PUT" + MEMBER, "", user, thread);
    }

    void leave(String user, String thread) {
        as(user, "DELETE" + MEMBER, "", user, thread);
    }

    void block(String user, String other) {
        as(user, "PUT /v1/users/{id}/blocks/{other}", "", user, other);
    }

    void unblock(String user, String other) {
        as(user, "DELETE /v1/users/{id}/blocks/{other}", "", user, other);
    }

    /** Reads every page of the inbox. */
    List<String> inbox(String user, int pageSize) {
        List<String> threads = new ArrayList<>();
        for (String cursor = ""; ; ) {
            JsonNode page = as(user, "GET /v1/users/{id}/threads?limit=" + pageSize + cursor, "", user);
            page.get("threads").forEach(item -> threads.add(item.get("thread").asText()));
            if (!page.has("next")) {
                return threads;
            }
            cursor = "&cursor=" + page.get("next").asText();
        }
    }

    long total(Count count) {
        return host.engine().telemetry().total(count);
    }

    static void assertRefused(Refusal.Code code, String words, Runnable request) {
        assertThatThrownBy(request::run)
                .isInstanceOfSatisfying(
                        Refusal.class, refusal -> assertThat(refusal.code()).isEqualTo(code))
                .hasMessageContaining(words);
    }
}

package dev.muster.core.threads;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Author;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.SeenBy;
import dev.muster.core.simulation.World;
import dev.muster.core.telemetry.Count;
import dev.muster.core.testing.Client;
import dev.muster.core.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two nodes on virtual time. Each block is made on one, and must hold on the other. */
class BlocksTest {
    private World world;
    private Chat one;
    private Chat two;
    private final List<String> notified = new ArrayList<>();

    private void start(Map<String, String> settings) {
        world = new World(settings);
        world.webhook = (id, body) -> {
            Json.read(body, JsonNode.class)
                    .get("notifications")
                    .forEach(each -> notified.add(each.get("user").asText() + " " + each.get("seq")));
            return Futures.done();
        };
        one = new Chat(world, world.start("one"));
        two = new Chat(world, world.start("two"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"friends", "anyone"})
    void neitherSeesTheOtherUntilBothHaveUnblocked(String audience) {
        start(Map.of("presence.audience", audience));
        world.befriend("a", "b", "c");
        Client a = world.connect(one.host(), "a", "phone")
                .watch("b", "c")
                .share("exact")
                .at(1, 1);
        Client b = world.connect(two.host(), "b", "phone")
                .watch("a")
                .share("exact")
                .at(1, 1);

        world.connect(two.host(), "c", "phone").share("exact").at(1, 1);
        world.pass(ofSeconds(10));
        Supplier<List<String>> sights = () -> {
            world.pass(ofSeconds(1));
            return List.of(visibility(a, "a", "b"), visibility(b, "b", "a"), visibility(a, "a", "c"));
        };
        String all = "online online true true";
        String nothing = "unknown unknown false false";
        assertThat(sights.get()).containsExactly(all, all, all);

        one.block("a", "b");
        assertThat(sights.get()).containsExactly(nothing, nothing, all);
        two.block("b", "a");
        one.unblock("a", "b");
        assertThat(sights.get()).containsExactly(nothing, nothing, all);
        two.unblock("b", "a");
        assertThat(sights.get()).containsExactly(all, all, all);
    }

    @Test
    void blockIsListedOnlyToItsMakerLeavesTheFriendshipAndIsExplainedToSupport() {
        start(Map.of());
        world.befriend("a", "b");
        one.block("a", "b");
        one.block("a", "b");

        assertThat(two.as("a", "GET /v1/users/{id}/blocks", "", "a")).isEqualTo(Client.tree("{'blocks':['b']}"));
        assertThat(two.as("b", "GET /v1/users/{id}/blocks", "", "b")).isEqualTo(Client.tree("{'blocks':[]}"));
        assertThat(two.as("b", "GET /v1/users/{id}/friends", "", "b")).isEqualTo(Client.tree("{'friends':['a']}"));
        assertThat(seenBy("a", "b"))
                .containsExactly("unknown", "This user has blocked the viewer.", "This user has blocked the viewer.");
        assertThat(seenBy("b", "a"))
                .containsExactly("unknown", "The viewer has blocked this user.", "The viewer has blocked this user.");
        Chat.assertRefused(Refusal.Code.BAD_INPUT, "themselves", () -> one.block("a", "a"));
    }

    @Test
    void blockedUserCannotOpenSendNameOrAddButTheBlockerAndTheServiceCan() {
        start(Map.of());
        String direct = two.open("b", "a");
        String group = two.open("b", "c", "d");
        two.send("b", direct);
        Client phone = world.connect(two.host(), "b", "phone");
        one.block("a", "b");
        one.block("e", "b");

        for (Runnable attempt : List.<Runnable>of(
                () -> two.open("b", "a"),
                () -> two.open("b", "e"),
                () -> two.open("b", "c", "a"),
                () -> two.add("b", "a", group),
                () -> two.send("b", direct),
                () -> two.as("b", "PATCH /v1/threads/{t}", "{'title':'Read this'}", direct))) {
            Chat.assertRefused(Refusal.Code.FORBIDDEN, "not taking messages", attempt);
        }
        phone.say(direct, "1", "hi");
        CompletableFuture<JsonNode> own = two.beginSending("a", direct);
        assertThat(world.await(own).get("seq").asLong()).isEqualTo(2);
        world.settle();
        assertThat(phone.lastAnswer().get("code").asText()).isEqualTo("forbidden");
        assertThat(two.total(Count.BLOCKED_ATTEMPTS)).isEqualTo(7);
        assertThat(one.inbox("e", 10)).isEmpty();

        assertThat(one.open("a", "b")).isEqualTo(direct);
        world.call(one.host(), "PUT" + Chat.MEMBER, "", "a", group);
        one.unblock("a", "b");
        two.send("b", direct);
    }

    @ParameterizedTest
    @ValueSource(strings = {"2", "50"})
    void inASharedGroupTheBlockerKeepsEveryNumberButIsNotNotified(String channelAbove) {
        start(Map.of("threads.channel-above", channelAbove));
        String group = one.open("a", "b", "c");
        one.block("a", "b");
        two.send("b", group);
        two.send("c", group);
        world.pass(ofSeconds(1));

        assertThat(notified).containsExactlyInAnyOrder("c 1", "a 2", "b 2");
        assertThat(one.as("a", "GET /v1/threads/{t}/messages", "", group).findValuesAsText("from"))
                .containsExactly("b", "c");
    }

    @Test
    void withoutTheDurableStoreEvenAnOpenAudienceIsNotShownWhoMayHaveBlockedThem() {
        start(Map.of("presence.audience", "anyone"));
        world.connect(one.host(), "a", "phone").watch("a");
        Client b = world.connect(one.host(), "b", "phone");
        one.block("a", "b");
        world.conditions.durableStoreDown = true;
        b.watch("a");
        world.pass(ofSeconds(5));

        assertThat(b.statesOf("a")).containsExactly("unknown");
    }

    @Test
    void blockOfAnErasedUserGoesWithThemAndCanStillBeLifted() {
        start(Map.of());
        one.block("a", "b");
        world.await(two.host().engine().operator(new Author("sre", "")).erase(new UserId("b")));

        assertThat(one.as("a", "GET /v1/users/{id}/blocks", "", "a").get("blocks"))
                .isEmpty();
        one.unblock("a", "b");
        Chat.assertRefused(Refusal.Code.ERASED, "erased", () -> one.block("a", "b"));
    }

    @Test
    void blocksThatRaceStopAtTheLimitAndBeingBlockedTakesNoRoom() {
        start(Map.of("limits.friends", "3"));
        Stream.of("p", "q", "r", "s").forEach(user -> one.block(user, "a"));
        List<CompletableFuture<JsonNode>> racing = IntStream.range(0, 5)
                .mapToObj(i -> one.begin("a", "PUT /v1/users/{id}/blocks/{other}", "", "a", "u" + i))
                .toList();
        world.settle();

        assertThat(racing)
                .map(CompletableFuture::isCompletedExceptionally)
                .containsExactly(false, false, false, true, true);
        one.block("a", "u0");
        Chat.assertRefused(
                Refusal.Code.LIMIT_EXCEEDED, "3 blocks per user (limits.friends)", () -> one.block("a", "u4"));
        assertThat(one.total(Count.BLOCKS_REFUSED)).isEqualTo(3);
    }

    /**
     * Returns what the viewer sees of the user: the pushed state, the fetched state, and whether the user is in the
     * pushed and the fetched nearby lists.
     */
    private String visibility(Client socket, String viewer, String user) {
        return socket.stateOf(user) + " "
                + two.as(viewer, "GET /v1/users/{id}/presence", "", user)
                        .get("state")
                        .asText() + " "
                + socket.nearby().containsKey(user) + " "
                + two.as(viewer, "GET /v1/users/{id}/nearby", "", viewer)
                        .findValuesAsText("user")
                        .contains(user);
    }

    private List<String> seenBy(String user, String viewer) {
        SeenBy seen = world.await(two.host().engine().inspector().seenBy(new UserId(user), new UserId(viewer)));
        return List.of(seen.state(), seen.presenceReason(), seen.nearbyReason());
    }
}

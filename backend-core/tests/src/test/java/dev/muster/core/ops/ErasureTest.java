package dev.muster.core.ops;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.model.Author;
import dev.muster.core.model.UserId;
import dev.muster.core.simulation.World;
import dev.muster.core.telemetry.Count;
import dev.muster.core.testing.Client;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * How an erasure handles tokens and writes that arrive after it. {@code ErasureSearchTest} checks what is left in real
 * stores.
 */
class ErasureTest {
    private static final UserId USER = new UserId("u");

    private final World world = new World(Map.of("presence.audience", "anyone"));
    private final World.Host one = world.start("one");
    private final World.Host two = world.start("two");

    @Test
    void oldTokensStayRefusedAndANewerOneStartsAFreshAccount() {
        String old = world.token("u", ofHours(1));
        world.befriend("u", "friend");
        Client client = world.connect(one, "u", "phone");
        Client watcher = world.connect(two, "friend", "phone").watch("u");
        world.pass(ofSeconds(2));

        assertThat(erase().complete()).isTrue();
        assertThat(client.closeCode()).isEqualTo(4003);
        assertThatThrownBy(() -> world.call(one, "PUT /v1/users/{id}/friends/{other}", "", "friend", "u"))
                .hasMessageContaining("erased");
        assertThatThrownBy(() -> world.call(one, "PATCH /v1/users/{id}/profile", "{'name':'x'}", "u"))
                .hasMessageContaining("erased");
        world.emptyLiveStore();
        World.Host newcomer = world.start("newcomer");
        world.pass(ofSeconds(20));
        assertThat(closeCodeOf(newcomer, old)).isEqualTo(4001);
        assertThat(watcher.sees("u")).isEqualTo(Client.tree("{'user':'u','state':'offline','revision':0}"));

        assertThat(closeCodeOf(one, world.token("u", ofHours(1)))).isZero();
        world.pass(ofSeconds(6));
        assertThat(watcher.stateOf("u")).isEqualTo("online");
        assertThat(world.call(two, "GET /v1/users/{id}/friends", "", "u").get("friends"))
                .isEmpty();
        assertThat(closeCodeOf(one, old)).isEqualTo(4001);
    }

    @Test
    void nodeThatWasFrozenAndNeverHeardOfItBringsNothingBack() {
        Client client = world.connect(one, "u", "phone").share("exact").at(1, 1);
        world.pass(ofSeconds(1));
        one.process().freeze(ofSeconds(30));
        world.conditions.messagesLost = 1;

        assertThat(erase().complete()).isTrue();
        world.pass(ofSeconds(90));

        assertThat(client.closeCode()).isEqualTo(4003);
        assertThat(inventory().isEmpty()).as("%s", inventory()).isTrue();
    }

    @Test
    void lastSeenThatWasWaitingToBeSavedIsErasedWhenItLands() {
        Client client = world.connect(one, "u", "phone");
        world.conditions.durableStoreDown = true;
        client.socket().close();
        world.pass(ofSeconds(1));
        one.process().freeze(ofSeconds(8));
        world.conditions.durableStoreDown = false;

        assertThat(erase().complete()).isTrue();
        world.pass(ofSeconds(20));

        assertThat(one.engine().telemetry().total(Count.LAST_SEEN_SAVED)).isOne();
        assertThat(inventory().isEmpty()).as("%s", inventory()).isTrue();
    }

    @Test
    void withAStoreDownItIsIncompleteAndCanBeResumed() {
        world.befriend("u", "friend");
        world.conditions.durableStoreDown = true;
        assertThat(erase().headline()).startsWith("Incomplete").contains("resume");

        world.conditions.durableStoreDown = false;
        assertThat(erase().text()).startsWith("Erased").contains("Friendships (durable): 1 before, 0 after");
    }

    private ErasureReceipt erase() {
        return world.await(two.engine().operator(new Author("sre", "")).erase(USER));
    }

    private Inventory inventory() {
        return world.await(two.engine().inspector().inventory(USER));
    }

    private int closeCodeOf(World.Host host, String token) {
        Client client = world.dial(host).hello(token, "phone");
        world.settle();
        return client.closeCode();
    }
}

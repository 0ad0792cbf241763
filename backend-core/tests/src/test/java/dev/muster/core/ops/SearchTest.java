package dev.muster.core.ops;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.model.Author;
import dev.muster.core.model.UserId;
import dev.muster.core.model.UserMatches;
import dev.muster.core.simulation.World;
import dev.muster.core.telemetry.Count;
import dev.muster.core.testing.Client;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Who can be found, on simulated nodes. {@code SearchIndexContractTest} holds the real stores to the same index. */
class SearchTest {
    private final World world = new World(Map.of());

    @Test
    void findsAnybodyWhoHasConnectedPingedOrGotAProfileOrAFriend() {
        World.Host node = world.start("one");
        world.connect(node, "Zed-socket", "phone");
        world.call(node, "PATCH /v1/riders/{id}", "{'status':'online','latitude':1,'longitude':1}", "zed-rider");
        world.call(node, "PUT /v1/users/{id}/friends/{other}", "", "zed-one", "zed-other");
        name(node, "u7", "Ada Zedwick");
        name(node, "u8", "Amazed");

        assertThat(find(node, "zED")).containsExactly("zed-one", "zed-other", "zed-rider", "Zed-socket", "u7");
        UserMatches two = search(node, "zed", 2);
        assertThat(two.matches()).hasSize(2);
        assertThat(two.more()).isTrue();
        assertThat(search(node, "u7", 2).matches())
                .containsExactly(new UserMatches.Match(new UserId("u7"), "Ada Zedwick"));
        assertThatThrownBy(() -> search(node, " \t", 2)).hasMessageContaining("Give the start of an id");
    }

    @ParameterizedTest
    @CsvSource({
        "Émile Zola, éMI, true",
        "Émile Zola, E\u0301mile  z, true",
        "Émile Zola, mile, false",
        "Émile Zola, zola é, false",
        "Mary-Jane Doe, JANE, true",
        "Anna Straße, STRASS, true",
        "Οδυσσέας, ΟΔΥΣ, true",
        "İpek Işık, ipek, true",
        "Жанна, жА, true",
        "王 小明, 小, true",
        "50% off, 50%, true",
        "500 off, 5_0, false"
    })
    void matchesTheStartOfAWordInAnyLetterCase(String name, String question, boolean found) {
        World.Host node = world.start("one");
        name(node, "u", name);

        assertThat(find(node, question)).hasSize(found ? 1 : 0);
    }

    @Test
    void renamesOnTwoNodesLeaveOnlyTheLastNamesWords() {
        List<World.Host> nodes = List.of(world.start("one"), world.start("two"));
        for (int i = 0; i < 30; i++) {
            world.call(nodes.get(i % 2), "PATCH /v1/users/{id}/profile", "{'name':'Name" + i + " Kept'}", "u");
            world.pass(ofMillis(i));
        }
        world.pass(ofSeconds(1));

        assertThat(world.durable.searchIndex().termsOf(new UserId("u")).join())
                .containsExactly("kept", "name29 kept", "u");
    }

    @Test
    void helloDoesNotWaitForTheIndexAndAKnownUserCostsItNothing() {
        World.Host node = world.start("one");
        world.conditions.durableStoreDown = true;
        Client phone = world.connect(node, "ada", "phone");
        world.pass(ofSeconds(3));
        assertThat(phone.isWelcomed()).isTrue();
        world.conditions.durableStoreDown = false;
        world.pass(ofSeconds(3));
        assertThat(find(node, "ad")).containsExactly("ada");

        assertThat(world.callsDuring(() -> {
                    world.connect(node, "ada", "laptop");
                    world.pass(ofSeconds(1));
                }))
                .contains("take")
                .doesNotContain("termsOf");
    }

    @Test
    void backfillIsPacedAndAnotherNodeFinishesIt() {
        IntStream.range(0, 1_500).forEach(i -> world.befriend("old" + i, "hub"));
        World.Host first = world.start("first");
        world.pass(ofMillis(500));
        assertThat(search(first, "old999", 1).indexing()).isTrue();
        first.process().kill();
        long done = first.engine().telemetry().total(Count.USERS_INDEXED);
        assertThat(done).isBetween(1L, 1_000L);

        World.Host second = world.start("second");
        world.pass(ofSeconds(30));
        assertThat(find(second, "old999")).containsExactly("old999");
        assertThat(search(second, "hub", 1).indexing()).isFalse();
        assertThat(second.engine().telemetry().total(Count.USERS_INDEXED)).isLessThanOrEqualTo(1_501 - done);
        assertThat(world.callsDuring(() -> world.pass(ofSeconds(30)))).doesNotContain("usersIn");
    }

    @Test
    void erasedUserIsNotFoundUntilTheIdComesBack() {
        World.Host node = world.start("one");
        world.connect(node, "ada", "phone");
        name(node, "ada", "Ada King");
        assertThat(find(node, "king")).containsExactly("ada");

        world.await(node.engine().operator(new Author("sre", "")).erase(new UserId("ada")));
        assertThat(find(node, "ada")).isEmpty();

        world.connect(node, "ada", "phone");
        assertThat(find(node, "ada")).containsExactly("ada");
        assertThat(find(node, "king")).isEmpty();
    }

    private void name(World.Host node, String user, String name) {
        world.call(node, "PATCH /v1/users/{id}/profile", "{'name':'" + name.replace("%", "%%") + "'}", user);
    }

    private List<String> find(World.Host node, String text) {
        world.pass(ofSeconds(1));
        return search(node, text, 20).matches().stream()
                .map(match -> match.user().value())
                .toList();
    }

    private UserMatches search(World.Host node, String text, int limit) {
        return world.await(node.engine().inspector().users().search(text, limit));
    }
}

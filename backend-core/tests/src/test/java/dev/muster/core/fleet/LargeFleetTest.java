package dev.muster.core.fleet;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.Author;
import dev.muster.core.model.SlotRange;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.FleetView;
import dev.muster.core.ops.Inspector;
import dev.muster.core.ops.NodeView;
import dev.muster.core.simulation.World;
import dev.muster.core.telemetry.Count;
import dev.muster.core.testing.Client;
import dev.muster.core.text.Hashes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** More nodes than a small fleet has, and more than a brief view lists. */
class LargeFleetTest {
    private static final int NODES = 20;

    private final World world =
            new World(Map.of("presence.audience", "anyone", "node.workers", "1", "limits.watch", "3000"));
    private final List<World.Host> nodes = IntStream.range(0, NODES)
            .mapToObj(i -> world.start("n%02d".formatted(i)))
            .toList();
    private final Inspector inspector = nodes.get(0).engine().inspector();

    @BeforeEach
    void judgeHealth() {
        nodes.forEach(node -> node.engine().watchHealth(null));
    }

    @Test
    void refreshReadsOneSummaryAndItsTotalsAreExact() {
        for (int i = 0; i < NODES; i++) {
            world.connect(nodes.get(i), "u" + i / 2, "device-" + i);
        }
        world.pass(ofMillis(5_500));

        List<FleetView> brief = new ArrayList<>();
        assertThat(world.callsDuring(() -> brief.add(world.await(inspector.fleet(true)))))
                .filteredOn(Set.of("reports", "get", "memberList")::contains)
                .containsExactly("reports", "get");
        assertThat(brief.get(0).nodes()).hasSize(16);
        assertThat(brief.get(0).count(NodeView.Life.LIVE)).isEqualTo(NODES);
        assertThat(brief.get(0).load().totals())
                .extracting(FleetView.Totals::online, FleetView.Totals::connections, FleetView.Totals::margin)
                .containsExactly(10L, 20L, null);
        assertThat(world.await(inspector.fleet()).nodes()).hasSize(NODES);
        assertThat(world.await(inspector.monitoring().health()).text()).startsWith("Healthy: 20 nodes");
        assertThat(Futures.join(world.storeOf("fleet").registry().reports())).isEmpty();
    }

    @Test
    void totalsSayHowManyNodesTheyMissWhileAShardIsAway() {
        world.pass(ofSeconds(5));
        int away = (world.numberOfShardOf("fleet") + 1) % World.SHARDS;
        world.setAway(away, true);
        world.pass(ofSeconds(10));

        FleetView fleet = world.await(inspector.fleet(true));
        long missing = nodes.stream()
                .filter(node -> world.numberOfShardOf(node.id()) == away)
                .count();
        assertThat(fleet.unread()).isPositive().isEqualTo(missing);
        assertThat(fleet.count(NodeView.Life.LIVE)).isEqualTo(NODES - missing);
        assertThat(world.await(inspector.monitoring().health()).findings())
                .anyMatch(finding -> finding.text().equals("The reports of " + missing + " nodes cannot be read."));
    }

    @Test
    void anotherNodeSumsTheFleetWhenTheJudgeDiesAndReportsGoBackToTheRegistryWhenItIsSmall() {
        world.pass(ofSeconds(5));
        nodes.subList(0, 6).forEach(node -> node.process().kill());
        world.pass(ofMillis(25_500));
        Inspector survivor = nodes.get(NODES - 1).engine().inspector();
        assertThat(world.callsDuring(() -> world.await(survivor.fleet(true)))).doesNotContain("memberList");
        assertThat(world.await(survivor.fleet(true)).count(NodeView.Life.LIVE)).isEqualTo(NODES - 6);

        nodes.subList(6, NODES - 2).forEach(node -> node.process().kill());
        world.pass(ofSeconds(25));
        assertThat(Futures.join(world.storeOf("fleet").registry().reports())).hasSize(2);
        assertThat(nodes).allSatisfy(node -> assertThat(reportOnItsShard(node)).isEmpty());
    }

    @Test
    void erasedUserLeavesTheSummaryAndTheReports() {
        world.connect(nodes.get(1), "ada", "phone");
        world.connect(nodes.get(2), "watcher", "phone").watch("ada");
        world.pass(ofSeconds(8));
        assertThat(world.await(inspector.monitoring().top()).watchers()).isNotEmpty();
        assertThat(reportOnItsShard(nodes.get(2))).get().asString().contains("\"ada\"");

        assertThat(world.await(nodes.get(0).engine().operator(Author.here("")).erase(new UserId("ada")))
                        .problem())
                .isNull();

        assertThat(world.await(inspector.monitoring().top()).watchers()).isEmpty();
        assertThat(reportOnItsShard(nodes.get(2))).get().asString().doesNotContain("\"ada\"");
    }

    @Test
    void busyNodeHearsWhatADeadNodeHadYetToPublishWithoutReadingEverythingAgain() {
        Client ada = world.connect(nodes.get(1), "ada", "phone");
        Client watcher = world.connect(nodes.get(2), "watcher", "phone")
                .watch(Stream.concat(Stream.of("ada"), IntStream.range(0, 2_100).mapToObj(i -> "u" + i))
                        .toArray(String[]::new));
        world.pass(ofSeconds(3));

        ada.become("away");
        world.pass(ofMillis(60));
        assertThat(nodes.get(1).engine().telemetry().total(Count.CHANGES_PUBLISHED))
                .isZero();
        nodes.get(1).process().kill();
        world.pass(ofSeconds(25));

        assertThat(watcher.statesOf("ada")).containsExactly("online", "away");
        assertThat(nodes.get(2).engine().telemetry().total(Count.REREADS)).isZero();
    }

    @Test
    void newFriendIsToldOnlyToTheNodesThatHoldThemButAnUnfriendingToAll() {
        world.connect(nodes.get(1), "ada", "phone");
        world.connect(nodes.get(2), "bo", "phone");
        world.pass(ofSeconds(2));
        Set<String> channels = new TreeSet<>();
        world.tamper = (channel, message) -> {
            if (channel.endsWith("people") && !channel.contains("/")) {
                channels.add(channel);
            }
            return message;
        };

        world.call(nodes.get(0), "PUT /v1/users/{id}/friends/{other}", "", "ada", "bo");
        world.settle();
        assertThat(channels)
                .containsExactly(
                        "inbox:" + nodes.get(1).id() + ":people",
                        "inbox:" + nodes.get(2).id() + ":people");

        channels.clear();
        world.call(nodes.get(0), "DELETE /v1/users/{id}/friends/{other}", "", "ada", "bo");
        world.settle();
        assertThat(channels).containsExactly("people");
    }

    private Optional<String> reportOnItsShard(World.Host node) {
        return Futures.join(world.storeOf(node.id().toString())
                .board()
                .get(Math.floorMod(Hashes.of(node.id().toString()), SlotRange.COUNT), "report:" + node.id()));
    }
}

package dev.muster.core.fleet;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.FleetView;
import dev.muster.core.simulation.World;
import dev.muster.core.telemetry.Level;
import dev.muster.core.testing.Client;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A node deals its connections to its two workers in turn, so consecutive ones are on different loops. */
class WorkersTest {
    private final World world = new World(Map.of("presence.audience", "anyone", "limits.connections", "6"));
    private final World.Host one = world.start("one");
    private final World.Host two = world.start("two");

    @Test
    void userWatchedOnBothWorkersIsRegisteredOnceAndUntilTheLastWatcherGoes() {
        Client ada = world.connect(two, "ada", "phone");
        Client first = world.connect(one, "first", "phone").watch("ada");
        Client second = world.connect(one, "second", "phone");
        assertThat(world.callsDuring(() -> {
                    second.watch("ada");
                    world.settle();
                }))
                .doesNotContain("add");
        assertThat(one.engine().telemetry().level(Level.WATCHED_USERS)).isEqualTo(1);

        first.socket().close();
        world.settle();
        ada.become("away");
        world.pass(ofSeconds(6));
        assertThat(second.statesOf("ada")).containsExactly("online", "away");

        second.socket().close();
        world.pass(ofSeconds(1));
        assertThat(Futures.join(world.storeOf("ada").leases().inspect(new UserId("ada"), Set.of()))
                        .watchers())
                .isEmpty();
        assertThat(one.engine().telemetry().level(Level.WATCHED_USERS)).isZero();
    }

    @Test
    void userWithADeviceOnEachWorkerIsCountedOnce() {
        world.connect(one, "ada", "phone").share("exact").at(51.5, -0.1);
        world.connect(one, "ada", "laptop").become("away");
        world.pass(ofSeconds(4));

        assertThat(world.await(one.engine().inspector().fleet()).load().totals())
                .extracting(
                        FleetView.Totals::online,
                        FleetView.Totals::away,
                        FleetView.Totals::connections,
                        FleetView.Totals::sharing)
                .containsExactly(1L, 0L, 2L, 1L);
    }

    @Test
    void limitOnConnectionsIsTheNodesAndNotEachWorkers() {
        List<Client> clients = IntStream.range(0, 8)
                .mapToObj(i -> world.connect(one, "u" + i, "phone"))
                .toList();

        assertThat(clients).filteredOn(Client::isWelcomed).hasSize(6);
    }

    @Test
    void changeOfPrivacyReachesEveryWorkerWhileTheLiveStoreIsDown() {
        world.connect(two, "ada", "phone");
        List<Client> watchers = List.of(
                world.connect(one, "first", "phone").watch("ada"),
                world.connect(one, "second", "phone").watch("ada"));
        world.settle();

        world.conditions.liveStoreDown = true;
        world.call(one, "PATCH /v1/users/{id}/profile", "{'invisible':true}", "ada");
        world.settle();

        assertThat(watchers)
                .allSatisfy(watcher -> assertThat(watcher.statesOf("ada")).containsExactly("online", "offline"));
    }

    @Test
    void stuckWorkerIsNamedAtOnceAndHoldsUpNoOtherButItsUsersGoOfflineInTime() {
        world.connect(one, "stuck", "phone");
        Client served = world.connect(one, "served", "phone");
        Client watcher = world.connect(two, "watcher", "phone").watch("stuck", "served");
        world.settle();

        world.stallWorker(one, 0, ofMinutes(5));
        served.become("away");
        world.pass(ofSeconds(8));
        assertThat(watcher.stateOf("served")).isEqualTo("away");
        assertThat(world.await(two.engine().inspector().monitoring().health()).text())
                .contains("Node one stalled");

        world.pass(ofSeconds(62));
        assertThat(watcher.statesOf("stuck")).containsExactly("online", "offline");
    }
}

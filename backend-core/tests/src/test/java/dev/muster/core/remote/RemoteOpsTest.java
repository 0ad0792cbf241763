package dev.muster.core.remote;

import dev.muster.core.model.RiderStatus;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.muster.core.archive.Event;
import dev.muster.core.auth.Role;
import dev.muster.core.geo.Box;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Author;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.Position;
import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import dev.muster.core.nearby.cells.CellMode;
import dev.muster.core.nearby.cells.CellPolicy;
import dev.muster.core.node.Node;
import dev.muster.core.ops.CellReport;
import dev.muster.core.ops.Forecast;
import dev.muster.core.ops.Inspector;
import dev.muster.core.ops.LeaseQuery;
import dev.muster.core.ops.Operator;
import dev.muster.core.ops.PinRequest;
import dev.muster.core.ops.RiderQueries;
import dev.muster.core.ops.ShardsView;
import dev.muster.core.ops.TimeRange;
import dev.muster.core.repair.sweep.SweepPlan;
import dev.muster.core.testing.Client;
import dev.muster.core.testing.TestDeployment;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The calls that are derived from each {@code OpsEndpoint} reach a real node with their arguments whole. */
class RemoteOpsTest {
    private static final UserId USER = new UserId("a/b ..é&x=1+$1");
    private static final DeviceId DEVICE = new DeviceId("..?{id}");
    private static final String REASON = "Ticket 7 & 8 = 15%";
    private static final LocalDate DAY = LocalDate.of(2030, 1, 31);

    @AutoClose
    private final TestDeployment deployment = new TestDeployment();

    private final Node node = deployment.startNode("one");
    private final RemoteOps remote = new RemoteOps(
            new ApiClient(node.api().toString(), TestDeployment.SIGNER.forRole(Role.OPERATOR, "sre", ofDays(1))));

    @Test
    void queriesGiveWhatTheNodeItselfFinds() {
        Client phone = TestDeployment.Host.of(node).connect(USER.value(), DEVICE.value());
        await().until(phone::isWelcomed);
        TimeRange longAgo = TimeRange.last(ofDays(2), Instant.parse("2020-01-01T00:00:00.123456Z"));
        List<Function<Inspector, CompletableFuture<?>>> queries = List.of(
                on -> on.deployment().thenApply(view -> view.role() == null ? view.forRole(Role.OPERATOR) : view),
                Inspector::policies,
                Inspector::sweeps,
                on -> on.heat().cells(new Box(-1e-5, -0.1, 0.1, 1e-7), 6),
                on -> on.heat().history(longAgo),
                on -> on.fleet().thenApply(fleet -> fleet.nodes().get(0).name()),
                on -> on.shards().thenApply(ShardsView::kind),
                on -> on.user(USER).thenApply(report -> report.devices().get(0).device()),
                on -> on.seenBy(USER, new UserId("other")),
                on -> on.inventory(USER),
                on -> on.threads(USER),
                on -> on.leases(new LeaseQuery("one", State.ONLINE, false, 5, null))
                        .thenApply(page -> page.rows().get(0).user()),
                on -> on.leases(new LeaseQuery(null, State.AWAY, false, 5, null)),
                on -> on.leases(new LeaseQuery(null, null, true, 5, null)),
                on -> on.cell("sp3e2").thenApply(CellReport::line),
                on -> on.events(longAgo),
                on -> on.rates(longAgo),
                on -> on.riders().online().thenApply(RiderQueries.OnlineRiders::latest),
                on -> on.riders().nearest(new Position(-1e-7, 179.5)),
                on -> on.riders().hexagons(3),
on -> on.riders().matching("van,é", RiderStatus.BUSY).thenApply(RiderQueries.MatchingRiders::latest),
on -> on.riders().page(USER),
on -> on.riders().shifts(USER, DAY, DAY),
on -> on.zones().names(),
on -> on.zones().inView(new Box(-1, -1, 1, 1)),
                on -> on.riders().timesheet(USER, DAY.minusDays(1), DAY),
                on -> on.riders().report(null, DAY, days -> {}));

        // The node writes in the background, and a write between the two reads makes them differ once.
        AtomicInteger asked = new AtomicInteger();
        for (Function<Inspector, CompletableFuture<?>> query : queries) {
            await().untilAsserted(() -> {
                asked.incrementAndGet();
                assertThat((Object) query.apply(remote.inspector()).join())
                        .isEqualTo(query.apply(node.engine().inspector()).join());
            });
        }
        assertThat(remote.inspector().requestsSent()).hasValue(asked.get());
    }

    @Test
    void actionsAreDoneInTheTokensNameWithTheirReason() {
        Client phone = TestDeployment.Host.of(node).connect(USER.value(), DEVICE.value());
        await().until(phone::isWelcomed);
        Operator operator = remote.operator(REASON);
        CellPolicy direct = new CellPolicy(CellMode.DIRECT, ofSeconds(2));

        operator.pin("sp3e2", PinRequest.of(direct, ofDays(1))).join();
        assertThat(remote.inspector().cell("sp3e2").join().pin().policy()).isEqualTo(direct);
        operator.unpin("sp3e2").join();
        operator.saveForecast("sp3e2", new Forecast.Crowd(100, 30, 4, 50)).join();
        operator.note("Unlock").join();
        assertThat(operator.repair(USER).join().state()).isEqualTo(State.ONLINE);
        assertThat(operator.disconnect(USER, DEVICE).join().state()).isEqualTo(State.OFFLINE);
        assertThat(operator.sweep(SweepPlan.EVERYTHING, true).finished().join().applied())
                .isTrue();
        assertThatThrownBy(() -> Futures.join(operator.drain("one", false))).hasMessageContaining("last node");
        assertThatThrownBy(() -> Futures.join(operator.erase(USER, new Operator.Confirmation(new UserId("other")))))
                .hasMessage("confirm must be the user's id.");

        assertThat(remote.inspector()
                        .events(TimeRange.last(ofDays(1), Instant.now()))
                        .join()
                        .events())
                .filteredOn(event -> event.kind() == Event.Kind.AUDIT)
                .hasSize(8)
                .allMatch(event -> new Author("sre", REASON).equals(event.by()));
    }
}

package dev.muster.core.ops;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.Author;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import dev.muster.core.repair.sweep.SweepChange;
import dev.muster.core.repair.sweep.SweepPlan;
import dev.muster.core.repair.sweep.SweepReport;
import dev.muster.core.repair.sweep.SweepRun;
import dev.muster.core.simulation.World;
import dev.muster.core.testing.Client;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class InspectionTest {
    private final World world = new World(Map.of());
    private final World.Host one = world.start("one");
    private final World.Host two = world.start("two");
    private final Inspector inspector = two.engine().inspector();

    @Test
    void verdictNamesTheDeviceThatKeepsAUserOnlineAndTheOneThatRanOut() {
        world.connect(one, "u", "phone").socket().goSilent();
        Client laptop = world.connect(two, "u", "laptop");
        world.pass(ofSeconds(70));
        laptop.send("{'type':'heartbeat'}");
        world.pass(ofMillis(12_500));
        assertThat(world.await(inspector.user(new UserId("u"))).verdict())
                .isEqualTo(new Verdict(
                        Verdict.Kind.LIVE,
                        "Online: laptop sent a heartbeat 12 s ago. The lease of phone ran out at 12:01:00 UTC."));
    }

    @Test
    void nextChangeIsWhenTheLongestLeaseOfTheStateRunsOut() {
        world.connect(one, "u", "phone");
        world.pass(ofSeconds(10));
        world.connect(two, "u", "laptop").become("away");
        world.settle();

        assertThat(world.await(inspector.user(new UserId("u"))).next().text())
                .isEqualTo("Goes away at 12:01:00 UTC unless it is heard from.");
    }

    @Test
    void seenByGivesTheFirstReasonAndAgreesWithThePushes() {
        Client user = world.connect(one, "u", "phone");
        Client viewer = world.connect(two, "viewer", "phone").watch("u");
        Consumer<String> hasReason = reason -> {
            world.pass(ofSeconds(1));
            SeenBy seen = world.await(inspector.seenBy(new UserId("u"), new UserId("viewer")));
            assertThat(seen.nearbyReason()).isEqualTo(reason);
            assertThat(seen.nearby()).isEqualTo(viewer.nearby().containsKey("u"));
            assertThat(seen.state()).isEqualTo(viewer.stateOf("u"));
        };
        hasReason.accept("They are not friends.");
        world.call(one, "PUT /v1/users/{id}/friends/{other}", "", "u", "viewer");
        hasReason.accept("This user is not sharing.");
        user.send("{'type':'sharing','enabled':true,'overrides':{'viewer':'none'}}");
        hasReason.accept("This user shares nothing with the viewer.");
        user.share("coarse");
        hasReason.accept("This user has sent no recent position.");
        user.at(1, 1);
        hasReason.accept("The viewer is not sharing, and so sees nobody.");
        viewer.share("none");
        hasReason.accept("The viewer has sent no recent position.");
        viewer.at(2, 1);
        hasReason.accept("They are over 5000 m apart.");
        viewer.at(1, 1);
        hasReason.accept("In range, at coarse precision.");
        world.call(one, "PATCH /v1/users/{id}/profile", "{'invisible':true}", "u");
        hasReason.accept("This user is invisible.");
    }

    @Test
    void disconnectEndsOneDeviceThroughItsNodeOrWithoutIt() {
        Client phone = world.connect(one, "u", "phone");
        Client laptop = world.connect(one, "u", "laptop");
        Function<String, UserReport> disconnect = device -> world.await(
                two.engine().operator(new Author("test", "")).disconnect(new UserId("u"), new DeviceId(device)));

        assertThat(disconnect.apply("phone").verdict().text())
                .contains("Online: laptop", "phone was ended by an operator");
        assertThat(List.of(phone.closeCode(), laptop.closeCode())).containsExactly(4003, 0);
        assertThatThrownBy(() -> disconnect.apply("phone")).hasMessageContaining("not connected");
        one.process().kill();
        world.pass(ofSeconds(15));
        assertThat(disconnect.apply("laptop").state()).isEqualTo(State.OFFLINE);
    }

    @Test
    void unreachableShardIsAVerdictAndNotAState() {
        world.conditions.liveStoreDown = true;
        assertThat(world.await(inspector.user(new UserId("u"))))
                .extracting(report -> report.verdict().kind(), UserReport::state)
                .containsExactly(Verdict.Kind.UNREACHABLE, null);
    }

    @Test
    void leasePagesCoverEveryDeviceOnceAndFilter() {
        List<Client> clients = IntStream.range(0, 25)
                .mapToObj(i -> world.connect(i < 10 ? one : two, "u" + i, "phone"))
                .toList();
        List<UserId> paged = new ArrayList<>();
        String cursor = null;
        do {
            LeasePage page = world.await(inspector.leases(new LeaseQuery(null, null, false, 7, cursor)));
            page.rows().forEach(row -> paged.add(row.user()));
            cursor = page.next();
        } while (cursor != null);
        assertThat(paged).hasSize(25).doesNotHaveDuplicates();

        clients.get(3).become("away");
        clients.get(20).socket().abort();
        world.pass(ofSeconds(2));
        assertThat(users(new LeaseQuery("one", null, false, 100, null))).hasSize(10);
        assertThat(users(new LeaseQuery(null, State.AWAY, false, 100, null))).containsExactly("u3");
        assertThat(users(new LeaseQuery(null, null, true, 100, null))).containsExactly("u20");
        assertThat(Stream.of("u3", "u12", "u20", "nobody")
                        .flatMap(id -> Stream.of(
                                        users(new LeaseQuery(null, null, false, 1, null, new UserId(id))),
                                        users(new LeaseQuery("one", State.AWAY, false, 1, null, new UserId(id))),
                                        users(new LeaseQuery(null, null, true, 1, null, new UserId(id))))
                                .flatMap(List::stream)))
                .containsExactly("u3", "u3", "u12", "u20", "u20");
    }

    @Test
    void funnelCountsWhatHappened() {
        world.befriend("u", "watcher", "idle", "absent");
        Client changing = world.connect(one, "u", "phone");
        world.connect(two, "watcher", "phone").watch("u");
        world.pass(ofMinutes(2));
        changing.become("away");
        world.pass(ofSeconds(1));
        changing.socket().close();
        world.pass(ofSeconds(8));
        Fanout fanout = world.await(inspector.fleet()).load().fanout();
        assertThat(fanout.lastMinute())
                .extracting(Fanout.Funnel::changes, Fanout.Funnel::watchers, Fanout.Funnel::pushed)
                .containsExactly(2.0, 2.0, 1.0);
        assertThat(fanout.delay().p50().toMillis()).isBetween(5_000L, 5_100L);
    }

    @Test
    void pausedSweepWaitsAndAnAbortedOneEnds() {
        world.connect(one, "u", "phone");
        SweepRun paused = inspector.dryRun(SweepPlan.EVERYTHING);
        SweepRun aborted = inspector.dryRun(SweepPlan.EVERYTHING);
        paused.change(SweepChange.to(SweepReport.Phase.PAUSED));
        aborted.change(SweepChange.to(SweepReport.Phase.ABORTED));
        world.pass(ofMinutes(1));
        assertThat(paused.report())
                .extracting(SweepReport::phase, SweepReport::checked)
                .containsExactly(SweepReport.Phase.PAUSED, 0L);
        assertThat(aborted.report().phase()).isEqualTo(SweepReport.Phase.ABORTED);
        paused.change(SweepChange.to(SweepReport.Phase.RUNNING));
        assertThat(world.await(paused.finished()))
                .extracting(SweepReport::phase, SweepReport::checked)
                .containsExactly(SweepReport.Phase.DONE, 1L);
    }

    @Test
    void sweepWalksEveryShardAtOnceAndKeepsToItsRateLimitOnEach() {
        IntStream.range(0, World.SHARDS)
                .boxed()
                .flatMap(shard -> IntStream.iterate(0, i -> i + 1)
                        .mapToObj(i -> "u" + i)
                        .filter(user -> world.numberOfShardOf(user) == shard)
                        .limit(6_000))
                .forEach(user -> Futures.join(world.storeOf(user).watchers().add(new UserId(user), one.id())));
        SweepReport report = world.await(inspector
                .dryRun(SweepPlan.EVERYTHING.at(SweepPlan.Intensity.LOW))
                .finished());
        assertThat(Duration.between(report.startedAt(), report.endedAt())).isBetween(ofSeconds(3), ofSeconds(4));
    }

    private List<String> users(LeaseQuery query) {
        return world.await(inspector.leases(query)).rows().stream()
                .map(row -> row.user().value())
                .toList();
    }
}

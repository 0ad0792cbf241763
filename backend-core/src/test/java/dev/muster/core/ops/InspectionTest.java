package dev.muster.core.ops;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.model.Futures;
import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import dev.muster.core.simulation.World;
import dev.muster.core.testing.Client;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class InspectionTest {
    private final World world = new World(Map.of());
    private final World.Host one = world.start("one");
    private final World.Host two = world.start("two");
    private final Inspector inspector = two.engine().inspector();

    @Test
    void verdictNamesTheDeviceThatKeepsAUserOnlineAndTheOneThatRanOut() {
        world.connect(one, "u", "phone").line().hush();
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
    void unreachableShardIsAVerdictAndNotAState() {
        world.weather.liveStoreDown = true;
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
            LeasePage page = world.await(inspector.leases(new LeaseQuery(null, null, false, cursor, 7)));
            page.rows().forEach(row -> paged.add(row.user()));
            cursor = page.next();
        } while (cursor != null);
        assertThat(paged).hasSize(25).doesNotHaveDuplicates();

        clients.get(3).become("away");
        clients.get(20).line().cut();
        world.pass(ofSeconds(2));
        assertThat(users(new LeaseQuery("one", null, false, null, 100))).hasSize(10);
        assertThat(users(new LeaseQuery(null, State.AWAY, false, null, 100))).containsExactly("u3");
        assertThat(users(new LeaseQuery(null, null, true, null, 100))).containsExactly("u20");
    }

    @Test
    void funnelCountsWhatHappened() {
        world.befriend("u", "watcher", "idle", "absent");
        Client changing = world.connect(one, "u", "phone");
        world.connect(two, "watcher", "phone").watch("u");
        world.pass(ofMinutes(2));
        changing.become("away");
        world.pass(ofSeconds(1));
        changing.line().close();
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
        paused.pause();
        aborted.abort();
        world.pass(ofMinutes(1));
        assertThat(paused.report())
                .extracting(SweepReport::phase, SweepReport::checked)
                .containsExactly(SweepReport.Phase.PAUSED, 0L);
        assertThat(aborted.report().phase()).isEqualTo(SweepReport.Phase.ABORTED);
        paused.resume();
        assertThat(world.await(paused.finished()))
                .extracting(SweepReport::phase, SweepReport::checked)
                .containsExactly(SweepReport.Phase.DONE, 1L);
    }

    @Test
    void sweepKeepsToItsPace() {
        IntStream.range(0, 6_000)
                .mapToObj(i -> "u" + i)
                .forEach(user -> Futures.join(world.storeOf(user).watchers().add(new UserId(user), one.id())));
        SweepReport report = world.await(inspector
                .dryRun(new SweepPlan(List.of(), SweepPlan.Intensity.LOW))
                .finished());
        assertThat(Duration.between(report.startedAt(), report.endedAt())).isBetween(ofSeconds(3), ofSeconds(4));
    }

    private List<String> users(LeaseQuery query) {
        return world.await(inspector.leases(query)).rows().stream()
                .map(row -> row.user().value())
                .toList();
    }
}

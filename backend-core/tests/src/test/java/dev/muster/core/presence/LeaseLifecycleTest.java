package dev.muster.core.presence;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.model.Author;
import dev.muster.core.model.Unavailable;
import dev.muster.core.ops.FleetView;
import dev.muster.core.ops.NodeView;
import dev.muster.core.repair.sweep.SweepPlan;
import dev.muster.core.simulation.World;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.Telemetry;
import dev.muster.core.testing.Client;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A lease from hello to last seen, at the default times: heartbeat 30 s, lease 60 s, grace 10 s. */
class LeaseLifecycleTest {
    private final World world = new World(Map.of());
    private final World.Host one = world.start("one");
    private final World.Host two = world.start("two");

    @Test
    void welcomeComesWithTheLease() {
        Client phone = world.connect(one, "u", "phone");
        assertThat(phone.frames("welcome"))
                .containsExactly(
                        Client.tree(
                                "{'type':'welcome','user':'u','device':'phone','node':'one','heartbeatMs':30000,'leaseMs':60000}"));
        assertThat(state()).isEqualTo("online");
    }

    @Test
    void userNeverSeenIsOfflineAtRevisionZero() {
        assertThat(world.presence(one, "u")).isEqualTo(Client.tree("{'user':'u','state':'offline','revision':0}"));
    }

    @Test
    void silentDeviceGoesOfflineAfterALeaseWithLastSeenAtItsLastHeartbeat() {
        Client phone = world.connect(one, "u", "phone");
        world.pass(ofSeconds(20));
        Instant lastHeartbeat = world.time.now();
        phone.send("{'type':'heartbeat'}").socket().goSilent();
        world.pass(ofSeconds(59));
        assertThat(state()).isEqualTo("online");
        world.pass(ofSeconds(2));
        assertThat(phone.closeCode()).isEqualTo(4010);
        assertThat(state()).isEqualTo("offline");
        assertThat(lastSeen()).isCloseTo(lastHeartbeat, within(10, ChronoUnit.MILLIS));
    }

    @Test
    @Tag("heavy")
    void pongsAloneKeepADeviceOnlineAtOneRevision() {
        world.connect(one, "u", "tab");
        JsonNode before = world.presence(two, "u");
        world.pass(ofHours(1));
        assertThat(world.presence(two, "u")).isEqualTo(before);
    }

    @Test
    void cleanCloseReleasesAtOnceAndLastSeenOutlivesTheLiveStore() {
        Client phone = world.connect(one, "u", "phone");
        world.pass(ofSeconds(7));
        Instant closed = world.time.now();
        phone.socket().close();
        world.settle();
        assertThat(state()).isEqualTo("offline");
        world.emptyLiveStore();
        world.pass(ofMinutes(5));
        assertThat(lastSeen()).isCloseTo(closed, within(10, ChronoUnit.MILLIS));
        assertThat(world.presence(two, "u").get("lastSeenText").asText()).isEqualTo("last seen 5 minutes ago");
    }

    @Test
    void brokenSocketKeepsTheLeaseForTheGracePeriod() {
        world.connect(one, "u", "phone").socket().abort();
        world.pass(ofSeconds(9));
        assertThat(state()).isEqualTo("online");
        world.pass(ofSeconds(2));
        assertThat(state()).isEqualTo("offline");
    }

    @Test
    void reconnectWithinTheGracePeriodKeepsTheRevision() {
        world.connect(one, "u", "phone").socket().abort();
        JsonNode before = world.presence(two, "u");
        world.pass(ofSeconds(9));
        world.connect(two, "u", "phone");
        world.pass(ofMinutes(2));
        assertThat(world.presence(two, "u")).isEqualTo(before);
    }

    @Test
    void newerConnectionReplacesTheOlderWith4009() {
        Client older = world.connect(one, "u", "phone");
        Client newer = world.connect(two, "u", "phone");
        assertThat(older.closeCode()).isEqualTo(4009);
        assertThat(newer.closeCode()).isZero();
    }

    @Test
    void lateCloseOfOldSocketKeepsUserOnline() {
        Client older = world.connect(one, "u", "phone");
        world.conditions.messagesLost = 1;
        world.connect(two, "u", "phone");
        older.socket().close();
        world.settle();
        assertThat(state()).isEqualTo("online");
    }

    @Test
    void accountHasTheStateOfItsMostActiveDevice() {
        Client phone = world.connect(one, "u", "phone").become("away");
        Client laptop = world.connect(two, "u", "laptop");
        assertThat(state()).isEqualTo("online");
        laptop.socket().close();
        phone.send("{'type':'heartbeat'}");
        world.settle();
        assertThat(state()).isEqualTo("away");
    }

    @Test
    void survivorSettlesADeadNodesUsersWithLastSeenAtTheirLastHeartbeat() {
        world.befriend("watcher", "u", "both");
        Client phone = world.connect(one, "u", "phone");
        world.connect(one, "both", "phone");
        world.connect(two, "both", "laptop");
        Client watcher = world.connect(two, "watcher", "phone").watch("u", "both");
        world.pass(ofSeconds(10));
        Instant lastHeartbeat = world.time.now();
        phone.send("{'type':'heartbeat'}");
        world.pass(ofSeconds(10));
        one.process().kill();
        world.pass(ofSeconds(65));
        assertThat(watcher.statesOf("u")).containsExactly("online", "offline");
        assertThat(watcher.statesOf("both")).containsExactly("online");
        assertThat(lastSeen()).isCloseTo(lastHeartbeat, within(10, ChronoUnit.MILLIS));
        assertThat(world.await(two.engine().inspector().fleet()).nodes())
                .extracting(NodeView::name)
                .containsExactly("two");
    }

    @ParameterizedTest
    @ValueSource(ints = {5, 39, 42, 49, 55, 59})
    void lastSeenIsRightIfASweepComesBeforeTheReaper(int secondsOfSilenceAtTheCrash) {
        Client phone = world.connect(one, "u", "phone");
        world.pass(ofMinutes(10));
        Instant lastHeartbeat = world.time.now();
        phone.send("{'type':'heartbeat'}").socket().goSilent();
        world.pass(ofSeconds(secondsOfSilenceAtTheCrash));
        one.process().kill();
        world.pass(Duration.between(world.time.now(), lastHeartbeat.plusMillis(60_100)));

        world.await(two.engine()
                .operator(Author.here(""))
                .sweep(SweepPlan.EVERYTHING, true)
                .finished());

        world.pass(ofSeconds(30));
        assertThat(lastSeen()).isCloseTo(lastHeartbeat, within(10, ChronoUnit.MILLIS));
    }

    @Test
    void deviceThatAnswersItsPingsCostsOnlyRenewals() {
        world.connect(one, "u", "tab");
        world.pass(ofSeconds(30));
        assertThat(world.callsDuring(() -> world.pass(ofMinutes(5))))
                .contains("renew")
                .doesNotContain("change", "take");
    }

    @Test
    void totalsCountAccountsAndDoNotDriftAfterACrash() {
        world.connect(one, "u", "phone");
        world.connect(two, "u", "laptop").become("away");
        world.connect(one, "v", "phone");
        world.pass(ofSeconds(2));
        assertThat(totals())
                .extracting(FleetView.Totals::online, FleetView.Totals::away, FleetView.Totals::connections)
                .containsExactly(2L, 0L, 3L);
        one.process().kill();
        world.pass(ofSeconds(70));
        assertThat(totals())
                .extracting(FleetView.Totals::online, FleetView.Totals::away, FleetView.Totals::connections)
                .containsExactly(0L, 1L, 1L);
    }

    @Test
    void readWhileTheStoreIsDownIsAnErrorAndNeverOffline() {
        world.connect(one, "u", "phone");
        world.conditions.liveStoreDown = true;
        assertThatThrownBy(this::state).isInstanceOf(Unavailable.class);
    }

    @Test
    void failuresThatNobodyWaitsForAreCountedByTheirWork() {
        Telemetry counts = one.engine().telemetry();
        world.connect(one, "u", "phone");
        world.pass(ofSeconds(45));
        assertThat(BackgroundWork.values())
                .allMatch(work -> counts.failures(work).total() == 0);

        world.conditions.liveStoreDown = true;
        world.pass(ofSeconds(45));

        assertThat(Stream.of(
                        BackgroundWork.NODE_BEAT,
                        BackgroundWork.LEASE_WRITE,
                        BackgroundWork.CELL_POLICIES,
                        BackgroundWork.RIDER_UPKEEP))
                .allSatisfy(work -> assertThat(counts.failures(work).total())
                        .as(work.word())
                        .isPositive());
        assertThat(counts.prometheus().get())
                .contains("muster_background_failures_total{work=\"node-beat\"} "
                        + counts.failures(BackgroundWork.NODE_BEAT).total());
    }

    @ParameterizedTest
    @CsvSource({
        "PT59S,just now",
        "PT60S,1 minute ago",
        "PT59M,59 minutes ago",
        "PT2H,2 hours ago",
        "P1D,1 day ago",
        "-PT5S,just now"
    })
    void lastSeenIsFormattedInItsLargestUnit(Duration ago, String words) {
        assertThat(LastSeenText.of(Instant.EPOCH, Instant.EPOCH.plus(ago))).isEqualTo("last seen " + words);
    }

    private String state() {
        return world.presence(two, "u").get("state").asText();
    }

    private Instant lastSeen() {
        return Instant.parse(world.presence(two, "u").get("lastSeen").asText());
    }

    private FleetView.Totals totals() {
        return world.await(two.engine().inspector().fleet()).load().totals();
    }
}

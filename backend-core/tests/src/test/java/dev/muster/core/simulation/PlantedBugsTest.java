package dev.muster.core.simulation;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.events.DebtStore;
import dev.muster.core.fleet.Registry;
import dev.muster.core.fleet.RosterId;
import dev.muster.core.fleet.RosterStore;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Cause;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.Position;
import dev.muster.core.model.Route;
import dev.muster.core.model.SessionEnd;
import dev.muster.core.model.State;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.nearby.PositionStore;
import dev.muster.core.presence.Account;
import dev.muster.core.presence.AccountSnapshot;
import dev.muster.core.presence.LeaseStore;
import dev.muster.core.presence.PastSession;
import dev.muster.core.presence.SessionStore;
import dev.muster.core.presence.SettleResult;
import dev.muster.core.riders.RiderLane;
import dev.muster.core.text.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Shows that each referee can fail: a bug is planted in a store or on the bus, and some seed must catch it. */
@Tag("heavy")
class PlantedBugsTest {
    @Test
    void releaseThatIgnoresWhoseLeaseItIsGetsCaught() {
        assertCaught(
                "Nobody with a live connection is offline", with(LeaseStore.class, "release", (leases, arguments) -> {
                    LeaseStore.Claim late = (LeaseStore.Claim) arguments[0];
                    Route current = Futures.join(leases.inspect(late.user(), Set.of()))
                            .device(late.device())
                            .map(AccountSnapshot.Device::route)
                            .orElse(late.route());
                    return leases.release(
                            new LeaseStore.Claim(late.user(), late.device(), current),
                            (Instant) arguments[1],
                            (Cause) arguments[2],
                            (Boolean) arguments[3]);
                }));
    }

    @Test
    void reaperThatNeverStartsGetsCaught() {
        assertCaught(
                "Nobody is online past the bound",
                11,
                with(
                        Registry.class,
                        "claim",
                        (registry, arguments) -> arguments[0].toString().matches("reap[:-].*")
                                ? completedFuture(false)
                                : registry.claim(
                                        (String) arguments[0], (NodeId) arguments[1], (Duration) arguments[2])));
    }

    @Test
    void queueThatDropsPingsBeforeTheyAreSavedGetsCaught() {
        assertCaught(
                "No acknowledged ping is lost",
                4,
                with(
                        RiderLane.class,
                        "unsaved",
                        (lane, arguments) -> lane.unsaved((Integer) arguments[0])
                                .thenCompose(entries -> lane.markSaved(entries).thenApply(early -> entries))));
    }

    @Test
    void crossingThatIsRemovedBeforeItIsSentGetsCaught() {
        assertCaught(
                "Each crossing is one event",
                4,
                with(
                        RiderLane.class,
                        "crossings",
                        (lane, arguments) -> lane.crossings((Integer) arguments[0])
                                .thenCompose(
                                        waiting -> lane.removeCrossings(waiting).thenApply(early -> waiting))));
    }

    @Test
    void lateFixThatIsNotKeptWhileTheDurableStoreIsAwayGetsCaught() {
        assertCaught(
                "A report earns whenever it comes",
                10,
                with(RiderLane.class, "addLate", (lane, arguments) -> completedFuture(true)));
    }

    @Test
    void followerWhoIsNeitherToldNorReadsAgainGetsCaught() {
        assertCaught("Every follower ends with the truth", 5, seed -> {
            Scenario scenario = new Scenario(seed, Map.of("presence.reread", "365d"));
            scenario.world.tamper = (channel, message) -> channel.contains("rider:") ? null : message;
            return scenario;
        });
    }

    @Test
    void rereadThatNeverComesGetsCaught() {
        Function<String, LongFunction<Scenario>> deafWithReread = every -> seed -> {
            Scenario scenario = new Scenario(seed, Map.of("presence.reread", every));
            scenario.world.tamper =
                    (channel, message) -> channel.matches(".*(:presence|:threads|thread:.*)") ? null : message;
            return scenario;
        };
        for (String promise : List.of("Every watcher ends with the truth", "Every member ends with the last message")) {
            long seed = assertCaught(promise, deafWithReread.apply("365d"));
            assertThat(deafWithReread.apply("20s").apply(seed).run())
                    .noneMatch(violation -> violation.startsWith(promise));
        }
    }

    @Test
    void changeThatIsNeverPublishedGetsCaught() {
        assertCaught("A change reaches its watchers in time", withBus(":presence", (channel, message) -> null));
    }

    @Test
    void messageThatIsNeverPublishedGetsCaught() {
        assertCaught("A direct message is pushed in time", withBus(":threads", (channel, message) -> null));
    }

    @Test
    void privacyChangeThatIsNeverAnnouncedGetsCaught() {
        assertCaught("A privacy change holds within a second", withBus("people", (channel, message) -> null));
        assertCaught("Nothing forbidden is sent", withBus("people", (channel, message) -> null));
    }

    @Test
    void moveThatArrivesAsARemovalGetsCaught() {
        assertCaught(
                "Nobody blinks out",
                withBus(
                        "cell:",
                        (channel, message) ->
                                Json.write(((ObjectNode) Json.read(message, JsonNode.class)).without("spot"))));
    }

    @Test
    void offlineThatHidesBehindRevisionZeroGetsCaught() {
        assertCaught(
                "Nobody with a live connection is shown offline",
                with(
                        LeaseStore.class,
                        "read",
                        (leases, arguments) ->
                                completedFuture(new LeaseStore.AccountRead(Account.NEVER_SEEN, State.OFFLINE))));
    }

    @Test
    void releaseThatNotesTheWrongTimeGetsCaught() {
        assertCaught(
                "Last seen is no later than",
                with(
                        LeaseStore.class,
                        "release",
                        (leases, arguments) -> leases.release(
                                (LeaseStore.Claim) arguments[0],
                                ((Instant) arguments[1]).plusSeconds(1),
                                (Cause) arguments[2],
                                (Boolean) arguments[3])));
    }

    @Test
    void brokenSocketThatLeavesNoSessionGetsCaught() {
        assertCaught(
                "Every session is recorded",
                with(
                        SessionStore.class,
                        "add",
                        (sessions, arguments) -> ((PastSession) arguments[1]).cause() == SessionEnd.BROKEN
                                ? Futures.done()
                                : sessions.add(
                                        (UserId) arguments[0],
                                        (PastSession) arguments[1],
                                        (Instant) arguments[2],
                                        (Instant) arguments[3])));
    }

    @Test
    void historyThatNobodyAskedForGetsCaught() {
        assertCaught(
                "With history off, no position is durable",
                with(
                        PositionStore.class,
                        "put",
                        (positions, arguments) -> positions
                                .put((UserId) arguments[0], (Position) arguments[1], (Instant) arguments[2], (Duration)
                                        arguments[3])
                                .thenApply(result -> result instanceof PositionStore.PutResult.Stored stored
                                        ? new PositionStore.PutResult.Stored(stored.moved(), true)
                                        : result)));
    }

    @Test
    @SuppressWarnings("unchecked") // The interface is named by its raw class.
    void rosterWithNoSpareGetsCaught() {
        assertCaught(
                "A hello that no fault could touch is welcomed",
                13,
                with(
                        RosterStore.Entries.class,
                        "add",
                        (roster, arguments) -> ((RosterId) arguments[0]).copy() == 0
                                ? roster.add((RosterId) arguments[0], (List<?>) arguments[1])
                                : failedFuture(new Unavailable("There is no spare."))));
    }

    @Test
    void debtThatIsNeverWrittenGetsCaught() {
        assertCaught(
                "Each user's latest transition is delivered",
                36,
                with(DebtStore.class, "add", (debts, arguments) -> Futures.done()));
    }

    @Test
    void markThatIsClearedBeforeItsEventIsSentGetsCaught() {
        assertCaught(
                "The receiver of events ends with the truth",
                with(
                        LeaseStore.class,
                        "release",
                        (leases, arguments) -> leases.release(
                                        (LeaseStore.Claim) arguments[0],
                                        (Instant) arguments[1],
                                        (Cause) arguments[2],
                                        (Boolean) arguments[3])
                                .thenCompose(settled -> settled.account() == null
                                        ? completedFuture(settled)
                                        : leases.markSent(
                                                        settled.user(),
                                                        settled.account().state(),
                                                        settled.account().revision())
                                                .thenCompose(cleared -> leases.read(settled.user()))
                                                .thenApply(now -> new SettleResult(
                                                        settled.user(),
                                                        now.account(),
                                                        settled.changed(),
                                                        settled.watchers())))));
    }

    @Test
    void leavingThatIsNeverAnnouncedGetsCaught() {
        assertCaught(
                "No member of a room outlives",
                withBus("room:", (channel, message) -> message.replaceAll("\"left\":\\[[^]]*]", "\"left\":[]")));
    }

    @Test
    void stateThatIsNeverAnnouncedGetsCaught() {
        assertCaught(
                "Every member of a room ends with the truth",
                withBus("room:", (channel, message) -> message.replaceAll("n\\\\\":\\d+", "n\\\\\":0")));
    }

    @Test
    void overloadThatCompletesNothingGetsCaught() {
        assertCaught(
                "An overloaded node completes what it can",
                with(LeaseStore.class, "take", (leases, arguments) -> failedFuture(new Unavailable("It timed out."))));
    }

    /** Returns scenarios in which the messages on some channels are changed, or dropped if the result is null. */
    private static LongFunction<Scenario> withBus(String channels, BinaryOperator<String> instead) {
        return seed -> {
            Scenario scenario = new Scenario(seed, Map.of());
            scenario.world.tamper =
                    (channel, message) -> channel.contains(channels) ? instead.apply(channel, message) : message;
            return scenario;
        };
    }

    /** Returns scenarios in which one method of a store interface is replaced by a faulty one. */
    private static <T> LongFunction<Scenario> with(
            Class<T> broken, String name, BiFunction<T, Object[], CompletableFuture<?>> instead) {
        return seed -> {
            Scenario scenario = new Scenario(seed, Map.of());
            scenario.world.interceptor = new World.Interceptor() {
                @Override
                public <P> P apply(Class<P> type, P port) {
                    return SimulatedLiveStore.proxy(
                            type,
                            (method, arguments) ->
                                    type == broken && method.getName().equals(name)
                                            ? instead.apply(broken.cast(port), arguments)
                                            : SimulatedLiveStore.invoke(method, port, arguments));
                }
            };
            return scenario;
        };
    }

    /** Returns the first seed that catches it. */
    private static long assertCaught(String promise, LongFunction<Scenario> scenario) {
        return assertCaught(promise, 1, scenario);
    }

    /** For a bug that few seeds meet. Starting at one that does saves running those before it. */
    private static long assertCaught(String promise, long firstSeed, LongFunction<Scenario> scenario) {
        return LongStream.rangeClosed(firstSeed, 100)
                .filter(seed ->
                        scenario.apply(seed).run().stream().anyMatch(violation -> violation.startsWith(promise)))
                .findFirst()
                .orElseThrow(() -> new AssertionError("No seed breaks: " + promise));
    }
}

package dev.muster.core.store;

import static java.time.Duration.ofMinutes;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.erasure.Fence;
import dev.muster.core.loop.Clock;
import dev.muster.core.model.Cause;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.RoomName;
import dev.muster.core.model.Route;
import dev.muster.core.model.State;
import dev.muster.core.nearby.Precision;
import dev.muster.core.nearby.Sharing;
import dev.muster.core.nearby.VersionedRules;
import dev.muster.core.presence.Account;
import dev.muster.core.presence.AccountSnapshot;
import dev.muster.core.presence.Activity;
import dev.muster.core.presence.DeviceEvent;
import dev.muster.core.presence.LeaseStore;
import dev.muster.core.presence.OpenSession;
import dev.muster.core.presence.SettleResult;
import dev.muster.core.text.Digests;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LeaseStoreContractTest extends LiveContract {
    private final LeaseStore.Claim phone = claim(PHONE, NODE, 1);
    private final LeaseStore.Claim laptop = claim(LAPTOP, OTHER_NODE, 2);

    @Test
    void firstTakeGoesOnlineAtARevisionOfTheStoresClock() {
        long before = Clock.micros(Instant.now());
        SettleResult settled = hold(phone, State.ONLINE, LONG);
        assertThat(settled.changed()).isTrue();
        assertThat(settled.account().state()).isEqualTo(State.ONLINE);
        assertThat(settled.account().revision()).isBetween(before, Clock.micros(Instant.now()));
    }

    @Test
    void repeatedTakeChangesNothing() {
        Account first = hold(phone, State.ONLINE, LONG).account();
        assertThat(take(phone, State.ONLINE, LONG))
                .isEqualTo(new LeaseStore.TakeResult.Held(new SettleResult(USER, first, false, Set.of()), null, false));
        assertThat(inspect().events()).hasSize(1);
    }

    @Test
    void accountIsOnlineIfAnyDeviceIsAndAwayIfAllAre() {
        assertThat(hold(phone, State.AWAY, LONG).account().state()).isEqualTo(State.AWAY);
        Account online = hold(laptop, State.ONLINE, LONG).account();
        assertThat(online.state()).isEqualTo(State.ONLINE);
        assertThat(hold(phone, State.ONLINE, LONG).account()).isEqualTo(online);
        assertThat(release(phone).account()).isEqualTo(online);
        assertThat(hold(laptop, State.AWAY, LONG).account().revision()).isGreaterThan(online.revision());
    }

    @Test
    void newerConnectionReplacesAnOlderAndNeverTheReverse() {
        hold(phone, State.ONLINE, LONG);
        LeaseStore.Claim newer = claim(PHONE, OTHER_NODE, 2);
        assertThat(((LeaseStore.TakeResult.Held) take(newer, State.ONLINE, LONG)).replaced())
                .isEqualTo(phone.route());
        assertThat(take(phone, State.AWAY, LONG)).isEqualTo(new LeaseStore.TakeResult.Outranked());
        assertThat(inspect().device(PHONE).orElseThrow().route()).isEqualTo(newer.route());
    }

    @Test
    void connectionsOfTheSameMicrosecondHaveOneWinner() {
        hold(claim(PHONE, OTHER_NODE, 1), State.ONLINE, LONG);
        assertThat(take(phone, State.ONLINE, LONG)).isEqualTo(new LeaseStore.TakeResult.Outranked());
    }

    @Test
    void lateReleaseOfAnOldConnectionKeepsTheNewLease() {
        hold(phone, State.ONLINE, LONG);
        hold(claim(PHONE, NODE, 2), State.ONLINE, LONG);
        assertThat(release(phone).account().state()).isEqualTo(State.ONLINE);
        assertThat(store.leases().shorten(phone, BRIEF, HEARD).join()).isFalse();
        assertThat(inspect().device(PHONE).orElseThrow().left()).isGreaterThan(ofMinutes(5));
    }

    @Test
    void deviceBeyondTheLimitIsRefusedButAListedOneMayReconnect() {
        hold(phone, State.ONLINE, LONG);
        hold(laptop, State.ONLINE, LONG);
        assertThat(take(claim(new DeviceId("third"), NODE, 3), State.ONLINE, LONG))
                .isEqualTo(new LeaseStore.TakeResult.TooManyDevices());
        assertThat(take(claim(PHONE, NODE, 4), State.ONLINE, LONG)).isInstanceOf(LeaseStore.TakeResult.Held.class);
        assertThat(inspect().devices()).hasSize(2);
    }

    @Test
    void lastReleaseKeepsLastSeenUnsavedUntilThatRevisionIsSaved() {
        hold(phone, State.ONLINE, LONG);
        Account offline = release(phone).account();
        assertThat(offline)
                .isEqualTo(new Account(
                        State.OFFLINE, offline.revision(), new Activity(HEARD.plusSeconds(5), PHONE), true, false));
        assertThat(release(phone)).isEqualTo(new SettleResult(USER, offline, false, Set.of()));
        store.leases().markSaved(USER, offline.revision() - 1).join();
        assertThat(inspect().account().unsaved()).isTrue();
        assertThat(Stream.generate(() -> store.leases()
                                .markSaved(USER, offline.revision())
                                .join())
                        .limit(2))
                .containsExactly(LeaseStore.SaveResult.MARKED, LeaseStore.SaveResult.UNCHANGED);
        assertThat(inspect().account().unsaved()).isFalse();
    }

    @Test
    void releaseOnAnEmptiedStoreRecordsGoingOfflineOnlyForAUserKnownToHaveBeenOnline() {
        assertThat(store.leases()
                        .release(phone, HEARD, Cause.CLOSED, false)
                        .join()
                        .account())
                .isNull();
        assertThat(store.leases()
                        .release(phone, HEARD, Cause.CLOSED, true)
                        .join()
                        .account()
                        .lastSeen())
                .isEqualTo(new Activity(HEARD, PHONE));
    }

    @Test
    void renewalCreatesNothingAndSaysWhetherTheLeaseIsStillThisConnections() {
        assertThat(store.leases().renew(phone, State.ONLINE, LONG).join()).isFalse();
        assertThat(inspect().devices()).isEmpty();
        hold(phone, State.ONLINE, ofMinutes(1));
        assertThat(store.leases().renew(phone, State.ONLINE, LONG).join()).isTrue();
        assertThat(inspect().device(PHONE).orElseThrow().left()).isGreaterThan(ofMinutes(5));
        assertThat(store.leases().renew(phone, State.AWAY, LONG).join()).isFalse();
        assertThat(store.leases()
                        .renew(claim(PHONE, NODE, 9), State.ONLINE, LONG)
                        .join())
                .isFalse();
    }

    @Test
    void changeMovesTheStateRenewsAndIsLoggedOnce() {
        Account online = hold(phone, State.ONLINE, ofMinutes(1)).account();
        SettleResult away =
                store.leases().change(phone, State.AWAY, LONG, HEARD).join().orElseThrow();
        assertThat(away.changed()).isTrue();
        assertThat(away.account().state()).isEqualTo(State.AWAY);
        assertThat(away.account().revision()).isGreaterThan(online.revision());
        assertThat(store.leases().change(phone, State.AWAY, LONG, HEARD).join())
                .contains(new SettleResult(USER, away.account(), false, Set.of()));
        assertThat(inspect().device(PHONE).orElseThrow().left()).isGreaterThan(ofMinutes(5));
        assertThat(inspect().events()).extracting(DeviceEvent::cause).containsExactly(Cause.CHANGED, Cause.CONNECTED);
    }

    @Test
    void changeCreatesNoLeaseAndLeavesAnotherConnectionsAlone() {
        assertThat(store.leases().change(phone, State.AWAY, LONG, HEARD).join()).isEmpty();
        assertThat(inspect().devices()).isEmpty();
        Account online = hold(claim(PHONE, OTHER_NODE, 2), State.ONLINE, LONG).account();
        assertThat(store.leases().change(phone, State.AWAY, LONG, HEARD).join()).isEmpty();
        assertThat(inspect().account()).isEqualTo(online);
        assertThat(inspect().recomputed()).isEqualTo(State.ONLINE);
    }

    @Test
    void graceNeverLengthensALease() {
        hold(phone, State.ONLINE, LONG);
        store.leases().shorten(phone, ofMinutes(1), HEARD).join();
        store.leases().shorten(phone, LONG, HEARD).join();
        assertThat(inspect().device(PHONE).orElseThrow().left()).isLessThanOrEqualTo(ofMinutes(1));
    }

    @Test
    void readingAnExpiredLeaseSaysOfflineAndChangesNothing() {
        hold(phone, State.ONLINE, BRIEF);
        awaitNoLease(PHONE);
        assertThat(store.leases().read(USER).join().leased()).isEqualTo(State.OFFLINE);
        assertThat(inspect().stored()).isEqualTo(State.ONLINE);
        assertThat(inspect().device(PHONE))
                .contains(
                        new AccountSnapshot.Device(PHONE, true, State.OFFLINE, null, null, NODE, List.of(), List.of()));
    }

    @Test
    void deviceKeepsItsLastTwoSessionsUntilItIsUnlisted() {
        List<LeaseStore.Claim> claims = LongStream.rangeClosed(1, 3)
                .mapToObj(number -> new Route(NODE, number))
                .map(route -> new LeaseStore.Claim(
                        USER, PHONE, route, new OpenSession(route, LONG, "ios/" + route.connection())))
                .toList();
        claims.forEach(claim -> hold(claim, State.ONLINE, LONG));
        hold(claims.get(2), State.AWAY, LONG);
        assertThat(inspect().devices().get(0).sessions())
                .containsExactly(claims.get(2).session(), claims.get(1).session());

        store.leases()
                .release(claims.get(2), Instant.now(), Cause.CLOSED, false)
                .join();
        hold(phone, State.ONLINE, LONG);
        assertThat(inspect().devices().get(0).sessions()).isEmpty();
    }

    @Test
    void settleClearsLapsedDevicesAndNeverALiveOne() {
        hold(laptop, State.AWAY, LONG);
        hold(phone, State.ONLINE, BRIEF);
        awaitNoLease(PHONE);
        assertThat(store.leases()
                        .settle(USER, Set.of(), null, Cause.REAPED)
                        .join()
                        .account()
                        .state())
                .isEqualTo(State.AWAY);
        assertThat(inspect().devices()).extracting(AccountSnapshot.Device::id).containsExactly(LAPTOP);
        assertThat(inspect().events().get(0))
                .extracting(DeviceEvent::device, DeviceEvent::cause)
                .containsExactly(PHONE, Cause.REAPED);
    }

    @Test
    void devicesThatLapseTogetherAreLoggedInTheOrderOfTheirIds() {
        List<DeviceId> devices =
                Stream.of("e", "b", "d", "a", "c").map(DeviceId::new).toList();
        for (DeviceId device : devices) {
            store.leases()
                    .take(claim(device, NODE, 1), State.ONLINE, LONG, HEARD, Cause.CONNECTED, 5)
                    .join();
        }
        devices.forEach(device -> store.leases()
                .renew(claim(device, NODE, 1), State.ONLINE, BRIEF)
                .join());
        devices.forEach(this::awaitNoLease);

        store.leases().settle(USER, Set.of(), null, Cause.REAPED).join();

        assertThat(inspect().events()).map(event -> event.device().value()).startsWith("e", "d", "c", "b", "a");
    }

    @Test
    void onlyTheLastTenEventsAreKept() {
        for (int connection = 1; connection <= 6; connection++) {
            hold(claim(PHONE, NODE, connection), State.ONLINE, LONG);
            release(claim(PHONE, NODE, connection));
        }
        assertThat(inspect().events())
                .hasSize(10)
                .first()
                .extracting(DeviceEvent::cause)
                .isEqualTo(Cause.CLOSED);
    }

    @Test
    void settleNamesTheNodesThatWatch() {
        store.watchers().add(USER, NODE).join();
        store.watchers().add(USER, OTHER_NODE).join();
        store.watchers().add(USER, OTHER_NODE).join();
        store.watchers().remove(USER, NODE).join();
        assertThat(hold(phone, State.ONLINE, LONG).watchers()).containsExactly(OTHER_NODE);
    }

    @Test
    void notesOnALostAccountMakeOneTransitionWithTheLatestOfThem() {
        store.leases().noteActivity(laptop, HEARD.plusSeconds(9)).join();
        store.leases().noteActivity(phone, HEARD).join();
        assertThat(store.leases().read(USER).join().account()).isNull();

        Account account =
                store.leases().settle(USER, Set.of(), null, Cause.REAPED).join().account();
        assertThat(account.lastSeen()).isEqualTo(new Activity(HEARD.plusSeconds(9), LAPTOP));
        store.leases().noteActivity(laptop, HEARD.plusSeconds(9)).join();
        assertThat(release(laptop).account()).isEqualTo(account);
    }

    @Test
    void noteReopensAnOfflineAccountOnlyForAConnectionThatBeganSince() {
        hold(phone, State.ONLINE, LONG);
        Account offline = release(phone).account();
        LongFunction<LeaseStore.Claim> begunAt = micros -> new LeaseStore.Claim(USER, LAPTOP, new Route(NODE, micros));

        store.leases()
                .noteActivity(begunAt.apply(offline.revision() - 1), HEARD.plusSeconds(8))
                .join();
        assertThat(release(laptop).account()).isEqualTo(offline);

        store.leases()
                .noteActivity(begunAt.apply(offline.revision() + 1), HEARD.plusSeconds(9))
                .join();
        Account later = release(laptop).account();
        assertThat(later.revision()).isGreaterThan(offline.revision());
        assertThat(later.lastSeen().at()).isEqualTo(HEARD.plusSeconds(9));
    }

    @Test
    void comingBackIsAFlapOnlyAfterAnUncleanClose() {
        hold(phone, State.ONLINE, LONG);
        release(phone);
        assertThat(((LeaseStore.TakeResult.Held) take(phone, State.ONLINE, LONG)).flapped())
                .isFalse();
        store.leases().release(phone, HEARD, Cause.GRACE_ENDED, true).join();
        assertThat(((LeaseStore.TakeResult.Held) take(phone, State.ONLINE, LONG)).flapped())
                .isTrue();
    }

    @Test
    void noStepLeavesAnythingOfAFencedUserUntilTheFenceReopens() {
        hold(phone, State.ONLINE, LONG);
        Sharing on = Sharing.of(true, Precision.EXACT, Map.of(), Instant.now().plus(LONG), false);
        store.positions().share(USER, on).join();
        Fence fence = closeFence();
        assertThat(store.keyspace().keysOf(USER).join()).isEqualTo(6);
        store.keyspace().erase(USER).join();

        assertThat(take(laptop, State.ONLINE, LONG)).isEqualTo(new LeaseStore.TakeResult.Fenced());
        store.leases().noteActivity(phone, HEARD).join();
        release(phone);
        store.positions().restore(USER, new VersionedRules(on, 1)).join();
        assertThatThrownBy(store.positions().share(USER, on)::join).hasMessageContaining("erased");
        assertThat(store.leases().markSaved(USER, 1).join()).isEqualTo(LeaseStore.SaveResult.FENCED);
        assertThat(store.keyspace().keysOf(USER).join()).isZero();

        store.fences().set("salt", fence.at(Fence.Stage.REOPENED, HEARD)).join();
        assertThat(hold(laptop, State.ONLINE, LONG).changed()).isTrue();
    }

    @Test
    void accountOfAFencedUserIsNotSettledBeforeItIsErased() {
        Account online = hold(phone, State.ONLINE, LONG).account();
        store.watchers().add(USER, NODE).join();
        closeFence();

        SettleResult nothing = new SettleResult(USER, null, false, Set.of());
        assertThat(release(phone)).isEqualTo(nothing);
        assertThat(store.leases()
                        .settle(USER, Set.of(), new Activity(HEARD.plusSeconds(9), PHONE), Cause.REAPED)
                        .join())
                .isEqualTo(nothing);
        assertThat(inspect().account()).isEqualTo(online);
        assertThat(inspect().activity()).isEqualTo(new Activity(HEARD, PHONE));
    }

    @Test
    void accountOfAFencedUserIsNotMarkedAsSaved() {
        hold(phone, State.ONLINE, LONG);
        Account unsaved = requireNonNull(release(phone).account());
        closeFence();

        assertThat(store.leases().markSaved(USER, unsaved.revision()).join()).isEqualTo(LeaseStore.SaveResult.FENCED);
        assertThat(inspect().account()).isEqualTo(unsaved);
    }

    @Test
    void roomsBelongToTheConnectionThatHoldsTheLease() {
        List<RoomName> rooms = List.of(new RoomName("doc: {é}"), new RoomName("lobby"));
        store.leases().putRooms(phone, rooms).join();
        assertThat(store.keyspace().keysOf(USER).join()).isZero();

        hold(phone, State.ONLINE, LONG);
        store.leases().putRooms(phone, rooms).join();
        assertThat(inspect().device(PHONE).orElseThrow().rooms()).isEqualTo(rooms);

        hold(claim(PHONE, NODE, 2), State.ONLINE, LONG);
        store.leases().putRooms(phone, rooms).join();
        assertThat(inspect().device(PHONE).orElseThrow().rooms()).isEmpty();
    }

    private Fence closeFence() {
        Fence fence =
                new Fence(Digests.of("salt", USER), store.fences().slotOf(USER), HEARD, Fence.Stage.ERASING, HEARD);
        store.fences().set("salt", fence).join();
        return fence;
    }

    private SettleResult release(LeaseStore.Claim claim) {
        return store.leases()
                .release(claim, HEARD.plusSeconds(5), Cause.CLOSED, true)
                .join();
    }
}

package dev.muster.core.store;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.SlotRange;
import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.ShardsView;
import dev.muster.core.presence.AccountSnapshot;
import dev.muster.core.presence.LeaseStore;
import dev.muster.core.repair.Keyspace;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class KeyspaceContractTest extends LiveContract {
    @Test
    void walkMeetsEveryUserAndDevice() {
        hold(claim(PHONE, NODE, 1), State.ONLINE, LONG);
        List<UserId> watched =
                IntStream.range(0, 200).mapToObj(i -> new UserId("" + i)).toList();
        Futures.each(watched, user -> store.watchers().add(user, NODE)).join();
        Set<Keyspace.UserKey> met = store.keyspace().segments().join().stream()
                .flatMap(segment ->
                        RosterStoreContractTest.all(cursor -> store.keyspace()
                                        .walk(segment.id(), cursor, 10)
                                        .join()
                                        .page())
                                .stream())
                .collect(toSet());
        assertThat(met)
                .hasSize(202)
                .contains(
                        new Keyspace.UserKey(USER, null),
                        new Keyspace.UserKey(USER, PHONE),
                        new Keyspace.UserKey(watched.get(0), null));
    }

    @Test
    void routeIsDroppedOnlyIfItIsStillTheOneThatWasSeen() {
        LeaseStore.Claim claim = claim(PHONE, NODE, 2);
        hold(claim, State.ONLINE, LONG);
        store.keyspace().dropRoute(USER, PHONE, claim(PHONE, NODE, 1).route()).join();
        assertThat(inspect().device(PHONE).orElseThrow().route()).isEqualTo(claim.route());
        store.keyspace().dropRoute(USER, PHONE, claim.route()).join();
        assertThat(inspect().device(PHONE).orElseThrow())
                .extracting(AccountSnapshot.Device::route, AccountSnapshot.Device::hasLease)
                .containsExactly(null, true);
    }

    @Test
    void leaseThatAlreadyHasAnExpiryIsLeftAlone() {
        hold(claim(PHONE, NODE, 1), State.ONLINE, LONG);
        store.keyspace().makeMortal(USER, PHONE, Duration.ZERO).join();
        assertThat(inspect().recomputed()).isEqualTo(State.ONLINE);
    }

    @Test
    void probeAccountsForEverySlotAndKey() {
        store.watchers().add(USER, NODE).join();
        ShardsView view = store.shards().probe().join();
        assertThat(view.kind().name()).isEqualTo(kind.name());
        assertThat(view.servers())
                .hasSize(Map.of(LiveKind.MEMORY, 16, LiveKind.REDIS, 1, LiveKind.REDIS_CLUSTER, 6)
                        .get(kind));
        assertThat(view.shards().stream().mapToInt(ShardsView.Shard::slotCount).sum())
                .isEqualTo(SlotRange.COUNT);
        assertThat(view.shards().stream()
                        .mapToLong(shard -> shard.primary().figures().keys())
                        .sum())
                .isEqualTo(1);
    }
}

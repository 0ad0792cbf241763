package dev.muster.core.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.events.Debt;
import dev.muster.core.model.Cause;
import dev.muster.core.model.State;
import dev.muster.core.presence.Account;
import dev.muster.core.presence.LeaseStore;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventMarksContractTest extends LiveContract {
    private final LeaseStore.Claim phone = claim(PHONE, NODE, 1);

    @Test
    void onlyAMarkingStoreMarksAndOnlyThatRevisionClearsTheMark() {
        assertThat(hold(phone, State.ONLINE, LONG).account().unsent()).isFalse();
        Account away = change(State.AWAY);
        Account online = change(State.ONLINE);
        assertThat(List.of(away.unsent(), online.unsent(), change(State.ONLINE).unsent()))
                .containsOnly(true);

        store.leases().markSent(USER, State.AWAY, away.revision()).join();
        assertThat(store.leases()
                        .settle(USER, Set.of(), null, Cause.REPAIRED)
                        .join()
                        .account())
                .isEqualTo(online);
        assertThat(store.leases().glance(USER, Set.of()).join().account()).isEqualTo(online);

        store.leases().markSent(USER, State.ONLINE, online.revision()).join();
        assertThat(inspect().account().unsent()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void offlineAccountExpiresOnlyOnceItIsBothSavedAndSent(boolean savedFirst) {
        hold(phone, State.ONLINE, LONG);
        long revision = store.markingLeases()
                .release(phone, HEARD, Cause.CLOSED, true)
                .join()
                .account()
                .revision();
        List<Runnable> steps = List.of(
                () -> store.leases().markSaved(USER, revision).join(),
                () -> store.leases().markSent(USER, State.OFFLINE, revision).join());

        steps.get(savedFirst ? 0 : 1).run();
        long expiring = expiringKeys();
        steps.get(savedFirst ? 1 : 0).run();

        assertThat(List.of(expiring, expiringKeys()))
                .as("the device's events, and then the account too")
                .containsExactly(1L, 2L);
    }

    @Test
    void clearingAMarkCreatesNothing() {
        Stream.of(State.values())
                .forEach(state -> store.leases().markSent(USER, state, 1).join());
        assertThat(store.keyspace().keysOf(USER).join()).isZero();
    }

    @Test
    void debtsAreASet() {
        Debt held = new Debt(Debt.Kind.SWEEP, "1", NODE);
        Debt due = new Debt(Debt.Kind.RESYNC, "1", null);
        Stream.of(held, due, due).forEach(debt -> store.debts().add(debt).join());
        assertThat(store.debts().all().join()).containsExactlyInAnyOrder(held, due);

        Stream.of(due, due).forEach(debt -> store.debts().remove(debt).join());
        assertThat(store.debts().all().join()).containsExactly(held);
    }

    private Account change(State state) {
        return store.markingLeases()
                .change(phone, state, LONG, HEARD)
                .join()
                .orElseThrow()
                .account();
    }

    private long expiringKeys() {
        return store.shards().probe().join().shards().stream()
                .mapToLong(shard -> shard.primary().figures().expiringKeys())
                .sum();
    }
}

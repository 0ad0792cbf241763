package dev.muster.core.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.loop.Clock;
import dev.muster.core.model.Position;
import dev.muster.core.model.UserId;
import dev.muster.core.node.Settings;
import dev.muster.core.riders.ActivePeriod;
import dev.muster.core.riders.Ping;
import dev.muster.core.riders.RiderStore;
import dev.muster.core.riders.Tags;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RiderStoreContractTest extends DurableContract {
    private static final Instant AT = Instant.parse("2020-02-02T12:00:00.123Z");
    private static final LocalDate DAY = LocalDate.parse("2020-02-02");

    private final Ping first =
            Ping.online(user, AT, new Position(1.5, -2.25), Settings.defaults().riders());
    private final Ping second = Ping.offline(user, AT.plusSeconds(60), null);

    @Test
    void pingsAreKeptOnceInOrderAndTheLatestNeverGoesBack() {
        store.riders().save(List.of(first)).join();
        assertThat(store.riders().latest(user).join()).contains(first);
        store.riders().save(List.of(second, first)).join();

        assertThat(store.riders().latest(user).join()).contains(second);
        assertThat(periods(second.at().plusMillis(1), 9)).containsExactly(first.period(), second.period());
        assertThat(periods(second.at(), 9))
                .containsExactly(first.period())
                .isEqualTo(periods(second.at().plusMillis(1), 1));
    }

    @Test
    void pagesHoldEachRiderOnce() {
        List<UserId> riders = Stream.generate(DurableContract::newUser).limit(7).toList();
        store.riders()
                .save(riders.stream()
                        .map(rider -> Ping.offline(rider, AT, null))
                        .toList())
                .join();

        List<UserId> found = Stream.iterate(
                        store.riders().riders(null, 3).join(),
                        page -> !page.isEmpty(),
                        page -> store.riders()
                                .riders(page.get(page.size() - 1).rider(), 3)
                                .join())
                .flatMap(List::stream)
                .map(Ping::rider)
                .toList();

        assertThat(found).containsAll(riders).doesNotHaveDuplicates();
    }

    @Test
    void totalsNeverGoBackAndOutliveThePingsUntilErasure() {
        RiderStore.Totals later = new RiderStore.Totals(Map.of(DAY, 60L, DAY.plusDays(1), 5L), AT);
        store.riders().save(List.of(first, second)).join();
        store.riders().saveTotals(user, later).join();
        store.riders()
                .saveTotals(user, new RiderStore.Totals(Map.of(DAY, 30L), AT.minusSeconds(1)))
                .join();
        store.riders().dropPings(user, AT).join();

        assertThat(store.riders().totals(user).join()).isEqualTo(later);
        assertThat(periods(AT.plusSeconds(99), 9)).containsExactly(second.period());
        assertThat(store.riders().userData().count().apply(user).join()).isEqualTo(4);
        store.riders().userData().erase().apply(user).join();
        assertThat(store.riders().userData().count().apply(user).join()).isZero();
    }

    @Test
    void lateFixIsAPeriodAndNeverTheLatest() {
        store.riders().save(List.of(first)).join();
        store.riders().saveLate(second).join();

        assertThat(store.riders().latest(user).join()).contains(first);
        assertThat(Stream.of(AT.minusMillis(1), second.at().minusMillis(1), second.at())
                        .map(time -> store.riders().periodAt(user, time).join()))
                .containsExactly(Optional.empty(), Optional.of(first.period()), Optional.of(second.period()));
    }

    @Test
    void highestVersionOfTagsStaysUntilErasure() {
        long version = Clock.micros(Instant.now().plusSeconds(60));
        Tags.OfRider none = new Tags.OfRider(user, Tags.NONE, version + 1);
        store.riders()
                .saveTags(new Tags.OfRider(user, Tags.parse("van,cold"), version))
                .join();
        assertThat(store.riders().tags(null, 1_000).join())
                .contains(new Tags.OfRider(user, Tags.parse("cold,van"), version));

        store.riders().saveTags(none).join();
        store.riders()
                .saveTags(new Tags.OfRider(user, Tags.parse("van"), version))
                .join();
        assertThat(store.riders().tags(null, 1_000).join()).contains(none);
        assertThat(store.riders().tags(user, 1_000).join()).doesNotContain(none);

        store.riders().userData().erase().apply(user).join();
        assertThat(store.riders().tags(null, 1_000).join()).doesNotContain(none);
    }

    private List<ActivePeriod> periods(Instant before, int most) {
        return store.riders().periods(user, AT, before, most).join();
    }
}

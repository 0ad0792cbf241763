package dev.muster.core.store;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.core.loop.Clock;
import dev.muster.core.nearby.HistoryStore.PastPosition;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HistoryContractTest extends DurableContract {
    private final Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);

    /** A version from a Redis whose clock is ahead. */
    private final long version = Clock.micros(now.plus(ofHours(1)));

    @Test
    void pointsComeBackWholeAndOldestFirstWithinTheRange() {
        List<PastPosition> points = Stream.of(3, 0, 2, 1, 1)
                .map(second -> add(second, ofHours(1)))
                .sorted(Comparator.comparing(PastPosition::at))
                .distinct()
                .toList();

        assertThat(read(now)).isEqualTo(points);
        assertThat(store.history()
                        .read(user, now.plusSeconds(1), now.plusSeconds(2), 10, now)
                        .join())
                .isEqualTo(points.subList(1, 3));
        assertThat(store.history().read(user, now, now.plusSeconds(9), 2, now).join())
                .isEqualTo(points.subList(0, 2));
        assertThat(store.history()
                        .read(newUser(), now, now.plusSeconds(9), 2, now)
                        .join())
                .isEmpty();
    }

    @Test
    void pointIsHiddenWhenItExpiresAndThenDeleted() {
        add(0, ofMillis(500));
        PastPosition lasting = add(1, ofHours(1));

        assertThat(store.history()
                        .read(user, now, now.plusSeconds(9), 1, now.plusMillis(500))
                        .join())
                .containsExactly(lasting);
        store.history().expire(now.plusMillis(500)).join();
        await().until(() -> store.history().userData().count().apply(user).join() == 1);
    }

    @Test
    void deletionKeepsOutWhatWasOnItsWayAndNothingLater() {
        add(0, ofHours(1));
        store.history().delete(user, version + 1, now).join();
        add(1, ofHours(1));
        PastPosition later = add(2, ofHours(1));

        assertThat(read(now)).containsExactly(later);
    }

    @Test
    void erasureLeavesNothing() {
        store.history().delete(user, version - 1, now).join();
        add(0, ofHours(1));
        add(1, ofHours(1));
        store.history().userData().erase().apply(user).join();

        assertThat(store.history().userData().count().apply(user).join()).isZero();
    }

    private PastPosition add(int second, Duration keptFor) {
        PastPosition point = new PastPosition(-52.123456789012 + second, 1e-7, now.plusSeconds(second));
        store.history()
                .add(user, point, version + second, now.plus(keptFor), now)
                .join();
        return point;
    }

    private List<PastPosition> read(Instant at) {
        return store.history()
                .read(user, Instant.EPOCH, now.plusSeconds(9), 10, at)
                .join();
    }
}

package dev.muster.core.store;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.archive.Archive;
import dev.muster.core.erasure.UserDataSite;
import dev.muster.core.loop.Clock;
import dev.muster.core.model.DeviceId;
import dev.muster.core.nearby.Precision;
import dev.muster.core.nearby.Sharing;
import dev.muster.core.nearby.VersionedRules;
import dev.muster.core.people.ProfilePatch;
import dev.muster.core.presence.Activity;
import dev.muster.core.presence.LastSeenStore;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchiveContractTest extends DurableContract {
    /** The store is shared, so each test uses its own month. The months increase, as real times do. */
    private static final AtomicLong MONTHS = new AtomicLong();

    private final Instant start = Instant.parse("2030-01-01T00:00:00Z").plus(ofDays(30 * MONTHS.incrementAndGet()));

    @Test
    void readGivesTheNewestFirstAcrossBucketsWithBothEndsIncluded() {
        List<Archive.Entry> entries = IntStream.range(0, 6)
                .mapToObj(i -> new Archive.Entry(start.plus(ofMinutes(40L * i)), "'); é😀", "text " + i))
                .toList();
        entries.forEach(
                entry -> store.archive().put(Archive.Series.ROLLUPS, entry).join());

        assertThat(store.archive()
                        .read(
                                Archive.Series.ROLLUPS,
                                entries.get(1).at(),
                                entries.get(4).at(),
                                10)
                        .join())
                .containsExactly(entries.get(4), entries.get(3), entries.get(2), entries.get(1));
        assertThat(store.archive()
                        .read(Archive.Series.ROLLUPS, start, entries.get(5).at(), 2)
                        .join())
                .containsExactly(entries.get(5), entries.get(4));
        assertThat(store.archive()
                        .read(Archive.Series.EVENTS, start, entries.get(5).at(), 10)
                        .join())
                .isEmpty();
    }

    @Test
    void entryIsReplacedOrRemovedByItsTimeAndId() {
        Stream.of("a first", "b first", "a second")
                .forEach(text -> store.archive()
                        .put(Archive.Series.SWEEPS, new Archive.Entry(start, text.substring(0, 1), text))
                        .join());
        store.archive()
                .remove(Archive.Series.SWEEPS, new Archive.Entry(start, "b", ""))
                .join();

        assertThat(store.archive().latest(Archive.Series.SWEEPS, start, 10).join())
                .map(Archive.Entry::text)
                .containsExactly("a second");
    }

    @Test
    void rowsAreErasedEvenIfAClockThatIsAheadStampedThem() {
        long ahead = Clock.micros(Instant.now().plus(ofHours(1)));
        store.directory()
                .patch(user, new ProfilePatch("name", null, null, null))
                .join();
        store.lastSeen()
                .save(user, new LastSeenStore.LastSeen(new Activity(start, new DeviceId("phone")), ahead))
                .join();
        store.rules()
                .save(user, new VersionedRules(Sharing.of(true, Precision.EXACT, Map.of(), start, false), ahead))
                .join();

        for (UserTable table : UserTable.values()) {
            UserDataSite rows = store.rows(table);
            assertThat(rows.count().apply(user).join()).as(rows.name()).isOne();
            rows.erase().apply(user).join();
            assertThat(rows.count().apply(user).join()).as(rows.name()).isZero();
        }
    }
}

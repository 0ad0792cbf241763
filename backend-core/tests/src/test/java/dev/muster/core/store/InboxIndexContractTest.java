package dev.muster.core.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.model.ThreadId;
import dev.muster.core.threads.InboxIndex;
import dev.muster.core.threads.InboxKey;
import dev.muster.core.threads.ThreadStore;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class InboxIndexContractTest extends DurableContract {
    private static final Instant AT = Instant.parse("2020-02-02T12:00:00.123456Z");

    private final String prefix = UUID.randomUUID().toString();
    private final ThreadId thread = new ThreadId(prefix);

    @Test
    void removalSparesWhatWasWrittenAtAHigherRevision() {
        InboxIndex.Parked older = new InboxIndex.Parked(user, thread, AT, 5);
        InboxIndex.Parked newer = new InboxIndex.Parked(user, thread, AT.plusSeconds(1), 6);
        Stream.of(6, 5)
                .forEach(revision -> index().activate(user, thread, revision).join());
        Stream.of(older, newer, older).forEach(entry -> index().park(entry).join());
        assertThat(all()).containsExactly(newer);

        index().deactivate(user, thread, 5).join();
        index().unpark(older).join();
        assertThat(index().active(user).join()).containsExactly(thread);
        assertThat(index().parkedIn(thread).join()).containsExactly(newer);
        assertThat(index().parkedFor(user, thread).join()).contains(newer);

        index().deactivate(user, thread, 6).join();
        index().unpark(newer).join();
        assertThat(index().parkedIn(thread).join()).isEmpty();
        assertThat(index().userData().count().apply(user).join()).isZero();
    }

    @Test
    void parkedThreadsArePagedLatestFirstAndThenById() {
        List<InboxIndex.Parked> order =
                List.of(parked("z", 2), parked("a", 1), parked("b", 1), parked("c", 1), parked("d", 0));
        Stream.of(3, 0, 4, 1, 2).forEach(i -> index().park(order.get(i)).join());

        assertThat(all()).isEqualTo(order);
        assertThat(index().parked(user, order.get(1).key(), Instant.EPOCH, 2).join())
                .isEqualTo(order.subList(2, 4));
        assertThat(index().parked(user, InboxKey.START, AT.plusSeconds(1), 9).join())
                .isEqualTo(order.subList(0, 4));
    }

    @Test
    void indexCountsAsBuiltOnlyIfItWasBegunAfterTheLastOlderNode() {
        assertThat(index().isBuilt(user).join()).isFalse();
        index().markBuilt(user, AT).join();
        assertThat(index().isBuilt(user).join()).isTrue();

        Stream.of(AT, AT.minusSeconds(1))
                .forEach(seen -> index().markOlderNodeSeen(seen).join());
        assertThat(index().isBuilt(user).join()).isFalse();
        index().markBuilt(user, AT.plusSeconds(1)).join();
        assertThat(index().isBuilt(user).join()).isTrue();
    }

    @Test
    void erasureLeavesNothingAndAnIdThatComesBackIsIndexedAgain() {
        index().activate(user, thread, 5).join();
        index().park(new InboxIndex.Parked(user, thread, AT, 5)).join();
        index().markBuilt(user, AT).join();
        assertThat(index().userData().count().apply(user).join()).isEqualTo(3);

        index().userData().erase().apply(user).join();
        assertThat(index().userData().count().apply(user).join()).isZero();
        assertThat(index().parkedIn(thread).join()).isEmpty();

        index().activate(user, thread, 6).join();
        assertThat(index().active(user).join()).containsExactly(thread);
    }

    private InboxIndex index() {
        return store.inboxIndex();
    }

    private InboxIndex.Parked parked(String name, int seconds) {
        return new InboxIndex.Parked(user, new ThreadId(prefix + name), AT.plusSeconds(seconds), 1);
    }

    private List<InboxIndex.Parked> all() {
        return index().parked(user, InboxKey.START, Instant.EPOCH, ThreadStore.ALL)
                .join();
    }
}

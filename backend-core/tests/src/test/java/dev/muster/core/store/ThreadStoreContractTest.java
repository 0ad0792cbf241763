package dev.muster.core.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import dev.muster.core.threads.AppendResult;
import dev.muster.core.threads.Draft;
import dev.muster.core.threads.Message;
import dev.muster.core.threads.ThreadErasure;
import dev.muster.core.threads.ThreadHead;
import dev.muster.core.threads.ThreadInfo;
import dev.muster.core.threads.ThreadStore;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ThreadStoreContractTest extends DurableContract {
    private static final Instant AT = Instant.parse("2020-02-02T12:00:00.123456Z");
    private static final ThreadInfo.ThreadMember MEMBER = new ThreadInfo.ThreadMember(AT, 0, false);

    private final ThreadId thread = new ThreadId(UUID.randomUUID().toString());

    @Test
    void infoIsReplacedOnlyByItsNextVersion() {
        assertThat(threads().head(thread).join()).isEmpty();
        assertThat(Stream.of(2, 1, 1, 3, 2)
                        .map(version -> threads().replace(info(version)).join()))
                .containsExactly(false, true, false, false, true);

        assertThat(threads().info(thread).join()).contains(info(2));
        assertThat(threads().head(thread).join()).contains(new ThreadHead(0, AT, 2, 1));
        assertThat(threads().append(thread, 1, List.of(draft("stale")), AT).join())
                .isEmpty();
    }

    @Test
    void newcomerJoinsAfterTheMessagesThatLandedWhileTheyWereBeingAdded() {
        threads().replace(info(1)).join();
        Set<UserId> newcomers = info(2).members().keySet();
        append(draft("a"), draft("b"));

        assertThat(threads().admit(info(3), newcomers).join()).isEmpty();
        ThreadInfo stored = threads().admit(info(2), newcomers).join().orElseThrow();

        assertThat(stored.members().values())
                .map(ThreadInfo.ThreadMember::joinedAfter)
                .containsExactly(2L);
        assertThat(threads().info(thread).join()).contains(stored);
        assertThat(threads().admit(info(2), newcomers).join()).isEmpty();
    }

    @Test
    void keyIsNumberedOnceAndTextComesBackAsItWasSent() {
        String awkward = " '); \0 \r\n\t\"é😀\\u0041 ";
        threads().replace(info(1)).join();
        append(draft("a"));

        AppendResult second = append(draft("b"), draft("a"), new Draft("c", user, awkward), draft("b"));

        assertThat(second.seqs()).containsExactly(2L, 1L, 3L, 2L);
        assertThat(second.fresh())
                .isEqualTo(threads().messages(thread, 2, 9).join())
                .map(Message::text)
                .containsExactly("b", awkward);
        assertThat(append(draft("a")).fresh()).isEmpty();
        assertThat(threads().head(thread).join()).contains(new ThreadHead(3, AT.plusSeconds(1), 1, 1));
    }

    @Test
    void appendsThatRaceLeaveNoGap() {
        threads().replace(info(1)).join();

        List<Long> seqs = Futures.each(
                        List.of("a", "b", "c", "a"), key -> threads().append(thread, 1, List.of(draft(key)), AT))
                .join()
                .stream()
                .map(appended -> appended.orElseThrow().seqs().get(0))
                .toList();

        assertThat(seqs).containsOnly(1L, 2L, 3L).endsWith(seqs.get(0));
        assertThat(threads().messages(thread, 1, 9).join()).map(Message::text).containsExactlyInAnyOrder("a", "b", "c");
    }

    @Test
    void readPositionNeverGoesBackAndErasureKeepsTheNumbers() {
        UserId other = newUser();
        threads().replace(info(1)).join();
        append(draft("a"), new Draft("b", other, "b"));
        Stream.of(0, 2, 1)
                .forEach(seq -> threads().markRead(user, thread, MEMBER, seq).join());
        assertThat(threads().threadsOf(user, ThreadStore.ALL).join()).isEqualTo(Map.of(thread, 2L));

        new ThreadErasure(threads()).userData().erase().apply(user).join();

        assertThat(threads().messages(thread, 1, 2).join())
                .containsExactly(
                        new Message(thread, 1, null, "", AT.plusSeconds(1)),
                        new Message(thread, 2, other, "b", AT.plusSeconds(1)));
        assertThat(threads().info(thread).join())
                .contains(new ThreadInfo(thread, 2, false, "v1", null, null, AT, Map.of()));
        assertThat(threads().threadsOf(user, ThreadStore.ALL).join()).isEmpty();
    }

    @Test
    void blankedMessageKeepsItsNumberAndItsKey() {
        threads().replace(info(1)).join();
        append(draft("a"), draft("b"));
        Stream.of(1, 1, 3).forEach(seq -> threads().blank(thread, seq).join());

        assertThat(append(draft("a")).seqs()).containsExactly(1L);
        assertThat(threads().messages(thread, 1, 9).join())
                .containsExactly(
                        new Message(thread, 1, null, "", AT.plusSeconds(1)),
                        new Message(thread, 2, user, "b", AT.plusSeconds(1)));
    }

    @Test
    void threadThatWasLeftStaysListedAndALateMarkDoesNotUndoARejoin() {
        ThreadId kept = new ThreadId(thread + " kept");
        threads().replace(info(1)).join();
        Stream.of(thread, kept)
                .forEach(each -> threads().markRead(user, each, MEMBER, 3).join());
        threads()
                .replace(new ThreadInfo(thread, 2, false, null, null, null, AT, Map.of()))
                .join();
        threads().markLeft(user, thread, MEMBER.joinedAt(), 3).join();

        assertThat(threads().currentThreadsOf(user, 1).join()).containsExactly(kept);
        assertThat(threads().threadsOf(user, 2).join()).isEqualTo(Map.of(thread, ThreadStore.LEFT, kept, 3L));
        assertThat(threads().threadsOf(user, 1).join()).hasSize(1);
        assertThat(threads()
                        .readPositions(user, List.of(kept, new ThreadId("other")))
                        .join())
                .isEqualTo(Map.of(kept, 3L));

        threads()
                .markRead(user, thread, new ThreadInfo.ThreadMember(AT.plusSeconds(1), 3, false), 3)
                .join();
        threads().markLeft(user, thread, MEMBER.joinedAt(), 3).join();
        threads().replace(info(3)).join();
        threads().markLeft(user, thread, MEMBER.joinedAt(), 3).join();
        assertThat(threads().currentThreadsOf(user, 9).join()).containsExactlyInAnyOrder(thread, kept);
    }

    private ThreadStore threads() {
        return store.threads();
    }

    private ThreadInfo info(int version) {
        return new ThreadInfo(thread, version, false, "v" + version, null, user, AT, Map.of(user, MEMBER));
    }

    private Draft draft(String key) {
        return new Draft(key, user, key);
    }

    private AppendResult append(Draft... drafts) {
        return threads()
                .append(thread, 1, List.of(drafts), AT.plusSeconds(1))
                .join()
                .orElseThrow();
    }
}

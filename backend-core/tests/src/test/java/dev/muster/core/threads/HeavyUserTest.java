package dev.muster.core.threads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.core.client.MusterApi;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import dev.muster.core.people.BlockStore;
import dev.muster.core.store.DurableStore;
import dev.muster.core.store.cassandra.CassandraStore;
import dev.muster.core.testing.LocalCassandra;
import dev.muster.core.testing.TestDeployment;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** One user who does far too much, against real stores. */
@Tag("heavy")
class HeavyUserTest {
    /** Lowered from 100,000, so that it is soon passed. */
    private static final int MAX_TOMBSTONES = 6_000;

    private static final UserId USER = new UserId("u");
    private static final Instant AT = Instant.parse("2020-02-02T12:00:00Z");

    @AutoClose
    private final TestDeployment deployment = new TestDeployment();

    @Test
    void tenThousandThreadsAndFourHundredInboxRequestsAtOnceFitInASmallHeap() {
        TestDeployment.Host node = deployment.launch("one");
        MusterApi api = new MusterApi(node.api(), () -> TestDeployment.token("u"));
        times(10_000, i -> api.directThread("u", "other" + i));

        assertThat(Futures.all(Stream.generate(() -> api.inbox("u", null))
                                .limit(400)
                                .toList())
                        .join())
                .allMatch(page -> page.threads().size() == Inboxes.USUAL_PAGE);
        assertThat(node.metric("muster_inbox_scans_total")).isZero();
    }

    @Test
    void nothingThatAUserDeletesOrUndoesMakesACassandraPartitionUnreadable() {
        LocalCassandra cassandra =
                deployment.own(new LocalCassandra("tombstone_failure_threshold: " + MAX_TOMBSTONES + "\n"));
        DurableStore store = deployment.own(CassandraStore.create(cassandra.options(LocalCassandra.newKeyspace())));
        ThreadStore threads = store.threads();
        InboxIndex index = store.inboxIndex();
        ThreadId thread = new ThreadId("busy");
        ThreadInfo.ThreadMember member = new ThreadInfo.ThreadMember(AT, 0, false);
        int many = MAX_TOMBSTONES + 400;
        threads.replace(new ThreadInfo(thread, 1, false, null, null, null, AT, Map.of(USER, member)))
                .join();
        for (List<Integer> batch :
                Futures.batches(IntStream.rangeClosed(0, many).boxed().toList(), 64)) {
            threads.append(
                            thread,
                            1,
                            batch.stream()
                                    .map(i -> new Draft("k" + i, USER, "text"))
                                    .toList(),
                            AT)
                    .join();
        }
        times(many, i -> {
            InboxIndex.Parked entry = new InboxIndex.Parked(USER, new ThreadId("t" + i), AT, 1);
            UserId other = new UserId("other" + i);
            return CompletableFuture.allOf(
                    threads.blank(thread, i + 1),
                    threads.markLeft(USER, entry.thread(), AT, 0),
                    index.deactivate(USER, entry.thread(), 1),
                    index.unpark(entry),
                    store.blocks()
                            .block(USER, other)
                            .thenCompose(blocked -> store.blocks().unblock(USER, other)));
        });

        threads.blank(thread, USER).join();
        assertThat(threads.messages(thread, many + 1, many + 1).join())
                .map(Message::text)
                .containsExactly("");
        assertThat(threads.currentThreadsOf(USER, 1).join()).isEmpty();
        assertThat(store.blocks().blocksOf(USER).join()).isEqualTo(BlockStore.Lists.EMPTY);
        await().ignoreExceptions()
                .until(() -> index.userData().count().apply(USER).join() == 0);
    }

    private static void times(int count, IntFunction<CompletableFuture<?>> act) {
        Futures.inBatches(
                        IntStream.range(0, count).boxed().toList(),
                        32,
                        i -> act.apply(i).thenRun(() -> {}))
                .join();
    }
}

package dev.muster.core.threads;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.RetryQueue;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import dev.muster.core.people.BlockStore;
import dev.muster.core.telemetry.Level;
import dev.muster.core.telemetry.Telemetry;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Notifies a user who has gone offline of the messages that were sent while they only seemed to be connected. Those were
 * routed to a lease whose device had gone, so the sender's node told the {@link Webhook} nothing.
 */
public final class MissedMessages {
    private static final int MOST_PER_THREAD = 100;
    private static final int AT_ONCE = 16;
    private static final int MAX_WAITING = 100_000;

    private final ThreadRepository repository;
    private final ThreadLists lists;
    private final BlockStore blocks;
    private final @Nullable Webhook webhook;
    private final Loop loop;
    private final RetryQueue reads;

    /** A save that fails is repeated, and so may name a user again. */
    private final Cache<UserId, Instant> checked =
            Caffeine.newBuilder().maximumSize(10_000).executor(Runnable::run).build();

    MissedMessages(
            ThreadRepository repository,
            ThreadLists lists,
            BlockStore blocks,
            @Nullable Webhook webhook,
            Loop loop,
            Telemetry telemetry) {
        this.repository = repository;
        this.lists = lists;
        this.blocks = blocks;
        this.webhook = webhook;
        this.loop = loop;
        reads = new RetryQueue(loop, telemetry, Level.BACKLOG, AT_ONCE, MAX_WAITING);
    }

    /** Whether there is a webhook to notify. */
    public boolean isOn() {
        return webhook != null;
    }

    /** {@code until} is when senders began to find the user offline. It may be called from any thread. */
    public void notifyOf(UserId user, Instant lastHeard, Instant until) {
        Webhook receiver = webhook;
        if (receiver != null && !lastHeard.equals(checked.asMap().put(user, lastHeard))) {
            loop.execute(() -> reads.add(() -> find(user, lastHeard, until)
                    .thenAccept(missed -> missed.forEach(message -> receiver.notifyOffline(user, message)))));
        }
    }

    /** Completes when every user so far has been dealt with. Call it on the loop. */
    public CompletableFuture<Void> emptied() {
        return reads.emptied();
    }

    private CompletableFuture<List<Message>> find(UserId user, Instant lastHeard, Instant until) {
        return lists.since(user, lastHeard).thenCompose(all -> {
            List<ThreadLists.ListedThread> moved = all.stream()
                    .filter(listed ->
                            listed.head().seq() > 0 && listed.head().at().isAfter(lastHeard))
                    .toList();
            return moved.isEmpty()
                    ? completedFuture(List.of())
                    : Futures.each(moved, listed -> unread(user, listed))
                            .thenCombine(
                                    blocks.blocksOf(user),
                                    (threads, blocked) -> threads.stream()
                                            .flatMap(List::stream)
                                            .filter(message -> message.at().isAfter(lastHeard)
                                                    && !message.at().isAfter(until))
                                            .filter(message -> message.from() != null
                                                    && !blocked.blocked().contains(message.from()))
                                            .toList());
        });
    }

    private CompletableFuture<List<Message>> unread(UserId user, ThreadLists.ListedThread listed) {
        ThreadId thread = listed.thread();
        long last = listed.head().seq();
        return repository
                .at(thread, listed.head())
                .thenCombine(repository.store().readPositions(user, List.of(thread)), (now, read) -> {
                    ThreadInfo.ThreadMember member = now.info().members().get(user);
                    return member == null || member.muted()
                            ? last
                            : Collections.max(List.of(
                                    member.joinedAfter(), read.getOrDefault(thread, 0L), last - MOST_PER_THREAD));
                })
                .thenCompose(after -> after >= last
                        ? completedFuture(List.of())
                        : repository.store().messages(thread, after + 1, last));
    }
}

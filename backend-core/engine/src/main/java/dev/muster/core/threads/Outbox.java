package dev.muster.core.threads;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.erasure.Fences;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Telemetry;
import dev.muster.core.text.Digests;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Commits the messages that this node's clients send. They are written in batches: a thread has one write in flight,
 * and the messages that arrive during it go into the next.
 */
@LoopConfined
public final class Outbox {
    private static final int BATCH = 64;
    private static final int MAX_WAITING = 10_000;
    private static final int MAX_TRIES = 8;

    private record Send(Draft draft, CompletableFuture<Long> seq) {}

    private final ThreadRepository repository;
    private final MessageRouter router;
    private final ContactRules contact;
    private final InboxIndexer indexer;
    private final Fences fences;
    private final Clock clock;
    private final Loop loop;
    private final Telemetry telemetry;
    private final ThreadSettings settings;
    /** The messages waiting for each thread. A thread has an entry for as long as one of its writes is in flight. */
    private final Map<ThreadId, Queue<Send>> waiting = new HashMap<>();

    private int unanswered;

    Outbox(
            ThreadRepository repository,
            MessageRouter router,
            ContactRules contact,
            InboxIndexer indexer,
            Fences fences,
            Clock clock,
            Loop loop,
            Telemetry telemetry,
            ThreadSettings settings) {
        this.repository = repository;
        this.router = router;
        this.contact = contact;
        this.indexer = indexer;
        this.fences = fences;
        this.clock = clock;
        this.loop = loop;
        this.telemetry = telemetry;
        this.settings = settings;
    }

    /** Completes on the loop with the message's number, once it is durable. */
    public CompletableFuture<Long> send(UserId from, ThreadId thread, MessageRequest request) {
        if (request.text().getBytes(UTF_8).length > settings.textBytes()) {
            throw Refusal.pastLimit("bytes of text", settings.textBytes(), "limits.text");
        } else if (unanswered >= MAX_WAITING) {
            telemetry.count(Count.SENDS_REFUSED);
            throw new Unavailable("Too many messages are waiting for the durable store.");
        }
        return fences.guard(List.of(from), () -> {
            Send send = new Send(
                    new Draft(Digests.key(from, request.clientId()), from, request.text()), new CompletableFuture<>());
            boolean idle = !waiting.containsKey(thread);
            waiting.computeIfAbsent(thread, none -> new ArrayDeque<>(2)).add(send);
            unanswered++;
            if (idle) {
                next(thread);
            }
            return send.seq();
        });
    }

    private void next(ThreadId thread) {
        Queue<Send> queue = requireNonNull(waiting.get(thread));
        if (queue.isEmpty()) {
            waiting.remove(thread);
            return;
        }
        List<Send> batch = new ArrayList<>();
        while (batch.size() < BATCH && !queue.isEmpty()) {
            batch.add(queue.remove());
        }
        // Cached info can let a sender in, because the write checks its version. It cannot refuse one, who may have
        // joined since.
        Optional<ThreadInfo> seen = repository
                .cached(thread)
                .filter(info -> batch.stream()
                        .allMatch(
                                send -> info.members().containsKey(send.draft().from())));
        loop.when(
                seen.map(info -> commit(info, batch, MAX_TRIES))
                        .orElseGet(() -> readAndCommit(thread, batch, MAX_TRIES)),
                done -> finish(thread, batch),
                failure -> {
                    batch.forEach(send -> send.seq().completeExceptionally(failure));
                    finish(thread, batch);
                });
    }

    private void finish(ThreadId thread, List<Send> batch) {
        unanswered -= batch.size();
        next(thread);
    }

    private CompletableFuture<Void> readAndCommit(ThreadId thread, List<Send> batch, int tries) {
        return loop.on(repository.read(thread))
                .thenCompose(now -> commit(
                        now.info(),
                        batch.stream()
                                .filter(send -> isAdmitted(now.info(), send))
                                .toList(),
                        tries));
    }

    private static boolean isAdmitted(ThreadInfo info, Send send) {
        try {
            info.checkMember(send.draft().from());
            return true;
        } catch (Refusal notAMember) {
            send.seq().completeExceptionally(notAMember);
            return false;
        }
    }

    /** Leaves out the sends of a member whom the other has blocked. */
    private CompletableFuture<Void> commit(ThreadInfo info, List<Send> batch, int tries) {
        if (!info.direct()) {
            return append(info, batch, tries, null);
        }
        CompletableFuture<Optional<ThreadHead>> prepared = repository.store().prepareAppend(info.thread());
        Map<UserId, CompletableFuture<Void>> checks = new LinkedHashMap<>();
        List<CompletableFuture<Void>> outcomes = batch.stream()
                .map(send -> checks.computeIfAbsent(
                                send.draft().from(), from -> loop.on(contact.checkNotBlocked(from, info)))
                        .exceptionally(failure -> {
                            send.seq().completeExceptionally(failure);
                            return null;
                        }))
                .toList();
        return Futures.every(outcomes)
                .thenCompose(checked -> loop.on(prepared))
                .thenCompose(head -> append(
                        info,
                        batch.stream().filter(send -> !send.seq().isDone()).toList(),
                        tries,
                        head.orElse(null)));
    }

    private CompletableFuture<Void> append(
            ThreadInfo info, List<Send> batch, int tries, @Nullable ThreadHead prepared) {
        if (batch.isEmpty()) {
            return Futures.done();
        }
        List<Draft> drafts = batch.stream().map(Send::draft).toList();
        return loop.on(
                        prepared == null
                                ? repository.store().append(info.thread(), info.version(), drafts, clock.now())
                                : repository
                                        .store()
                                        .appendAfter(prepared, info.thread(), info.version(), drafts, clock.now()))
                .thenCompose(result -> {
                    if (result.isEmpty()) {
                        return tries > 1
                                ? readAndCommit(info.thread(), batch, tries - 1)
                                : failedFuture(new Unavailable("This thread is being changed too often."));
                    }
                    telemetry.count(Count.MESSAGES_SENT, result.get().fresh().size());
                    router.deliver(info, result.get());
                    // A repeated send updates the index too, because the node that first committed it may have died
                    // before it did.
                    CompletableFuture<Void> indexed =
                            indexer.moved(info, Collections.max(result.get().seqs()));
                    IntStream.range(0, batch.size())
                            .forEach(i -> answer(
                                    info, batch.get(i), result.get().seqs().get(i), indexed));
                    return Futures.done();
                });
    }

    /** Moves the sender's read position to their own message. If that fails, the send still succeeds. */
    private void answer(ThreadInfo info, Send send, long seq, CompletableFuture<Void> indexed) {
        UserId from = send.draft().from();
        Futures.when(
                CompletableFuture.allOf(
                        indexed, repository.store().markRead(from, info.thread(), info.member(from), seq)),
                marked -> send.seq().complete(seq),
                failure -> {
                    telemetry.failures(BackgroundWork.THREAD_UPKEEP).accept(failure);
                    send.seq().complete(seq);
                });
    }
}

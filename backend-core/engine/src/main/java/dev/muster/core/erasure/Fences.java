package dev.muster.core.erasure;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.auth.Authenticator;
import dev.muster.core.auth.Claims;
import dev.muster.core.auth.Identity;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.RetryQueue;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.UserId;
import dev.muster.core.shard.Shard;
import dev.muster.core.shard.ShardMap;
import dev.muster.core.shard.ShardQueues;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.FailureCounter;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.Supplier;

/** A node's copy of every fence, so that checking one needs no read from a store. It may be called from any thread. Each loop of a node has a view of the same copy. */
public final class Fences {
    /**
     * A fence gets its timestamp before it is written, so each read of new fences starts this long before the last one
     * ended.
     */
    private static final Duration OVERLAP = ofHours(1);

    private static final Duration MIRRORED_FOR = ofDays(1);

    private final FenceStore store;
    private final Loop loop;
    private final Clock clock;
    private final FailureCounter failedReads;
    private final RetryQueue retries;
    private final ShardQueues restores;
    private final ShardQueues lateChecks;
    private final Function<UserId, CompletableFuture<Void>> eraseAgain;
    private final Map<String, Fence> byDigest;
    private final List<IntConsumer> listeners;
    private Instant readUpTo = Instant.EPOCH;

    /** {@code eraseAgain} deletes what the durable store holds of a user. */
    public Fences(
            FenceStore store,
            ShardMap shards,
            Loop loop,
            Clock clock,
            Telemetry telemetry,
            Function<UserId, CompletableFuture<Void>> eraseAgain) {
        this(
                store,
                shards,
                loop,
                clock,
                telemetry,
                eraseAgain,
                new ConcurrentHashMap<>(),
                new CopyOnWriteArrayList<>());
    }

    private Fences(
            FenceStore store,
            ShardMap shards,
            Loop loop,
            Clock clock,
            Telemetry telemetry,
            Function<UserId, CompletableFuture<Void>> eraseAgain,
            Map<String, Fence> byDigest,
            List<IntConsumer> listeners) {
        this.byDigest = byDigest;
        this.listeners = listeners;
        this.store = store;
        this.loop = loop;
        this.clock = clock;
        this.eraseAgain = eraseAgain;
        failedReads = telemetry.failures(BackgroundWork.PRIVACY_READ);
        retries = new RetryQueue(loop, telemetry);
        restores = new ShardQueues(shards, loop, telemetry);
        lateChecks = new ShardQueues(shards, loop, telemetry);
    }

    /** The same fences for another loop. It needs no {@link #start}. */
    public Fences forLoop(Loop other, ShardMap shards, Telemetry telemetry) {
        return new Fences(store, shards, other, clock, telemetry, eraseAgain, byDigest, listeners);
    }

    /** The listener is called on the loop after a fence has changed, with the slot of its user. */
    public void onChange(IntConsumer listener) {
        listeners.add(slot -> loop.execute(() -> listener.accept(slot)));
    }

    public CompletableFuture<Void> start() {
        return loop.on(store.bus()
                        .subscribe(FenceStore.CHANGES, fence -> learn(List.of(fence)), () -> Futures.detach(reread())))
                .thenCompose(subscribed -> read());
    }

    public CompletableFuture<Void> reread() {
        return failedReads.tolerate(read());
    }

    public void restore(Shard shard) {
        Instant since = clock.now().minus(MIRRORED_FOR);
        byDigest.values().stream()
                .filter(fence -> shard.holds(fence.slot()) && fence.changedAt().isAfter(since))
                .forEach(fence -> restores.ofSlot(fence.slot())
                        .add(() -> store.live().set(store.salt(), requireNonNull(byDigest.get(fence.digest())))));
    }

    public boolean isClosed(UserId user) {
        return of(user).filter(Fence::isClosed).isPresent();
    }

    /** Whether the user has been erased since a time. */
    public boolean isErasedSince(UserId user, Instant time) {
        return of(user).filter(fence -> fence.isClosed() || !fence.erasedAt().isBefore(time))
                .isPresent();
    }

    /**
     * Runs a durable write about some users. It is refused if one of them is erased, and undone if one is erased while
     * it runs.
     */
    public <T> CompletableFuture<T> guard(List<UserId> users, Supplier<CompletableFuture<T>> write) {
        if (users.stream().anyMatch(this::isClosed)) {
            return failedFuture(erased());
        }
        return write.get()
                .whenCompleteAsync(
                        (written, failure) -> users.stream()
                                .filter(this::isClosed)
                                .forEach(user -> retries.add(() -> eraseAgain.apply(user))),
                        loop);
    }

    /**
     * As {@link #guard(List, Supplier)}, for a write that has waited in a queue since {@code asOf}. It is left out if
     * the user has been erased since. A node that was frozen may not have heard of that, so the live store is asked
     * afterwards too. The result completes on the loop.
     */
    public CompletableFuture<Void> guardLate(UserId user, Instant asOf, Supplier<CompletableFuture<Void>> write) {
        return loop.call(() -> isErasedSince(user, asOf)
                ? Futures.done()
                : loop.on(Futures.attempt(write))
                        .whenComplete((written, failure) -> lateChecks.of(user).add(() -> undoIfErased(user))));
    }

    private CompletableFuture<Void> undoIfErased(UserId user) {
        return (isClosed(user) ? completedFuture(true) : store.live().isFenced(user))
                .thenCompose(erased -> erased ? eraseAgain.apply(user) : Futures.done());
    }

    /** Reads the fences that have changed, and gives the user's if it is closed. It needs no {@link #start}. */
    public CompletableFuture<Optional<Fence>> readClosed(UserId user) {
        return loop.call(this::read).thenApply(current -> of(user).filter(Fence::isClosed));
    }

    public boolean isWithdrawn(UserId user, Instant tokenIssued) {
        Fence fence = byDigest.isEmpty() ? null : byDigest.get(store.digestOfTokens(user));
        return fence != null && !tokenIssued.isAfter(fence.erasedAt());
    }

    /**
     * Adds the fences to a token check: withdrawn tokens and an erased user's old tokens are refused. A token issued
     * after the erasure reopens the id as a new account.
     */
    public Authenticator guard(Authenticator tokens) {
        return token -> tokens.check(token).thenCompose(identity -> {
            if (!(identity instanceof Identity.Bearer bearer)) {
                return completedFuture(identity);
            }
            checkNotWithdrawn(bearer);
            return of(bearer.id())
                    .map(fence -> admit(bearer, fence))
                    .orElseGet(Futures::done)
                    .thenApply(admitted -> identity);
        });
    }

    /** Checks a token that {@link #guard(Authenticator)} accepted a moment ago, in case a fence has arrived since. */
    public void checkAgain(Identity.Bearer bearer) {
        checkNotWithdrawn(bearer);
        if (isErasedSince(bearer.id(), bearer.issued())) {
            throw ofAnErasedUser();
        }
    }

    public static Refusal erased() {
        return new Refusal(
                Refusal.Code.ERASED,
                "This user has been erased. The id can be used again once it has come with a token issued since.");
    }

    private void checkNotWithdrawn(Identity.Bearer bearer) {
        if (isWithdrawn(bearer.id(), bearer.issued())) {
            throw Claims.refused("has been withdrawn. Only one whose iat is later is accepted");
        }
    }

    private static Refusal ofAnErasedUser() {
        return Claims.refused(
                "is of an erased user. Only one whose iat is after the erasure is accepted, once that is complete");
    }

    private CompletableFuture<Void> admit(Identity.Bearer bearer, Fence fence) {
        if (!bearer.issued().isAfter(fence.erasedAt()) || fence.stage() == Fence.Stage.ERASING) {
            throw ofAnErasedUser();
        }
        Fence reopened = fence.at(Fence.Stage.REOPENED, clock.now());
        return fence.isClosed()
                ? store.write(reopened).thenRunAsync(() -> learn(List.of(reopened)), loop)
                : Futures.done();
    }

    private Optional<Fence> of(UserId user) {
        return byDigest.isEmpty() ? Optional.empty() : Optional.ofNullable(byDigest.get(store.digest(user)));
    }

    private CompletableFuture<Void> read() {
        return loop.on(store.changedSince(readUpTo.minus(OVERLAP))).thenAccept(fences -> {
            fences.stream()
                    .map(Fence::changedAt)
                    .filter(readUpTo::isBefore)
                    .findFirst()
                    .ifPresent(latest -> readUpTo = latest);
            learn(fences);
        });
    }

    private void learn(List<Fence> fences) {

        for (Fence fence : fences) {
            Fence known = byDigest.get(fence.digest());
            if (known == null || fence.changedAt().isAfter(known.changedAt())) {
                byDigest.merge(fence.digest(), fence, BinaryOperator.maxBy(Comparator.comparing(Fence::changedAt)));
                listeners.forEach(listener -> listener.accept(fence.slot()));
            }
        }
    }
}

package dev.muster.core.people;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.RetryPolicy;
import dev.muster.core.model.UserId;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.FailureCounter;
import dev.muster.core.telemetry.Telemetry;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Caches one durable value for each user, for as long as somebody holds a {@link Handle} to it, and tells the holders
 * when it changes. A value that is known to be out of date is dropped before it is reloaded, so privacy fails closed.
 *
 * <p>It is not a Caffeine cache because nothing may be evicted: an entry lives exactly as long as its handles.
 */
@LoopConfined
public final class WatchedCache<T> {

    private static final int REFRESHED_AT_ONCE = 64;

    private final Loop loop;
    private final FailureCounter failures;
    private final Function<UserId, CompletableFuture<T>> source;
    private final Map<UserId, CachedValue> copies = new LinkedHashMap<>();

    WatchedCache(Loop loop, Telemetry telemetry, Function<UserId, CompletableFuture<T>> source) {
        this.loop = loop;
        this.source = source;
        failures = telemetry.failures(BackgroundWork.PRIVACY_READ);
    }

    /** One holder's reference to a cached value. The holder must release it. */
    public final class Handle {
        private final CachedValue copy;
        private final Runnable onChange;

        private Handle(CachedValue copy, Runnable onChange) {
            this.copy = copy;
            this.onChange = onChange;
        }

        /** Null while it is loading, and when it could not be read. */
        public @Nullable T value() {
            return copy.value;
        }

        /** Whether a load is under way. If so, the holder should wait, and not act on a null value. */
        public boolean isLoading() {
            return !copy.loaded.isDone();
        }

        /** Completes when it has been read or has failed to be. */
        public CompletableFuture<Void> loaded() {
            return copy.loaded;
        }

        public void release() {
            if (copy.holds.remove(this) && copy.holds.isEmpty()) {
                copy.retry.cancel();
                copies.remove(copy.user);
            }
        }
    }

    /** {@code onChange} is called after each load that ends a wait or brings something new, never from this call. */
    public Handle hold(UserId user, Runnable onChange) {
        CachedValue copy = copies.computeIfAbsent(user, CachedValue::new);
        Handle hold = new Handle(copy, onChange);
        copy.holds.add(hold);
        if (copy.holds.size() == 1) {
            copy.invalidate();
        }
        return hold;
    }

    /** Reads from the store. If that fails, it falls back on the cached value, if there is one. */
    public CompletableFuture<T> read(UserId user) {
        return loop.on(source.apply(user)).exceptionallyCompose(failure -> {
            CachedValue copy = copies.get(user);
            return copy == null || copy.value == null ? failedFuture(failure) : completedFuture(copy.value);
        });
    }

    void invalidate(UserId user) {
        CachedValue copy = copies.get(user);
        if (copy != null) {
            copy.invalidate();
        }
    }

    /** Reloads these users' cached values, in case a message about a change was lost. */
    CompletableFuture<Void> refresh(Predicate<UserId> users) {
        return Futures.inBatches(
                copies.values().stream().filter(copy -> users.test(copy.user)).toList(),
                REFRESHED_AT_ONCE,
                CachedValue::load);
    }

    private final class CachedValue {
        final UserId user;
        final Set<Handle> holds = new LinkedHashSet<>(2);

        @Nullable
        T value;

        CompletableFuture<Void> loaded = Futures.done();
        Loop.Timer retry = Loop.Timer.NONE;
        long loads;

        CachedValue(UserId user) {
            this.user = user;
        }

        void invalidate() {
            value = null;
            if (loaded.isDone()) {
                loaded = new CompletableFuture<>();
            }
            reload();
        }

        void reload() {
            Futures.detach(load());
        }

        CompletableFuture<Void> load() {
            if (holds.isEmpty()) {
                return Futures.done();
            }
            long load = ++loads;
            retry.cancel();
            return Futures.attempt(() -> source.apply(user))
                    .handleAsync(
                            (fresh, failure) -> {
                                if (failure != null) {
                                    failures.accept(failure);
                                }
                                if (load == loads) {
                                    accept(fresh, failure != null && RetryPolicy.mayPass(failure));
                                }
                                return null;
                            },
                            loop);
        }

        /** Takes the outcome of the latest load, which is null if it failed. */
        void accept(@Nullable T fresh, boolean worthRetrying) {
            boolean news = !loaded.isDone() || (fresh != null && !fresh.equals(value));
            if (fresh != null) {
                value = fresh;
            } else if (worthRetrying && !holds.isEmpty()) {
                retry = loop.schedule(RetryPolicy.READS.jittered(1, loop.random()), this::reload);
            }
            loaded.complete(null);
            if (news) {
                List.copyOf(holds).stream().filter(holds::contains).forEach(hold -> hold.onChange.run());
            }
        }
    }
}

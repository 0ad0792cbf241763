package dev.muster.core.store.redis;

import dev.muster.core.bus.Bus;
import dev.muster.core.fleet.Capability;
import dev.muster.core.fleet.Registry;
import dev.muster.core.loop.Futures;
import dev.muster.core.telemetry.FailureCounter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The bus of a deployment in a Redis database other than 0. The first release uses database 0's channels, whatever its
 * own database. So while a node of that release is alive, this bus publishes on those channels and listens on both
 * sets. After that it uses only its own, so nothing crosses to a deployment in another database. Only one thread uses
 * its state.
 */
final class UpgradingBus implements Bus {
    /** For how many more checks it listens on database 0's channels, so that every other node has switched too. */
    private static final int LINGERS_FOR = 3;

    private final Bus own;
    private final Bus shared;
    private final Registry registry;
    private final ScheduledExecutorService thread;
    private final Map<String, Consumer<String>> listeners = new HashMap<>();
    private final List<Consumer<String>> gapListeners = new CopyOnWriteArrayList<>();
    private final ScheduledFuture<?> checks;
    private CompletableFuture<Void> checking = Futures.done();
    private volatile boolean mixed;
    private int checksToLinger;
    private long checksMade;

    /** Blocks while it checks for nodes of the first release. If it cannot tell, it starts on its own channels. */
    UpgradingBus(Bus own, Bus shared, Registry registry, ScheduledExecutorService thread, FailureCounter failures) {
        this.own = own;
        this.shared = shared;
        this.registry = registry;
        this.thread = thread;
        Futures.join(failures.tolerate(check()));
        checks = thread.scheduleWithFixedDelay(
                () -> checking = checking.isDone() ? failures.tolerate(check()) : checking, 1, 1, TimeUnit.SECONDS);
    }

    @Override
    public CompletableFuture<Void> publish(String channel, String message) {
        return (mixed ? shared : own).publish(channel, message);
    }

    @Override
    public CompletableFuture<Void> subscribe(String channel, Consumer<String> listener) {
        return onThread(() -> {
            listeners.put(channel, listener);
            return onThoseHeard(bus -> bus.subscribe(channel, listener));
        });
    }

    @Override
    public CompletableFuture<Void> unsubscribe(String channel) {
        return onThread(() -> {
            listeners.remove(channel);
            return onThoseHeard(bus -> bus.unsubscribe(channel));
        });
    }

    @Override
    public void onGap(Consumer<String> listener) {
        gapListeners.add(listener);
        own.onGap(listener);
        shared.onGap(listener);
    }

    @Override
    public void close() {
        checks.cancel(false);
        own.close();
        shared.close();
    }

    private CompletableFuture<Void> check() {
        return registry.memberList()
                .thenComposeAsync(memberList -> follow(!memberList.allHave(Capability.DATABASE_CHANNELS)), thread);
    }

    private CompletableFuture<Void> follow(boolean releasedNodeIsAlive) {
        boolean wasHeard = checksToLinger > 0;
        mixed = releasedNodeIsAlive;
        checksToLinger = releasedNodeIsAlive ? LINGERS_FOR : Math.max(0, checksToLinger - 1);
        if (checksMade++ == LINGERS_FOR) {
            // If the last released node went just before this one started, the others were still on the shared
            // channels.
            reportGaps();
        }
        if (releasedNodeIsAlive && !wasHeard) {
            // What was published between that node's start and now has been missed.
            return Futures.each(listeners.entrySet(), entry -> shared.subscribe(entry.getKey(), entry.getValue()))
                    .thenRunAsync(this::reportGaps, thread);
        }
        return wasHeard && checksToLinger == 0
                ? Futures.each(listeners.keySet(), shared::unsubscribe).thenRun(() -> {})
                : Futures.done();
    }

    private void reportGaps() {
        gapListeners.forEach(listeners.keySet()::forEach);
    }

    private CompletableFuture<Void> onThoseHeard(Function<Bus, CompletableFuture<Void>> step) {
        return CompletableFuture.allOf(step.apply(own), checksToLinger > 0 ? step.apply(shared) : Futures.done());
    }

    private CompletableFuture<Void> onThread(Supplier<CompletableFuture<Void>> work) {
        return RedisErrors.translated(
                Futures.attempt(() -> Futures.done().thenComposeAsync(started -> work.get(), thread)));
    }
}

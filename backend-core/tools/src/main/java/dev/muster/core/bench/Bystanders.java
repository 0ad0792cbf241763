package dev.muster.core.bench;

import dev.muster.core.loop.Futures;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/**
 * Users who stay connected and watch each other while a benchmark loads their node. They must already be friends, as
 * {@link #FRIENDS} says. Its methods block.
 */
public final class Bystanders implements AutoCloseable {
    /** How many friends to give each with {@link SocketUsers#friendships}. */
    static final int FRIENDS = 2 * SocketUsers.WATCHES;

    private static final int MIN_HEARTBEATS_PER_SECOND = 100;
    private static final int HEARTBEAT_SECONDS = 20;
    private static final int CHANGES_PER_SECOND = 20;

    /**
     * What the bystanders saw.
     *
     * @param pushP99Millis from a change of state until the last of its watchers has it, less the debounce
     * @param unanswered heartbeats and changes that failed or never arrived, which the times leave out
     * @param falseOfflines how often a watcher was told that a bystander is offline
     */
    public record Report(
            double heartbeatP99Millis,
            double heartbeatMaxMillis,
            double pushP99Millis,
            long unanswered,
            long falseOfflines,
            long closedSockets) {}

    record Observed<T>(T result, Report report) {}

    private final ServerUnderTest server;
    private final int size;
    private final AtomicInteger heartbeats = new AtomicInteger();
    private final AtomicInteger changes = new AtomicInteger();
    private SocketUsers users;

    Bystanders(ServerUnderTest server, int size) {
        this.server = server;
        this.size = size;
        users = connect(server, size);
    }

    /** If the node has closed any of their sockets, connects them all again. */
    void reconnectIfClosed() {
        if (users.closedSockets() > 0) {
            SocketUsers old = users;
            users = connect(server, size);
            old.close();
        }
    }

    /** Sends heartbeats and changes of state at fixed rates for as long as the work takes. */
    <T> Observed<T> during(Supplier<T> work) {
        SocketUsers connected = users;
        long offlinesBefore = connected.falseOfflines();
        long closedBefore = connected.closedSockets();
        AtomicBoolean working = new AtomicBoolean(true);
        CompletableFuture<FixedRateLoad.Score> answers = inBackground(
                Math.max(MIN_HEARTBEATS_PER_SECOND, size / HEARTBEAT_SECONDS),
                working,
                any -> connected.heartbeat(heartbeats.getAndIncrement()));
        CompletableFuture<FixedRateLoad.Score> pushes =
                inBackground(CHANGES_PER_SECOND, working, any -> connected.changeState(changes.getAndIncrement()));
        T result;
        try {
            result = work.get();
        } finally {
            working.set(false);
        }
        FixedRateLoad.Score answered = Futures.join(answers);
        FixedRateLoad.Score pushed = Futures.join(pushes);
        double beyondDebounce = pushed.p99Millis() - server.debounce().toMillis();
        return new Observed<>(
                result,
                new Report(
                        answered.p99Millis(),
                        answered.maxMillis(),
                        pushed.done() == 0 ? 0 : Math.round(beyondDebounce * 10) / 10.0,
                        answered.failed() + pushed.failed(),
                        connected.falseOfflines() - offlinesBefore,
                        connected.closedSockets() - closedBefore));
    }

    @Override
    public void close() {
        users.close();
    }

    private static SocketUsers connect(ServerUnderTest server, int size) {
        SocketUsers connected = new SocketUsers(server, size);
        connected.watch();
        return connected;
    }

    private static CompletableFuture<FixedRateLoad.Score> inBackground(
            int perSecond, AtomicBoolean working, IntFunction<CompletableFuture<?>> operation) {
        return FixedRateLoad.inBackground(() -> FixedRateLoad.runWhile(perSecond, any -> working.get(), operation));
    }
}

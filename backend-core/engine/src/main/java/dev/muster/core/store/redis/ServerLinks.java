package dev.muster.core.store.redis;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.Unavailable;
import io.lettuce.core.RedisChannelHandler;
import io.lettuce.core.RedisCommandTimeoutException;
import io.lettuce.core.api.StatefulRedisConnection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/**
 * Connections to particular servers, for what is local to one: scans, statistics and subscriptions. They never
 * reconnect by themselves, so that their user always learns of a break. A broken one is replaced when it is next asked
 * for.
 */
final class ServerLinks<C extends StatefulRedisConnection<String, String>> implements AutoCloseable {
    private final Function<Topology.Server, CompletionStage<C>> connect;
    private final Map<String, CompletableFuture<C>> byAddress = new HashMap<>();
    private boolean closed;

    ServerLinks(Function<Topology.Server, CompletionStage<C>> connect) {
        this.connect = connect;
    }

    synchronized CompletableFuture<C> to(Topology.Server server) {
        if (closed) {
            return failedFuture(new Unavailable("The connection to Redis is closed."));
        }
        CompletableFuture<C> link = byAddress.get(server.address());
        if (link == null
                || link.isCompletedExceptionally()
                || (link.isDone() && !link.join().isOpen())) {
            drop(server.address());
            link = Futures.attempt(() -> connect.apply(server).toCompletableFuture());
            byAddress.put(server.address(), link);
        }
        return link;
    }

    /** Sends a command. A link that leaves one unanswered is closed, because a silent peer may never close it. */
    <T> CompletableFuture<T> send(Topology.Server server, Function<C, CompletionStage<T>> command) {
        return RedisErrors.translated(to(server)
                .thenCompose(link -> command.apply(link).whenComplete((value, failure) -> {
                    if (failure != null && Futures.cause(failure) instanceof RedisCommandTimeoutException) {
                        close(link);
                    }
                })));
    }

    @Override
    public synchronized void close() {
        closed = true;
        List.copyOf(byAddress.keySet()).forEach(this::drop);
    }

    /** A link that never opened has failed whoever asked for it, and leaves nothing to close. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private void drop(String address) {
        CompletableFuture<C> link = byAddress.remove(address);
        if (link != null) {
            link.thenAccept(ServerLinks::close);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A link that is broken already needs no closing.
    private static void close(StatefulRedisConnection<String, String> link) {
        if (!(link instanceof RedisChannelHandler<?, ?> handler && handler.isClosed())) {
            link.closeAsync();
        }
    }
}

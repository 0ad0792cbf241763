package dev.muster.core.store.redis;

import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.EventLoopGroupProvider;
import io.netty.channel.EventLoopGroup;
import io.netty.util.concurrent.EventExecutorGroup;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.ImmediateEventExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The threads on which a store's client runs.
 *
 * @param io the event loop that serves its connections; null for threads of the client's own
 * @param lender a store whose timer and background threads it uses, and which must be closed after it
 */
record RedisThreads(@Nullable EventLoopGroup io, @Nullable ClientResources lender) {
    ClientResources.Builder resources() {
        ClientResources.Builder resources = ClientResources.builder();
        if (lender != null) {
            resources.timer(lender.timer()).eventExecutorGroup(lender.eventExecutorGroup());
        }
        return io == null ? resources : resources.eventLoopGroupProvider(new Borrowed(io));
    }

    /** Lends the client an event loop that it must not shut down. */
    private record Borrowed(EventLoopGroup group) implements EventLoopGroupProvider {
        @Override
        @SuppressWarnings("unchecked") // Netty 4.2 has one kind of group for every transport.
        public <T extends EventLoopGroup> T allocate(Class<T> type) {
            return (T) group;
        }

        @Override
        public int threadPoolSize() {
            return 1;
        }

        @Override
        public Future<Boolean> release(EventExecutorGroup released, long quiet, long timeout, TimeUnit unit) {
            return shutdown(quiet, timeout, unit);
        }

        @Override
        public Future<Boolean> shutdown(long quiet, long timeout, TimeUnit unit) {
            return ImmediateEventExecutor.INSTANCE.newSucceededFuture(true);
        }
    }
}

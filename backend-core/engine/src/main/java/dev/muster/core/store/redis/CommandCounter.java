package dev.muster.core.store.redis;

import java.util.concurrent.atomic.LongAdder;
import java.util.Collection;
import io.netty.channel.ChannelHandlerContext;
import io.lettuce.core.protocol.RedisCommand;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;

/** Counts the commands that a store sends. A Lettuce listener could too, but makes a map and two events for each. */
@ChannelHandler.Sharable
final class CommandCounter extends ChannelOutboundHandlerAdapter {
    private final LongAdder sent = new LongAdder();

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // It is the caller's promise.
    public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
        sent.add(message instanceof Collection<?> batch ? batch.size() : message instanceof RedisCommand<?, ?, ?> ? 1 : 0);
        context.write(message, promise);
    }

    long sent() {
        return sent.sum();
    }
}

package dev.muster.core.store.redis;

import io.lettuce.core.protocol.RedisCommand;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import java.util.Collection;
import java.util.concurrent.atomic.LongAdder;

/**
 * Counts the commands that a store sends, and its bytes both ways. It sits at both ends of each connection's pipeline. A Lettuce
 * listener could count the commands too, but makes a map and two events for each.
 */
@ChannelHandler.Sharable
public final class Traffic extends ChannelDuplexHandler {
    private final LongAdder commands = new LongAdder();
    private final LongAdder bytes = new LongAdder();

    Traffic() {}

    public long commands() {
        return commands.sum();
    }

    public long bytes() {
        return bytes.sum();
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // It is the caller's promise.
    public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
        if (message instanceof ByteBuf sent) {
            bytes.add(sent.readableBytes());
        } else if (message instanceof RedisCommand<?, ?, ?>) {
            commands.increment();
        } else if (message instanceof Collection<?> batch) {
            commands.add(batch.size());
        }
        context.write(message, promise);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (message instanceof ByteBuf received) {
            bytes.add(received.readableBytes());
        }
        context.fireChannelRead(message);
    }
}

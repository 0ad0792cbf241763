package dev.muster.core.socket;

import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.nio.AbstractNioChannel;
import io.netty.channel.unix.UnixChannel;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The open sockets of one loop. A loop closes its own as it ends, unless its thread dies of an {@link OutOfMemoryError}.
 * Close this after the loop, to close what it left.
 */
public final class OpenChannels extends ChannelInitializer<Channel> implements AutoCloseable {
    private final Set<Channel> open = ConcurrentHashMap.newKeySet();
    private final ChannelFutureListener forget = closed -> open.remove(closed.channel());
    private volatile @Nullable Thread loop;

    @Override
    protected void initChannel(Channel channel) {
        loop = Thread.currentThread();
        open.add(channel);
        channel.closeFuture().addListener(forget);
    }

    /** Waits for the loop's thread to end, since it could otherwise write to a descriptor that has been reused. */
    @Override
    public void close() throws IOException {
        Thread thread = loop;
        if (thread == null || open.isEmpty()) {
            return;
        }
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return;
        }
        for (Channel channel : open) {
            if (channel instanceof UnixChannel unix) {
                unix.fd().close();
            } else if (channel.unsafe() instanceof AbstractNioChannel.NioUnsafe nio) {
                nio.ch().close();
            }
        }
        open.clear();
    }
}

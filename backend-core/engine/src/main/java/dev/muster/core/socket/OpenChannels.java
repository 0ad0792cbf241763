package dev.muster.core.socket;

import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.nio.AbstractNioChannel;
import io.netty.channel.unix.UnixChannel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The open sockets of one loop. A loop closes its own as it ends, unless its thread dies of an {@link OutOfMemoryError}.
 */
final class OpenChannels {
    private final Set<Channel> open = ConcurrentHashMap.newKeySet();
    private final ChannelFutureListener forget = closed -> open.remove(closed.channel());
    private volatile @Nullable Thread loop;

    /** To be called on the loop. */
    void add(Channel channel) {
        loop = Thread.currentThread();
        open.add(channel);
        channel.closeFuture().addListener(forget);
    }

    /** To be called on the loop. */
    @SuppressWarnings("FutureReturnValueIgnored") // Nothing is left to do if one fails.
    void closeAll() {
        List.copyOf(open).forEach(channel -> channel.close(channel.voidPromise()));
    }

    /** Waits for the loop's thread to end, since it could otherwise write to a descriptor that has been reused. */
    void closeWhatWasLeft() {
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
        try {
            for (Channel channel : open) {
                if (channel instanceof UnixChannel unix) {
                    unix.fd().close();
                } else if (channel.unsafe() instanceof AbstractNioChannel.NioUnsafe nio) {
                    nio.ch().close();
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        open.clear();
    }
}

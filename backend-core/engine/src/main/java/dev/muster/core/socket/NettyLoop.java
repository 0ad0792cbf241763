package dev.muster.core.socket;

import dev.muster.core.loop.Clock;
import dev.muster.core.loop.DaemonThreads;
import dev.muster.core.loop.Loop;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.concurrent.ScheduledFuture;
import java.time.Duration;
import java.util.Timer;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A {@link Loop} that can also serve sockets: epoll on Linux, NIO elsewhere. Work given to it after its close is
 * dropped.
 */
public final class NettyLoop implements Loop, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(NettyLoop.class);

    private final Clock clock = Clock.system();
    private final EventLoopGroup group;
    private final EventLoop thread;

    public NettyLoop(String name) {
        group = new MultiThreadIoEventLoopGroup(
                1,
                DaemonThreads.named(name),
                Epoll.isAvailable() ? EpollIoHandler.newFactory() : NioIoHandler.newFactory());
        thread = group.next();
    }

    @Override
    public Clock clock() {
        return clock;
    }

    @Override
    public void execute(Runnable task) {
        try {
            thread.execute(task);
        } catch (RejectedExecutionException closed) {
            LOG.trace("Dropped a task after the close");
        }
    }

    @Override
    public Timer schedule(Duration delay, Runnable task) {
        try {
            ScheduledFuture<?> timer = thread.schedule(() -> logged(task), delay.toNanos(), TimeUnit.NANOSECONDS);
            return () -> timer.cancel(false);
        } catch (RejectedExecutionException closed) {
            return Timer.NONE;
        }
    }

    /** Closes its sockets, and ends its timers. */
    @Override
    public void close() {
        group.shutdownGracefully(0, 2, TimeUnit.SECONDS).awaitUninterruptibly();
    }

    ServerBootstrap server() {
        return new ServerBootstrap()
                .group(group)
                .channel(Epoll.isAvailable() ? EpollServerSocketChannel.class : NioServerSocketChannel.class);
    }

    /** Netty logs what a task throws, but keeps what a timer throws in a future that nobody reads. */
    private static void logged(Runnable task) {
        try {
            task.run();
        } catch (RuntimeException e) {
            LOG.error("A timer failed", e);
        }
    }
}

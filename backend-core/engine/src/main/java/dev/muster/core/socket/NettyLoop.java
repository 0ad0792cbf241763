package dev.muster.core.socket;

import static java.time.Duration.ofMillis;

import dev.muster.core.loop.Clock;
import dev.muster.core.loop.DaemonThreads;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.OutOfMemory;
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
import java.util.Queue;
import java.util.Timer;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A {@link Loop} that can also serve sockets: epoll on Linux, NIO elsewhere. Work given to it after its close is
 * dropped.
 */
public final class NettyLoop implements Loop, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(NettyLoop.class);

    private static final long SHORTEST_SLICE_NANOS = ofMillis(5).toNanos();
    private static final long LONGEST_SLICE_NANOS = ofMillis(100).toNanos();

    private static final long STOPS_WITHIN_SECONDS = 2;

    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean sliceDue = new AtomicBoolean();
    private final Clock clock = Clock.system();
    private final EventLoopGroup group;
    private final EventLoop thread;
    private final OpenChannels channels = new OpenChannels();
    private volatile boolean closing;
    private volatile boolean stopped;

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
    public boolean isCurrent() {
        return thread.inEventLoop();
    }

    @Override
    public void execute(Runnable task) {
        try {
            if (!stopped && !thread.isShutdown()) {
                tasks.add(task);
            }
            if (!sliceDue.get() && !sliceDue.getAndSet(true)) {
                thread.execute(() -> runSlice(SHORTEST_SLICE_NANOS));
            }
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

    /** For a store's client, whose connections it then serves too. */
    public EventLoopGroup eventLoop() {
        return group;
    }

    /** As {@link #close}, except that its thread goes on serving the stores' connections, so that they can be closed next. */
    public void stop() {
        closing = true;
        if (!thread.isShuttingDown()) {
            thread.submit(() -> {
                        runSlice(0);
                        stopped = true;
                        channels.closeAll();
                    })
                    .awaitUninterruptibly(STOPS_WITHIN_SECONDS, TimeUnit.SECONDS);
        }
    }

    /** Runs the tasks that are waiting, closes its sockets, and ends its timers. */
    @Override
    public void close() {
        closing = true;
        if (!thread.isShuttingDown()) {
            thread.execute(() -> runSlice(0));
        }
        group.shutdownGracefully(0, STOPS_WITHIN_SECONDS, TimeUnit.SECONDS).awaitUninterruptibly();
        channels.closeWhatWasLeft();
    }

    OpenChannels channels() {
        return channels;
    }

    EventLoop thread() {
        return thread;
    }

    ServerBootstrap server() {
        return new ServerBootstrap()
                .group(group)
                .channel(Epoll.isAvailable() ? EpollServerSocketChannel.class : NioServerSocketChannel.class);
    }

    /**
     * In Netty's own queue, a timer that falls due goes behind every waiting task, so a backlog would delay the node's beat
     * and its heartbeats. Here tasks run in slices, with the timers and the sockets served in between. Under load, a slice
     * is as long as the pause before it, so that neither side starves the other.
     */
    @SuppressWarnings("FutureReturnValueIgnored") // A slice throws nothing.
    private void runSlice(long nanos) {
        long end = System.nanoTime() + nanos;
        do {
            for (Runnable task = tasks.poll(); task != null; task = tasks.poll()) {
                logged(task);
                long now = System.nanoTime();
                if (now - end > 0 && !closing) {
                    thread.schedule(
                            () -> runSlice(Math.max(
                                    SHORTEST_SLICE_NANOS, Math.min(System.nanoTime() - now, LONGEST_SLICE_NANOS))),
                            0,
                            TimeUnit.NANOSECONDS);
                    return;
                }
            }
            sliceDue.set(false);
        } while (!tasks.isEmpty() && !sliceDue.getAndSet(true));
    }

    private void logged(Runnable task) {
        try {
            if (!stopped) {
                task.run();
            }
        } catch (RuntimeException | Error e) {
            OutOfMemory.check(e);
            LOG.error("A task failed", e);
        }
    }
}

package dev.muster.core.node;

import dev.muster.core.loop.DaemonThreads;
import dev.muster.core.loop.OutOfMemory;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;

/**
 * Runs an action on a thread of its own when the process runs out of memory. It hears of that from {@link OutOfMemory},
 * and also allocates a little each second, so that it finds a full heap even if a library swallowed the error. It holds
 * some memory in reserve, and frees that for the action.
 */
public final class MemoryWatch implements AutoCloseable {
    private static final long TRIAL_EVERY_NANOS = Duration.ofSeconds(1).toNanos();
    private static final long RETRY_AFTER_NANOS = Duration.ofMillis(100).toNanos();
    private static final int TRIAL_BYTES = 256 << 10;

    /** G1 allocates only in regions that are wholly free, and a region is up to 1/1024 of the heap, or 1 to 32 MiB. */
    private static final int RESERVE_BYTES =
            (int) Math.min(32 << 20, Math.max(4 << 20, Runtime.getRuntime().maxMemory() / 1024));

    private final AtomicReference<byte[]> reserve = new AtomicReference<>(new byte[RESERVE_BYTES]);
    private final AtomicReference<byte[]> trial = new AtomicReference<>();
    private final Thread thread;
    private final OutOfMemory.Registration listening;
    private volatile boolean exhausted;
    private volatile boolean closed;

    /** The action is run again if it runs out of memory itself. */
    public MemoryWatch(Runnable action) {
        thread = DaemonThreads.named("memory").newThread(() -> watch(action));
        listening = OutOfMemory.listen(this::wake);
        thread.start();
    }

    private void wake() {
        reserve.set(null);
        exhausted = true;
        LockSupport.unpark(thread);
    }

    private void watch(Runnable action) {
        while (!closed && !exhausted) {
            try {
                trial.set(new byte[TRIAL_BYTES]);
                trial.set(null);
                LockSupport.parkNanos(TRIAL_EVERY_NANOS);
            } catch (OutOfMemoryError e) {
                wake();
            }
        }
        while (exhausted) {
            try {
                action.run();
                return;
            } catch (OutOfMemoryError again) {
                LockSupport.parkNanos(RETRY_AFTER_NANOS);
            }
        }
    }

    /** An action that has begun goes on. */
    @Override
    public void close() {
        listening.close();
        closed = true;
        reserve.set(null);
        LockSupport.unpark(thread);
    }
}

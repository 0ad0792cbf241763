package dev.muster.core.node;

import dev.muster.core.loop.DaemonThreads;
import dev.muster.core.loop.Futures;
import java.time.Duration;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Closes what was added to it in reverse order, and goes on after a failure. */
public final class Closer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Closer.class);

    private final Deque<AutoCloseable> open = new ConcurrentLinkedDeque<>();

    /** Builds something out of parts. If that fails, the parts that were already opened are closed. */
    public static <T> T build(Function<Closer, T> builder) {
        Closer parts = new Closer();
        try {
            return builder.apply(parts);
        } catch (RuntimeException e) {
            parts.close();
            throw e;
        }
    }

    public <T extends AutoCloseable> T add(T part) {
        open.push(part);
        return part;
    }

    /** An interrupt is put off until the end, or each part that waits as it closes would be left half closed. */
    @Override
    public synchronized void close() {
        boolean interrupted = false;
        for (AutoCloseable part = open.poll(); part != null; part = open.poll()) {
            interrupted |= Thread.interrupted();
            close(part);
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** As {@link #close}, but leaves a part that takes longer than this to finish by itself. */
    synchronized void closeEachWithin(Duration patience) {
        while (!open.isEmpty()) {
            AutoCloseable part = open.element();
            Thread closing = DaemonThreads.named("close").newThread(() -> close(part));
            closing.start();
            // Only now, so that a call that had no memory for the thread can be repeated.
            open.remove();
            try {
                closing.join(patience.toMillis());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private static void close(AutoCloseable part) {
        try {
            part.close();
        } catch (Exception e) {
            LOG.warn("Something did not close cleanly: {}", Futures.message(e));
        }
    }
}

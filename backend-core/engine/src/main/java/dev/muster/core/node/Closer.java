package dev.muster.core.node;

import dev.muster.core.loop.Futures;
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

    @Override
    public synchronized void close() {
        for (AutoCloseable part = open.poll(); part != null; part = open.poll()) {
            try {
                part.close();
            } catch (Exception e) {
                LOG.warn("Something did not close cleanly: {}", Futures.message(e));
            }
        }
    }
}

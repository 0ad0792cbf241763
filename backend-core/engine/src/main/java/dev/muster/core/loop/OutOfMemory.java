package dev.muster.core.loop;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Tells every node of this process that the memory has run out. Netty and futures both catch the error and go on, but
 * the step that it cut short has left the node's state unknown. So whatever catches a failure passes it by here.
 */
public final class OutOfMemory {
    private static final int MAX_CAUSES = 8;
    private static final List<Runnable> LISTENERS = new CopyOnWriteArrayList<>();

    /** Made now, since there may be no memory for it when it is needed. */
    private static final Consumer<Runnable> RUN = Runnable::run;

    /** Closing it removes a listener. */
    public interface Registration extends AutoCloseable {
        @Override
        void close();
    }

    private OutOfMemory() {}

    /** The listener runs on the thread that met the error, until the result is closed. It should allocate nothing. */
    public static Registration listen(Runnable listener) {
        // The first check loads classes, which takes memory.
        check(new IllegalStateException());
        LISTENERS.add(listener);
        return () -> LISTENERS.remove(listener);
    }

    /** Tells the listeners if this is an {@link OutOfMemoryError}, or was caused by one. */
    public static void check(@Nullable Throwable failure) {
        Throwable cause = failure;
        for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++) {
            if (cause instanceof OutOfMemoryError) {
                LISTENERS.forEach(RUN);
                return;
            }
            cause = cause.getCause();
        }
    }
}

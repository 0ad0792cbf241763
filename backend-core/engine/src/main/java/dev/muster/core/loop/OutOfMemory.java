package dev.muster.core.loop;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Tells every node of this process that the memory has run out. Netty and futures both catch the error and go on, but
 * the step that it cut short has left the node's state unknown. So whatever catches a failure passes it by here.
 */
public final class OutOfMemory {
    private static final List<Runnable> LISTENERS = new CopyOnWriteArrayList<>();

    private OutOfMemory() {}

    /** The listener runs on the thread that met the error, until the result is closed. */
    public static AutoCloseable listen(Runnable listener) {
        LISTENERS.add(listener);
        return () -> LISTENERS.remove(listener);
    }

    /** Tells the listeners if this is an {@link OutOfMemoryError}. */
    public static void check(Throwable failure) {
        if (failure instanceof OutOfMemoryError) {
            LISTENERS.forEach(Runnable::run);
        }
    }
}

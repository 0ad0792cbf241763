package dev.muster.core.cli;

import dev.muster.core.loop.Futures;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Turns Ctrl+C and SIGTERM into a request to stop, so that a command can shut down cleanly and still exit with 0. */
public final class StopSignal {
    private final CompletableFuture<Void> asked = new CompletableFuture<>();

    /** Installs the handlers. The first signal requests a stop, and a second ends the process at once. */
    public StopSignal() {
        for (String signal : List.of("INT", "TERM")) {
            onSignal(signal, any -> {
                if (!asked.complete(null)) {
                    System.exit(Exit.FAILED);
                }
            });
        }
    }

    public CompletableFuture<Void> asked() {
        return asked;
    }

    /** Blocks for at most this long. Returns true if a stop has been requested. */
    public boolean isAskedWithin(Duration time) {
        return Futures.isDoneWithin(asked, time);
    }

    /**
     * A shutdown hook cannot choose the exit code. The JDK keeps {@code sun.misc.Signal} for this (JEP 260), but naming it
     * in source raises a warning that cannot be suppressed.
     */
    private static void onSignal(String name, Consumer<Object> listener) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            MethodHandle accept = MethodHandles.publicLookup()
                    .findVirtual(Consumer.class, "accept", MethodType.methodType(void.class, Object.class))
                    .bindTo(listener);
            signal.getMethod("handle", signal, handler)
                    .invoke(
                            null,
                            signal.getConstructor(String.class).newInstance(name),
                            MethodHandleProxies.asInterfaceInstance(handler, accept));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("This Java cannot handle signals.", e);
        }
    }
}

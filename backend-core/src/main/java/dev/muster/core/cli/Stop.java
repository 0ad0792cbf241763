package dev.muster.core.cli;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import sun.misc.Signal;

/** Ctrl+C and SIGTERM as a request, so that a command can stop what it started, in order, and still exit with 0. */
public final class Stop {
    private final CompletableFuture<Void> asked = new CompletableFuture<>();

    /** From now on the first signal asks, and a second ends the process at once. */
    public Stop() {
        for (String name : List.of("INT", "TERM")) {
            Signal.handle(new Signal(name), signal -> {
                if (!asked.complete(null)) {
                    System.exit(Exit.FAILED);
                }
            });
        }
    }

    public CompletableFuture<Void> asked() {
        return asked;
    }

    /** Blocks for at most this long. True if a stop has been asked for. */
    public boolean isAskedWithin(Duration time) {
        return asked.thenApply(now -> true)
                .completeOnTimeout(false, time.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }
}

package dev.muster.maps;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BiFunction;
import javafx.application.Platform;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Something that is worked out in the background, for an input and an area a little larger than the view. The last
 * result serves until the next is ready, and only one is worked out at a time. Use it only on the JavaFX thread.
 */
final class BackgroundValue<I, V> {
    private static final Logger LOG = LoggerFactory.getLogger(BackgroundValue.class);
    private static final double MARGIN_PIXELS = 160;

    private final Executor thread;
    private final BiFunction<I, Viewport, V> work;
    private final Runnable onReady;
    private @Nullable I input;
    private @Nullable Viewport view;
    private @Nullable V value;
    private boolean working;

    /** {@code work} is given the view with its margin. {@code onReady} should lead to another call of {@link #get}. */
    BackgroundValue(Executor thread, BiFunction<I, Viewport, V> work, Runnable onReady) {
        this.thread = thread;
        this.work = work;
        this.onReady = onReady;
    }

    /** Returns the last result, and starts on another if that one is for other input or no longer suits the view. */
    @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes are handled here.
    Optional<V> get(I latest, Viewport now) {
        if (!working
                && !(latest.equals(input)
                        && view != null
                        && view.widened(MARGIN_PIXELS / 2).covers(now))) {
            working = true;
            input = latest;
            view = now;
            CompletableFuture.supplyAsync(() -> work.apply(latest, now.widened(MARGIN_PIXELS)), thread)
                    .whenCompleteAsync(
                            (result, failure) -> {
                                if (failure != null) {
                                    LOG.error("Part of the map cannot be drawn", failure);
                                }
                                working = false;
                                value = result;
                                onReady.run();
                            },
                            Platform::runLater);
        }
        return Optional.ofNullable(value);
    }

    boolean isWorking() {
        return working;
    }

    void forget() {
        input = null;
        value = null;
    }
}

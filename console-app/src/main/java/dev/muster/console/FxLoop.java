package dev.muster.console;

import dev.muster.core.loop.Clock;
import dev.muster.core.loop.DaemonThreads;
import dev.muster.core.loop.Loop;
import java.time.Duration;
import java.util.Timer;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import javafx.application.Platform;

/**
 * The JavaFX thread as a {@link Loop}. View models depend only on that interface, so tests can run them without JavaFX.
 */
final class FxLoop implements Loop {
    private final ScheduledExecutorService timers =
            Executors.newSingleThreadScheduledExecutor(DaemonThreads.named("console-timers"));

    @Override
    public Clock clock() {
        return Clock.system();
    }

    @Override
    public void execute(Runnable task) {
        Platform.runLater(task);
    }

    /** The flag is read on the JavaFX thread, so a timer that is cancelled there never fires afterwards. */
    @Override
    public Timer schedule(Duration delay, Runnable task) {
        AtomicBoolean cancelled = new AtomicBoolean();
        ScheduledFuture<?> due = timers.schedule(
                () -> execute(() -> {
                    if (!cancelled.get()) {
                        task.run();
                    }
                }),
                delay.toNanos(),
                TimeUnit.NANOSECONDS);
        return () -> {
            cancelled.set(true);
            due.cancel(false);
        };
    }
}

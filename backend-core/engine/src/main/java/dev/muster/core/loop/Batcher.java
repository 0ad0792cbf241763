package dev.muster.core.loop;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Runs tasks in batches, because waking a thread or a server costs more than one task does. A task that arrives after a
 * quiet time runs at once. Those that follow it wait, and run together at the end of the window.
 */
@LoopConfined
public final class Batcher {
    private final Loop loop;
    private final Duration window;
    private List<Runnable> waiting = new ArrayList<>();
    private boolean open;

    public Batcher(Loop loop, Duration window) {
        this.loop = loop;
        this.window = window;
    }

    public void run(Runnable task) {
        if (open) {
            waiting.add(task);
        } else {
            open = true;
            loop.schedule(window, this::endWindow);
            task.run();
        }
    }

    /** Completes, on the loop, when a task given now would run. */
    public CompletableFuture<Void> next() {
        CompletableFuture<Void> due = new CompletableFuture<>();
        run(() -> due.complete(null));
        return due;
    }

    private void endWindow() {
        List<Runnable> due = waiting;
        waiting = new ArrayList<>();
        open = !due.isEmpty();
        if (open) {
            loop.schedule(window, this::endWindow);
        }
        due.forEach(Runnable::run);
    }
}

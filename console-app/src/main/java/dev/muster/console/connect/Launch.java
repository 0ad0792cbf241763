package dev.muster.console.connect;

import dev.muster.console.data.OpenDeployment;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One run of a {@link Launcher}, which says how far it has come and which another thread can cancel. */
public final class Launch {
    /** What it is doing now. {@code number} starts at 1. */
    public record Step(int number, int of, String text) {}

    private Consumer<Step> onStep = step -> {};
    private boolean cancelled;
    private @Nullable Thread toInterrupt;

    /** Blocks, and reports each step on this thread. After {@link #cancel} it throws a {@link CancellationException}, once all that it started has stopped. */
    public OpenDeployment open(Launcher launcher, Map<String, String> passwords, Consumer<Step> listener) {
        onStep = listener;
        OpenDeployment opened;
        try {
            opened = launcher.opener().apply(passwords, this);
        } catch (RuntimeException failure) {
            throw finish() ? new CancellationException() : failure;
        }
        if (finish()) {
            opened.close();
            throw new CancellationException();
        }
        return opened;
    }

    public synchronized void cancel() {
        cancelled = true;
        if (toInterrupt != null) {
            toInterrupt.interrupt();
        }
    }

    public synchronized boolean isCancelled() {
        return cancelled;
    }

    /**
     * Reports a step that cancelling may interrupt. Only a throwaway deployment has such steps, because an interrupt
     * could leave a file half written. Any other is closed once it has opened.
     */
    synchronized void begin(Step step) {
        if (cancelled) {
            throw new CancellationException();
        }
        toInterrupt = Thread.currentThread();
        onStep.accept(step);
    }

    /** Returns whether it was cancelled, and leaves the thread fit for its next job. */
    private synchronized boolean finish() {
        toInterrupt = null;
        Thread.interrupted();
        return cancelled;
    }
}

package dev.muster.core.loop;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/** Makes named daemon threads, so that a thread dump reads well and none of them keeps the process alive. */
public final class DaemonThreads {
    private static final int SHUTDOWN_SECONDS = 30;

    private DaemonThreads() {}

    public static ThreadFactory named(String name) {
        return task -> {
            Thread thread = new Thread(task, "muster-" + name);
            thread.setDaemon(true);
            thread.setUncaughtExceptionHandler(DaemonThreads::uncaught);
            return thread;
        };
    }

    private static void uncaught(Thread thread, Throwable failure) {
        OutOfMemory.check(failure);
        thread.getThreadGroup().uncaughtException(thread, failure);
    }

    /** Waits for an executor that has been shut down to finish what it accepted. */
    public static void awaitEnd(ExecutorService executor) {
        try {
            executor.awaitTermination(SHUTDOWN_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}

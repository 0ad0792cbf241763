package dev.muster.core.loop;

import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Makes named daemon threads, so that a thread dump reads well and none of them keeps the process alive. */
public final class DaemonThreads {
    private static final int SHUTDOWN_SECONDS = 30;

    /** Not the common pool: on two cores or fewer, a future that is given that starts a new thread for each task. */
    static final Executor BACKGROUND = background();

    private DaemonThreads() {}

    private static Executor background() {
        int threads = Math.max(2, Runtime.getRuntime().availableProcessors() / 2);
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                threads, threads, 10, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), named("background"));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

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

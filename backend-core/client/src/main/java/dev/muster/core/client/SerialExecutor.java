package dev.muster.core.client;

import java.util.concurrent.ScheduledThreadPoolExecutor;

/** One daemon thread with timers. After a shutdown it finishes the tasks that are due, and drops the rest. */
final class SerialExecutor extends ScheduledThreadPoolExecutor {
    SerialExecutor(String threadName) {
        super(1, new DiscardPolicy());
        setThreadFactory(task -> {
            Thread thread = new Thread(task, threadName);
            thread.setDaemon(true);
            return thread;
        });
        setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
        setRemoveOnCancelPolicy(true);
    }
}

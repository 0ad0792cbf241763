package dev.muster.core.socket;

import static java.time.Duration.ofMillis;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class NettyLoopTest {
    @AutoClose
    private final NettyLoop loop = new NettyLoop("test");

    /** A node's beat is a timer. Each task here is as slow as a request that does far too much. */
    @Test
    void timerDoesNotWaitBehindABacklogOfTasks() {
        int tasks = 300;
        List<Integer> done = new ArrayList<>();
        CompletableFuture<Integer> doneBeforeTheTimer = new CompletableFuture<>();

        loop.execute(() -> {
            loop.schedule(ofMillis(1), () -> doneBeforeTheTimer.complete(done.size()));
            IntStream.range(0, tasks)
                    .forEach(number -> loop.execute(() -> {
                        LockSupport.parkNanos(ofMillis(2).toNanos());
                        done.add(number);
                    }));
        });

        assertThat(doneBeforeTheTimer.join()).isLessThan(tasks / 10);
        assertThat(loop.call(() -> completedFuture(done)).join()).hasSize(tasks).isSorted();
    }
}

package dev.muster.core.api;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.UserId;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Level;
import dev.muster.core.telemetry.Ranking;
import dev.muster.core.telemetry.Telemetry;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/**
 * Runs only a few of each user's requests at a time and queues the rest, so that the memory one user holds does not
 * grow with how many they send. Only the API's thread may use it.
 */
final class RequestQueues {
    static final int AT_ONCE = 4;
    static final int MAX_WAITING = 1_000;

    private static final class UserQueue {
        final Set<Runnable> waiting = new LinkedHashSet<>(2);
        int running;
    }

    private final Executor thread;
    private final Telemetry telemetry;
    private final Map<UserId, UserQueue> byUser = new HashMap<>();

    RequestQueues(Executor thread, Telemetry telemetry) {
        this.thread = thread;
        this.telemetry = telemetry;
    }

    /**
     * Starts a request now or in its turn, or refuses it. The turn lasts until the request's future completes.
     *
     * @return what takes the request out of the queue, if it is still waiting
     */
    Runnable add(UserId user, Supplier<CompletableFuture<Void>> request) {
        UserQueue queue = byUser.computeIfAbsent(user, first -> new UserQueue());
        if (queue.waiting.size() >= MAX_WAITING) {
            telemetry.count(Count.REQUESTS_REFUSED);
            telemetry.users().count(Ranking.REFUSALS, user);
            throw new Refusal(
                    Refusal.Code.RATE_LIMITED,
                    "This user has " + MAX_WAITING + " requests waiting on this node already.",
                    RequestLimits.BUSY_FOR);
        }
        Runnable end = () -> thread.execute(() -> {
            queue.running--;
            startNext(user, queue);
        });
        Runnable start = () -> Futures.when(Futures.attempt(request), sent -> end.run(), unsent -> end.run());
        queue.waiting.add(start);
        telemetry.move(Level.REQUESTS_WAITING, 1);
        startNext(user, queue);
        return () -> remove(queue, start);
    }

    private void startNext(UserId user, UserQueue queue) {
        if (queue.running < AT_ONCE && !queue.waiting.isEmpty()) {
            Runnable next = queue.waiting.iterator().next();
            remove(queue, next);
            queue.running++;
            next.run();
        } else if (queue.running == 0) {
            byUser.remove(user);
        }
    }

    private void remove(UserQueue queue, Runnable start) {
        if (queue.waiting.remove(start)) {
            telemetry.move(Level.REQUESTS_WAITING, -1);
        }
    }
}

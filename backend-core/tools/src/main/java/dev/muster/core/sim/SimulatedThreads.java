package dev.muster.core.sim;

import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import dev.muster.core.threads.ThreadEditor;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * Gives a population its threads: direct ones between friends, small groups, and a few groups above {@code
 * threads.channel-above}.
 */
final class SimulatedThreads {
    private static final int DIRECT_EVERY = 6;
    private static final int GROUP_EVERY = 60;
    private static final int LARGE_EVERY = 2_000;
    private static final int LARGE_GROUP_SIZE = 120;
    private static final int AT_ONCE = 32;

    private SimulatedThreads() {}

    /**
     * Creates the threads, and passes each to {@code created} on the loop. One that fails is counted, and not tried again.
     */
    static void start(
            Population population, ThreadService threadService, Loop loop, BiConsumer<List<UserId>, ThreadId> created) {
        List<Population.Person> all = population.people();
        List<ThreadEditor.CreateRequest> requests = new ArrayList<>();
        for (int i = 0; i < all.size(); i++) {
            Population.Person person = all.get(i);
            if (i % LARGE_EVERY == 0 && i + LARGE_GROUP_SIZE <= all.size()) {
                requests.add(
                        0,
                        new ThreadEditor.CreateRequest(
                                all.subList(i, i + LARGE_GROUP_SIZE).stream()
                                        .map(Population.Person::id)
                                        .toList(),
                                "Around " + person.id()));
            }
            if (i % DIRECT_EVERY == 0 && !person.friends().isEmpty()) {
                List<UserId> others = i % GROUP_EVERY == 0
                        ? person.friends()
                        : person.friends().subList(0, 1);
                requests.add(new ThreadEditor.CreateRequest(
                        Stream.concat(Stream.of(person.id()), others.stream()).toList(), null));
            }
        }
        FailureCount failures = new FailureCount("requests to create a thread");
        Futures.onSuccess(
                Futures.inBatches(
                        requests,
                        AT_ONCE,
                        create -> threadService
                                .open(create)
                                .handleAsync(
                                        (thread, failure) -> {
                                            if (failure == null) {
                                                created.accept(create.members(), thread);
                                            } else {
                                                failures.add(failure);
                                            }
                                            return null;
                                        },
                                        loop)),
                finished -> failures.log());
    }
}

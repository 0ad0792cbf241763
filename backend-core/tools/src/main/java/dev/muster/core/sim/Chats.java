package dev.muster.core.sim;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import dev.muster.core.node.Engine;
import dev.muster.core.remote.ApiClient;
import dev.muster.core.text.Json;
import dev.muster.core.threads.Groups;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Gives a population its threads: direct ones between friends, small groups, and a few that are large enough for a channel. */
final class Chats {
    private static final int DIRECT_EVERY = 6;
    private static final int GROUP_EVERY = 60;
    private static final int LARGE_EVERY = 2_000;
    private static final int LARGE = 120;
    private static final int AT_ONCE = 32;

    /** Opens a thread as the service. */
    interface Opener {
        CompletableFuture<ThreadId> open(Groups.Opening opening);

        static Opener over(ApiClient api) {
            return opening -> api.send("POST", "/v1/threads", opening)
                    .thenApply(text -> Json.read(text, Groups.View.class).thread());
        }

        static Opener in(Engine engine) {
            return opening -> engine.loop()
                    .call(() -> engine.messaging().groups().open(null, opening))
                    .thenApply(Groups.View::thread);
        }
    }

    private Chats() {}

    /** The crowd hears of each thread as it is made. One that cannot be made is done without. */
    static void start(Population population, Opener opener, Crowd crowd) {
        List<Population.Resident> all = population.residents();
        List<Groups.Opening> openings = new ArrayList<>();
        for (int i = 0; i < all.size(); i++) {
            Population.Resident one = all.get(i);
            if (i % LARGE_EVERY == 0 && i + LARGE <= all.size()) {
                openings.add(
                        0,
                        new Groups.Opening(
                                all.subList(i, i + LARGE).stream()
                                        .map(Population.Resident::id)
                                        .toList(),
                                "Around " + one.id()));
            }
            if (i % DIRECT_EVERY == 0 && !one.friends().isEmpty()) {
                List<UserId> others =
                        i % GROUP_EVERY == 0 ? one.friends() : one.friends().subList(0, 1);
                openings.add(new Groups.Opening(
                        Stream.concat(Stream.of(one.id()), others.stream()).toList(), null));
            }
        }
        Futures.when(
                Futures.inBatches(
                        openings,
                        AT_ONCE,
                        opening -> opener.open(opening)
                                .thenAcceptAsync(thread -> crowd.join(opening.members(), thread), crowd.loop())
                                .exceptionally(doneWithout -> null)),
                opened -> {},
                neverFails -> {});
    }
}

package dev.muster.core.sim;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.auth.TokenSigner;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.Refusal;
import dev.muster.core.ops.Forecast;
import dev.muster.core.people.Directory;
import dev.muster.core.text.Durations;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The stadium drill: a crowd that reports fast enough for its cell to become hot. Only one runs at a time. */
final class StadiumDrill {
    private static final Logger LOG = LoggerFactory.getLogger(StadiumDrill.class);

    static final int MAX_PEOPLE = 1_500;
    private static final int FRIENDS = 4;
    private static final double FIXES_PER_SECOND = 600;
    private static final Duration DURATION = Duration.ofMinutes(3);

    private final Forecast.Crowd crowd;
    private final List<ClientSocket.Dialer> nodes;
    private final TokenSigner signer;
    private final Loop loop;
    private final Directory directory;
    private final AtomicBoolean running = new AtomicBoolean();

    StadiumDrill(int people, List<ClientSocket.Dialer> nodes, TokenSigner signer, Loop loop, Directory directory) {
        crowd = new Forecast.Crowd(
                Math.max(people, FRIENDS + 1), Math.max(0.5, people / FIXES_PER_SECOND), FRIENDS, 100);
        this.nodes = nodes;
        this.signer = signer;
        this.loop = loop;
        this.directory = directory;
    }

    CompletableFuture<String> start() {
        if (running.getAndSet(true)) {
            return failedFuture(new Refusal(
                    Refusal.Code.CONFLICT, "The stadium is still full from the last drill. It empties by itself."));
        }
        Stadium stadium = new Stadium(crowd, loop);
        Futures.when(
                directory
                        .befriend(stadium.friendships())
                        .thenCompose(befriended -> stadium.fill(nodes, signer))
                        .thenCompose(full -> loop.after(DURATION))
                        .thenCompose(over -> stadium.empty()),
                empty -> running.set(false),
                failure -> {
                    LOG.warn("The stadium drill failed: {}", Futures.message(failure));
                    running.set(false);
                });
        return completedFuture(String.format(
                Locale.US,
                "%,d people are filling a stadium in Barcelona for %s. Each has %d friends there, and moves every %s.",
                crowd.people(),
                Durations.words(DURATION),
                FRIENDS,
                Durations.seconds(Duration.ofMillis(Math.round(crowd.intervalSeconds() * 1000)))));
    }
}

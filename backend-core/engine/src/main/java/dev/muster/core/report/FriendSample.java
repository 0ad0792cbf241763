package dev.muster.core.report;

import static java.time.Duration.ofMillis;

import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import dev.muster.core.people.Directory;
import dev.muster.core.presence.LeaseStore;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.FailureCounter;
import dev.muster.core.telemetry.Telemetry;
import dev.muster.core.text.Hashes;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Estimates how many frames it would take to push each change to every friend, or to every online friend, for the
 * fan-out screen. The engine does neither, so this samples the friends of a user who has just changed state, about
 * twice a second.
 */
@LoopConfined
public final class FriendSample {
    private static final Duration AT_MOST_EVERY = ofMillis(500);
    private static final int KEPT = 120;
    private static final int FRIENDS_READ = 16;

    /** Totals over some changes. */
    public record Sum(long changes, double friends, double onlineFriends) {
        public static final Sum NONE = new Sum(0, 0, 0);

        public Sum plus(Sum other) {
            return new Sum(changes + other.changes, friends + other.friends, onlineFriends + other.onlineFriends);
        }
    }

    private final Directory directory;
    private final LeaseStore leases;
    private final Loop loop;
    private final FailureCounter failures;
    private final Deque<Sum> samples = new ArrayDeque<>();
    private final AtomicBoolean resting = new AtomicBoolean();

    public FriendSample(Directory directory, LeaseStore leases, Loop loop, Telemetry telemetry) {
        failures = telemetry.failures(BackgroundWork.STATISTICS);
        this.directory = directory;
        this.leases = leases;
        this.loop = loop;
    }

    /** May be called from any thread. */
    public void changed(UserId user) {
        if (!resting.getAndSet(true)) {
            loop.when(
                    directory.friends(user).thenCompose(this::measure),
                    this::keep,
                    failures.andThen(failure -> rest()));
        }
    }

    Sum sum() {
        return samples.stream().reduce(Sum.NONE, Sum::plus);
    }

    private CompletableFuture<Sum> measure(Set<UserId> friends) {
        List<UserId> some = friends.stream()
                .sorted(Comparator.comparingLong(friend -> Hashes.of(friend.value())))
                .limit(FRIENDS_READ)
                .toList();
        return Futures.each(some, leases::read).thenApply(readings -> {
            long online = readings.stream()
                    .filter(reading -> reading.leased() != State.OFFLINE)
                    .count();
            return new Sum(1, friends.size(), (double) online * friends.size() / Math.max(1, some.size()));
        });
    }

    private void keep(Sum sample) {
        samples.add(sample);
        if (samples.size() > KEPT) {
            samples.remove();
        }
        rest();
    }

    private void rest() {
        loop.schedule(AT_MOST_EVERY, () -> resting.set(false));
    }
}

package dev.muster.core.riders;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.erasure.UserDataSite;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** All of a live store's lanes. */
public record RiderLanes(List<RiderLane> all, SearchRadii radii) {
    public static RiderLanes from(IntFunction<RiderLane> lane) {
        return new RiderLanes(IntStream.range(0, RiderLane.COUNT).mapToObj(lane).toList(), new SearchRadii());
    }

    public RiderLane of(UserId rider) {
        return all.get(RiderLane.of(rider));
    }

    /** A lane forgets a rider a day after their last ping, and the durable store is then asked. */
    public CompletableFuture<Optional<Ping>> latest(UserId rider, RiderStore store) {
        return of(rider)
                .read(rider)
                .thenCompose(live -> live.isPresent() ? completedFuture(live) : store.latest(rider));
    }

    public UserDataSite userData() {
        return new UserDataSite(
                UserDataSite.Store.LIVE,
                "Rider's state and queued pings",
                rider -> of(rider).entriesOf(rider),
                rider -> of(rider).erase(rider));
    }

    public static Unavailable beingRestored() {
        return new Unavailable("The riders are being restored from the durable store.");
    }
}

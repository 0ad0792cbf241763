package dev.muster.core.riders;

import dev.muster.core.erasure.UserDataSite;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import java.util.List;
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

package dev.muster.core.riders.follow;

import dev.muster.core.bus.TypedBus;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.UserId;
import dev.muster.core.people.People;
import dev.muster.core.riders.RiderLanes;
import dev.muster.core.riders.RiderStore;
import dev.muster.core.telemetry.FailureCounter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** The riders whom one loop's connections follow: the entry to this package. */
@LoopConfined
public final class Following {
    private static final int READ_AT_ONCE = 64;

    /** {@code clock} is the live store's. {@code most} is how many riders one connection may follow. */
    public record Context(
            RiderLanes lanes,
            RiderStore store,
            People people,
            TypedBus bus,
            Clock clock,
            Loop loop,
            FailureCounter failures,
            int most) {}

    private final Context context;
    private final Map<UserId, FollowedRider> followed = new LinkedHashMap<>();

    public Following(Context context) {
        this.context = context;
    }

    public FollowList openList(UserId viewer, Consumer<RiderUpdate> push) {
        return new FollowList(viewer, push, this, context);
    }

    /** Reads every followed rider again. It never fails. */
    public CompletableFuture<Void> reread() {
        return Futures.inBatches(List.copyOf(followed.values()), READ_AT_ONCE, FollowedRider::reread);
    }

    /** Somebody has been erased, so each follower looks again at what they may see. */
    public void fenceChanged() {
        List.copyOf(followed.values()).forEach(FollowedRider::tellListeners);
    }

    FollowedRider of(UserId rider) {
        return followed.computeIfAbsent(rider, first -> new FollowedRider(rider, context));
    }

    void release(UserId rider, Runnable listener) {
        if (of(rider).remove(listener)) {
            followed.remove(rider);
        }
    }
}

package dev.muster.core.people;

import dev.muster.core.bus.TypedBus;
import dev.muster.core.erasure.UserDataSite;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.UserId;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Telemetry;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** Blocking and unblocking on one node. */
@LoopConfined
public final class Blocks {
    private final BlockStore store;
    private final People people;
    private final BooleanSupplier everyNodeEnforces;
    private final Telemetry telemetry;
    private final int limit;
    private final Reservations<UserId> reservations;

    public Blocks(
            BlockStore store,
            People people,
            BooleanSupplier everyNodeEnforces,
            Loop loop,
            Telemetry telemetry,
            int limit) {
        this.store = store;
        this.people = people;
        this.everyNodeEnforces = everyNodeEnforces;
        this.telemetry = telemetry;
        this.limit = limit;
        reservations = new Reservations<>(loop);
    }

    /** A user's blocks, as a place for erasure. After erasing them, it has every node reload the other users' lists. */
    public static UserDataSite userData(BlockStore store, TypedBus bus) {
        UserDataSite rows = store.userData();
        return new UserDataSite(
                rows.store(),
                rows.name(),
                rows.count(),
                user -> store.blocksOf(user)
                        .thenCompose(lists -> rows.erase()
                                .apply(user)
                                .thenCompose(erased -> People.announceErased(user, lists.eitherWay(), bus))));
    }

    /** Only those whom the user has blocked. Nobody is told who has blocked them. */
    public CompletableFuture<List<UserId>> list(UserId user) {
        return store.blocksOf(user)
                .thenApply(lists -> lists.blocked().stream().sorted().toList());
    }

    /** Refused while an older node serves, because the user would believe in a block that it does not honour. */
    public CompletableFuture<Void> block(UserId user, UserId other) {
        checkDiffer(user, other);
        if (!everyNodeEnforces.getAsBoolean()) {
            throw new Refusal(
                    Refusal.Code.CONFLICT, "A block can be made once every node runs a version that has blocks.");
        }
        return reservations.during(
                Map.of(user, other),
                earlier -> store.blocksOf(user).thenCompose(lists -> {
                    if (!Reservations.fits(other, lists.blocked(), earlier.apply(user), limit)) {
                        telemetry.count(Count.BLOCKS_REFUSED);
                        throw Refusal.pastLimit("blocks per user", limit, "limits.friends");
                    }
                    return people.announced(
                            people.fences().guard(List.of(user, other), () -> store.block(user, other)), user, other);
                }));
    }

    /** An erased user's blocks went with them, so there is then nothing to lift. */
    public CompletableFuture<Void> unblock(UserId user, UserId other) {
        checkDiffer(user, other);
        if (people.fences().isClosed(other)) {
            return Futures.done();
        }
        return people.announced(
                people.fences().guard(List.of(user, other), () -> store.unblock(user, other)), user, other);
    }

    private static void checkDiffer(UserId user, UserId other) {
        if (user.equals(other)) {
            throw Refusal.badInput("A user cannot block themselves.");
        }
    }
}

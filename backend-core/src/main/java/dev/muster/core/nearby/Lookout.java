package dev.muster.core.nearby;

import dev.muster.core.model.Futures;
import dev.muster.core.model.Loop;
import dev.muster.core.model.Position;
import dev.muster.core.model.UserId;
import dev.muster.core.people.People;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Works out a viewer's list from the stores, friend by friend: what the pushes to that viewer add up to. */
public final class Lookout {
    private static final int READ_AT_ONCE = 200;

    private final Positions positions;
    private final People people;
    private final Loop loop;
    private final NearbySettings settings;

    public Lookout(Positions positions, People people, Loop loop, NearbySettings settings) {
        this.positions = positions;
        this.people = people;
        this.loop = loop;
        this.settings = settings;
    }

    /** Nearest first. A viewer with no position sees nobody. */
    public CompletableFuture<List<Near>> nearby(UserId viewer) {
        List<Near> found = new ArrayList<>();
        return loop.on(positions.read(viewer))
                .thenCompose(own -> {
                    Fix fix = own.fix();
                    return fix == null
                            ? Futures.done()
                            : people.friends()
                                    .read(viewer)
                                    .thenCompose(friends -> Futures.inBatches(
                                            List.copyOf(friends),
                                            READ_AT_ONCE,
                                            friend -> look(viewer, fix.position(), friend, found)));
                })
                .thenApply(done -> found.stream()
                        .sorted(Near.NEAREST_FIRST)
                        .limit(NearbySettings.MAX_SHOWN)
                        .toList());
    }

    private CompletableFuture<Void> look(UserId viewer, Position from, UserId friend, List<Near> found) {
        return loop.on(positions.read(friend)).thenCompose(reading -> {
            Optional<Near> near = reading.fix() == null || reading.rules() == null
                    ? Optional.empty()
                    : Near.of(
                            friend,
                            reading.fix().position(),
                            reading.rules().sharing().precisionFor(viewer),
                            from,
                            settings.radiusMeters());
            return near.isEmpty()
                    ? Futures.done()
                    : people.profiles()
                            .read(friend)
                            .thenAccept(profile ->
                                    near.filter(any -> !profile.invisible()).ifPresent(found::add));
        });
    }
}

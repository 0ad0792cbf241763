package dev.muster.core.node;

import dev.muster.core.bus.Post;
import dev.muster.core.erasure.Place;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.direct.Audit;
import dev.muster.core.ops.direct.FleetPlaces;
import dev.muster.core.people.Blocks;
import dev.muster.core.people.People;
import dev.muster.core.repair.sweep.SweepLog;
import dev.muster.core.store.DurableStore;
import dev.muster.core.store.LiveStore;
import dev.muster.core.store.UserTable;
import dev.muster.core.threads.ThreadErasure;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Every place that holds a user's data. A feature that stores any must join this list, or erasure will miss it. */
record Catalogue(LiveStore live, DurableStore durable, Post post) {
    List<Place> all(Audit audit, SweepLog sweeps) {
        List<Place> places = new ArrayList<>();
        places.add(new Place(
                Place.Store.LIVE,
                "Account, leases, events and position",
                live.keyspace()::keysOf,
                live.keyspace()::erase));
        places.addAll(new FleetPlaces(live.registry(), live.rosters()).all());
        places.addAll(ownRows());
        places.add(audit.place());
        places.add(sweeps.place());
        return places;
    }

    /** For a write that landed after the erasure had passed. */
    CompletableFuture<Void> eraseAgain(UserId user) {
        return Futures.each(ownRows(), place -> place.erase().apply(user)).thenRun(() -> {});
    }

    private List<Place> ownRows() {
        return Stream.concat(
                        Arrays.stream(UserTable.values()).map(durable::rows),
                        Stream.of(
                                live.lanes().place(),
                                durable.riders().place(),
                                Place.together(List.of(
                                        new ThreadErasure(durable.threads()).place(),
                                        durable.inboxIndex().place(),
                                        durable.invitations().place())),
                                durable.history().place(),
                                People.friendships(durable.directory(), post),
                                Blocks.place(durable.blocks(), post)))
                .toList();
    }
}

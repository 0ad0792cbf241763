package dev.muster.core.node;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.bus.TypedBus;
import dev.muster.core.erasure.UserDataSite;
import dev.muster.core.events.Debt;
import dev.muster.core.fleet.Capability;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.RetryPolicy;
import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.direct.AuditLog;
import dev.muster.core.ops.direct.FleetUserData;
import dev.muster.core.ops.health.IncidentStore;
import dev.muster.core.people.Blocks;
import dev.muster.core.people.People;
import dev.muster.core.repair.sweep.SweepStore;
import dev.muster.core.riders.CrossingJournal;
import dev.muster.core.store.DurableStore;
import dev.muster.core.store.LiveStore;
import dev.muster.core.store.UserTable;
import dev.muster.core.text.Digests;
import dev.muster.core.threads.ThreadErasure;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Every place that holds a user's data. A feature that stores any must join this list, or erasure will miss it. */
record UserDataSites(LiveStore live, DurableStore durable, TypedBus bus) {
    List<UserDataSite> all(AuditLog audit, SweepStore sweeps) {
        FleetUserData fleet = new FleetUserData(live.reports(), live.rosters(), live.leases());
        List<UserDataSite> sites = new ArrayList<>();
        sites.add(new UserDataSite(
                UserDataSite.Store.LIVE,
                "Account, leases, events and position",
                live.keyspace()::keysOf,
                // If the rosters fail, their own site reports it.
                user -> fleet.eraseFromRosters(user)
                        .handle((erased, failure) -> user)
                        .thenCompose(this::resyncIfShown)
                        .thenCompose(owed -> live.keyspace().erase(user))));
        sites.addAll(fleet.all());
        sites.addAll(ownRows());
        sites.add(audit.userData());
        sites.add(sweeps.userData());
        sites.add(new IncidentStore(durable.archive()).userData(audit.clock()));
        return sites;
    }

    /** Deletes a user's rows again, after a write landed behind their erasure. */
    CompletableFuture<Void> eraseAgain(UserId user) {
        return Futures.each(ownRows(), userData -> userData.erase().apply(user)).thenRun(() -> {});
    }

    /** No event may name an erased user, so a receiver that holds them as online learns otherwise from a resync. */
    private CompletableFuture<Void> resyncIfShown(UserId user) {
        return live.leases()
                .read(user)
                .thenApply(found -> found.account() != null
                        && (found.account().state() != State.OFFLINE
                                || found.account().unsent()))
                // Another program's key of the same name was never an account.
                .exceptionallyCompose(
                        failure -> RetryPolicy.mayPass(failure) ? failedFuture(failure) : completedFuture(false))
                .thenCompose(shown -> !shown
                        ? Futures.done()
                        : live.registry()
                                .memberList()
                                .thenCompose(fleet -> fleet.anyListedHas(Capability.EVENTS)
                                        ? live.debts()
                                                .add(new Debt(
                                                        Debt.Kind.RESYNC, Digests.key("erasure", fleet.at()), null))
                                        : Futures.done()));
    }

    private List<UserDataSite> ownRows() {
        return Stream.concat(
                        Arrays.stream(UserTable.values()).map(durable::rows),
                        Stream.of(
                                live.lanes().userData(),
                                UserDataSite.together(List.of(
                                        durable.riders().userData(),
                                        new CrossingJournal(durable.archive()).userData())),
                                UserDataSite.together(List.of(
                                        new ThreadErasure(durable.threads()).userData(),
                                        durable.inboxIndex().userData(),
                                        durable.invitations().userData())),
                                durable.history().userData(),
                                durable.searchIndex().userData(),
                                UserDataSite.together(List.of(
                                        durable.sessions().userData(),
                                        durable.notifications().userData())),
                                People.friendships(durable.directory(), bus),
                                Blocks.userData(durable.blocks(), bus)))
                .toList();
    }
}

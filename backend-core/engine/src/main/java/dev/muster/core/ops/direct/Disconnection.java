package dev.muster.core.ops.direct;

import static java.time.Duration.ofMillis;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.fleet.Member;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.Cause;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.Route;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.presence.AccountSnapshot;
import dev.muster.core.presence.DisconnectRequest;
import dev.muster.core.presence.LeaseStore;
import dev.muster.core.presence.SettleHandler;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Ends one device's connection: through its node, or in the store if that node is dead. */
record Disconnection(OpsStores opsStores, Loop loop, UserId user, DeviceId device) {
    private static final Duration LOOK_EVERY = ofMillis(200);
    private static final int LOOKS = 20;

    CompletableFuture<Void> run() {
        return opsStores
                .registry()
                .memberList()
                .thenCompose(memberList -> route().thenCompose(found -> {
                    Route route = found.orElseThrow(
                            () -> new Refusal(Refusal.Code.NOT_FOUND, "That device is not connected."));
                    if (memberList.isAlive(route.node())) {
                        return ask(route, LOOKS);
                    }
                    Instant heardAt = memberList
                            .member(route.node())
                            .map(Member::lastBeat)
                            .orElse(memberList.at());
                    SettleHandler settleHandler = opsStores.repairer().settleHandler();
                    return opsStores
                            .leases()
                            .release(new LeaseStore.Claim(user, device, route), heardAt, Cause.REMOVED, false)
                            .thenCompose(settleHandler::follow);
                }));
    }

    /** The message may be lost, so it is sent until the store shows that it arrived. */
    private CompletableFuture<Void> ask(Route route, int looks) {
        return opsStores
                .bus()
                .publish(DisconnectRequest.inbox(route.node()), new DisconnectRequest(route.connection()))
                .thenCompose(sent -> loop.call(() -> loop.after(LOOK_EVERY)))
                .thenCompose(waited -> route())
                .thenCompose(now -> !now.equals(Optional.of(route))
                        ? Futures.done()
                        : looks > 1
                                ? ask(route, looks - 1)
                                : failedFuture(new Unavailable(
                                        route.node().name() + " has been asked, and has not yet ended the lease.")));
    }

    private CompletableFuture<Optional<Route>> route() {
        return opsStores
                .leases()
                .inspect(user, Set.of(device))
                .thenApply(account -> account.device(device)
                        .filter(AccountSnapshot.Device::hasLease)
                        .map(found -> requireNonNullElse(found.route(), Route.UNREADABLE)));
    }
}

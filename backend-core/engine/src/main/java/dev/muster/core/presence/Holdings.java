package dev.muster.core.presence;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.bus.Post;
import dev.muster.core.erasure.Fences;
import dev.muster.core.fleet.Membership;
import dev.muster.core.fleet.Rosters;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Gathering;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.Route;
import dev.muster.core.model.State;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.telemetry.Telemetry;
import it.unimi.dsi.fastutil.longs.Long2ObjectLinkedOpenHashMap;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** The leases that one node holds. It belongs to the node's loop. */
public final class Holdings {
    private static final int RESTORED_AT_ONCE = 10_000;

    /** Writes are gathered for 30 ms of the default lease. */
    private static final int GATHERINGS_PER_LEASE = 2_000;

    private final Membership membership;
    private final Post post;
    private final Loop loop;
    private final Telemetry telemetry;
    private final PresenceSettings settings;
    private final LeaseDesk desk;
    private final Map<Long, Holding> byConnection = new Long2ObjectLinkedOpenHashMap<>();
    private final Gathering gathering;
    private final Set<Holding> owing = new HashSet<>();
    private final Map<Long, CompletableFuture<Void>> releasing = new LinkedHashMap<>();
    private long lastConnection;

    public Holdings(
            Leases leases,
            Rosters rosters,
            Settler settler,
            Membership membership,
            Post post,
            Loop loop,
            Telemetry telemetry,
            PresenceSettings settings) {
        this.membership = membership;
        this.post = post;
        this.loop = loop;
        this.telemetry = telemetry;
        this.settings = settings;
        gathering = new Gathering(loop, settings.lease().dividedBy(GATHERINGS_PER_LEASE));
        desk = new LeaseDesk(leases, rosters, settler, membership, post, loop, telemetry, settings.maxDevices());
    }

    public CompletableFuture<Void> start() {
        return CompletableFuture.allOf(
                post.subscribe(
                        LeaseDesk.Replaced.inbox(membership.self()),
                        message -> held(message.connection()).ifPresent(Holding::replaced)),
                post.subscribe(
                        Removal.inbox(membership.self()),
                        message -> held(message.connection()).ifPresent(Holding::removed)));
    }

    /** Ends every connection that said hello before its user was erased. */
    public void removeErased(Fences fences) {
        all().stream()
                .filter(holding -> fences.isErasedSince(
                        holding.claim().user(), holding.claim().route().connectedAt()))
                .toList()
                .forEach(Holding::removed);
    }

    /** Takes a lease for a connection that has said hello. If it is refused, the holder is ended before this completes. */
    public CompletableFuture<Holding> take(UserId user, DeviceId device, State state, Holder holder) {
        if (membership.isStoreAway()) {
            return failedFuture(new Unavailable("The live store cannot be reached."));
        }
        lastConnection = Math.max(lastConnection + 1, Clock.micros(clock().now()));
        Holding holding = new Holding(
                this, new Leases.Claim(user, device, new Route(membership.self(), lastConnection)), state, holder);
        byConnection.put(lastConnection, holding);
        return holding.take().thenApply(taken -> holding);
    }

    /** Every lease that has not been released, including those in their grace period. */
    public Collection<Holding> all() {
        return Collections.unmodifiableCollection(byConnection.values());
    }

    public CompletableFuture<Void> restore() {
        return Futures.inBatches(List.copyOf(all()), RESTORED_AT_ONCE, Holding::restore);
    }

    /** Releases every lease, and completes when each last seen is saved. */
    public CompletableFuture<Void> releaseAll() {
        return Futures.each(List.copyOf(all()), Holding::stop).thenCompose(stopped -> released());
    }

    /** Completes when the releases that have begun are over. */
    public CompletableFuture<Void> released() {
        return Futures.all(List.copyOf(releasing.values())).thenRun(() -> {});
    }

    public PresenceSettings settings() {
        return settings;
    }

    private Optional<Holding> held(long connection) {
        return Optional.ofNullable(byConnection.get(connection));
    }

    void ended(Holding holding, CompletableFuture<Void> gone) {
        long connection = holding.claim().route().connection();
        byConnection.remove(connection);
        releasing.put(connection, gone);
        Futures.when(gone, done -> releasing.keySet().remove(connection), neverFails -> {});
    }

    /** Keeps writing a lease whose last write failed. However many fail, it has one job in the backlog. */
    void owe(Holding holding) {
        if (owing.add(holding)) {
            loop.execute(() ->
                    Futures.when(holding.restore(), paid -> owing.remove(holding), refused -> owing.remove(holding)));
        }
    }

    Gathering gathering() {
        return gathering;
    }

    LeaseDesk desk() {
        return desk;
    }

    Loop loop() {
        return loop;
    }

    Clock clock() {
        return membership.clock();
    }

    Telemetry telemetry() {
        return telemetry;
    }
}

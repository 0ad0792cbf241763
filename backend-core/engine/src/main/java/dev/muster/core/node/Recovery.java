package dev.muster.core.node;

import static java.time.Duration.ofMillis;

import dev.muster.core.fleet.StoreIncident;
import dev.muster.core.gateway.Features;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.SingleFlight;
import dev.muster.core.model.UserId;
import dev.muster.core.presence.PresenceSettings;
import dev.muster.core.shard.Shard;
import dev.muster.core.shard.ShardMap;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.FailureCounter;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/**
 * What one loop of a node does when a shard or the bus may have lost something. To <b>restore</b> is to write back what this node
 * holds. To <b>re-read</b> is to read again what its clients watch. Each shard's share is dealt with by itself, and
 * requests that pile up share one run.
 *
 * <p>This class holds the actions, and {@code fleet.ShardMonitor} the states. {@code docs/architecture.md} has the diagram,
 * under Recovery.
 */
@LoopConfined
final class Recovery {
    /** Longer than one step of a reaper takes. */
    private static final Duration AFTER_A_REAPERS_STEP = ofMillis(250);

    /** The recovery of one shard's users. */
    private final class Share {
        final SingleFlight<Void> restore = new SingleFlight<>(loop, this::restore, failures);
        final SingleFlight<Void> reread = new SingleFlight<>(loop, () -> rereadUsers(users()), failures);
        Shard shard;
        Loop.Timer secondPass = Loop.Timer.NONE;

        Share(Shard shard) {
            this.shard = shard;
        }

        /** The second pass, when the doubt ends, picks up what the other nodes have restored. */
        void startWith(SingleFlight<Void> first) {
            first.request();
            secondPass.cancel();
            secondPass = loop.schedule(doubtLasts, reread::request);
        }

        /** Restoring a watch, or a connected user's rules, reads it too. */
        private CompletableFuture<Void> restore() {
            if (isMain) {
                telemetry.count(Count.RESTORES);
                features.fences().restore(shard);
            }
            features.nearby().restore(users());
            return features.presence()
                    .restore(shard)
                    .thenCompose(restored -> CompletableFuture.allOf(
                            features.people().reread(users()),
                            features.nearby().reread(users()),
                            features.rooms().reread(users()),
                            features.following().reread(),
                            features.messaging().mailboxes().reread(users())));
        }

        private Predicate<UserId> users() {
            return shards.usersOf(shard);
        }
    }

    private final Features features;
    private final ShardMap shards;
    private final Loop loop;
    private final boolean isMain;
    private final Telemetry telemetry;
    private final FailureCounter failures;
    private final Duration doubtLasts;
    private final SingleFlight<Void> rereadAll;
    private final Map<Integer, Share> shares = new HashMap<>();
    private Loop.Timer lastPass = Loop.Timer.NONE;

    /** {@code doubtLasts} is how long the other nodes are given to restore theirs. The main loop also looks after the fences. */
    Recovery(Features features, ShardMap shards, Loop loop, boolean isMain, Telemetry telemetry, Duration doubtLasts) {
        this.features = features;
        this.isMain = isMain;
        this.shards = shards;
        this.loop = loop;
        this.telemetry = telemetry;
        this.doubtLasts = doubtLasts;
        failures = telemetry.failures(BackgroundWork.RECOVERY);
        rereadAll = new SingleFlight<>(
                loop,
                () -> CompletableFuture.allOf(
                        isMain ? features.fences().reread() : Futures.done(), rereadUsers(any -> true)),
                failures);
    }

    /**
     * A shard that has lost nothing needs no restore: each write that failed is being retried already. But if it was away
     * for long enough that leases ran out, their users missed what was routed to them before they were taken again.
     */
    void shardRecovered(StoreIncident incident) {
        PresenceSettings times = features.presence().settings();
        Share share = shareOf(incident.shard());
        if (incident.lostWrites()) {
            share.startWith(share.restore);
        } else if (incident.length().compareTo(times.lease().minus(times.lateAfter())) > 0) {
            share.startWith(share.reread);
        }
    }

    /** For a node that a reaper has taken for dead. The reaper may be in the middle of a step, so two more passes follow. */
    void restoreAfterSuspicion() {
        restoreAll();
        reread();
        loop.schedule(AFTER_A_REAPERS_STEP, this::restoreAll);
        lastPass.cancel();
        lastPass = loop.schedule(doubtLasts, this::restoreAll);
    }

    void reread() {
        rereadAll.request();
    }

    private void restoreAll() {
        shards.shards().forEach(shard -> shareOf(shard).restore.request());
    }

    private CompletableFuture<Void> rereadUsers(Predicate<UserId> users) {
        telemetry.count(Count.REREADS, isMain ? 1 : 0);
        return CompletableFuture.allOf(
                features.people().reread(users),
                features.presence().reread(users),
                features.nearby().reread(users),
                features.rooms().reread(users),
                features.following().reread(),
                features.messaging().mailboxes().reread(users));
    }

    private Share shareOf(Shard shard) {
        Share share = shares.computeIfAbsent(shard.firstSlot(), first -> new Share(shard));
        share.shard = shard;
        return share;
    }
}

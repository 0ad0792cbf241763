package dev.muster.core.presence;

import static java.time.Duration.ofMillis;

import dev.muster.core.bus.TypedBus;
import dev.muster.core.fleet.Capability;
import dev.muster.core.fleet.LoopContext;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.NodeId;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Publishes changes to the nodes that watch their users. A node's workers gather those for each other node into one
 * message, because a publish costs far more than a change in it. The watcher's debounce is shortened by the wait.
 */
public final class ChangePublisher {
    private static final Duration LONGEST_WAIT = ofMillis(100);
    private static final int FULL = 200;

    /** How a worker gathers. Whichever opens a batch sets its timer. */
    private record Gathering(ChangeBatches batches, LoopContext context, Loop loop, Duration time) {}

    private final TypedBus bus;
    private final Telemetry telemetry;
    private final @Nullable Gathering gathering;

    private ChangePublisher(TypedBus bus, Telemetry telemetry, @Nullable Gathering gathering) {
        this.bus = bus;
        this.telemetry = telemetry;
        this.gathering = gathering;
    }

    /** For repairs, which take one user after another and would be slowed by each wait. */
    public static ChangePublisher atOnce(TypedBus bus, Telemetry telemetry) {
        return new ChangePublisher(bus, telemetry, null);
    }

    public static ChangePublisher gathering(
            SharedPresence shared,
            Duration debounce,
            LoopContext context,
            TypedBus bus,
            Loop loop,
            Telemetry telemetry) {
        Duration time = Collections.min(List.of(LONGEST_WAIT, debounce.dividedBy(2)));
        return new ChangePublisher(bus, telemetry, new Gathering(shared.changes, context, loop, time));
    }

    /** Tries once. It may be called from any thread. */
    CompletableFuture<Void> publish(NodeId node, PresenceChange change) {
        Gathering how = gathering;
        if (how == null || !how.context().memberList().has(node, Capability.GATHERED_CHANGES)) {
            return send(node, change, 1);
        }
        ChangeBatches.Place place =
                how.batches().add(node, change, how.loop().clock().nanos());
        if (place.number() == 1) {
            how.loop().schedule(how.time(), () -> flush(how, node, place.batch()));
        } else if (place.number() == FULL) {
            flush(how, node, place.batch());
        }
        return place.batch().published;
    }

    private void flush(Gathering how, NodeId node, ChangeBatches.Batch batch) {
        if (how.batches().close(node, batch)) {
            Futures.when(
                    Futures.attempt(
                            () -> send(node, batch.message(how.loop().clock().nanos()), batch.size())),
                    batch.published::complete,
                    batch.published::completeExceptionally);
        }
    }

    private CompletableFuture<Void> send(NodeId node, PresenceChange message, int changes) {
        telemetry.count(Count.CHANGE_PUBLISHES);
        telemetry.count(Count.CHANGES_PUBLISHED, changes);
        return bus.publish(PresenceChange.inbox(node), message);
    }
}

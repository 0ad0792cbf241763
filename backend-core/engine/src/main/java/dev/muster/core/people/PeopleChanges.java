package dev.muster.core.people;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.bus.Topic;
import dev.muster.core.bus.TypedBus;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.UserId;
import dev.muster.core.telemetry.Level;
import dev.muster.core.telemetry.Telemetry;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells the nodes that a user's profile, friends or blocks have changed. A change that takes access away goes to every node,
 * so that privacy never depends on finding the right ones. Any other goes only to the nodes that hold what changed.
 */
public final class PeopleChanges {
    private static final Topic<Changed> EVERY_NODE = new Topic<>("people", Changed.class).redundantly();

    /** Tells a node which users' profiles to reload, and which users' friends and blocks. */
    record Changed(List<UserId> profiles, List<UserId> friends) {}

    /** Finds the nodes that watch a user, or that hold one of their devices. */
    public interface Holders {
        /** For a process that cannot tell. */
        Holders UNKNOWN = user -> completedFuture(Optional.empty());

        /** Empty if the answer could be incomplete. It is called on the loop. */
        CompletableFuture<Optional<Set<NodeId>>> of(UserId user);
    }

    private final Holders holders;
    private final @Nullable NodeId self;
    private final TypedBus bus;
    private final Telemetry telemetry;

    /** {@code self} is null for a process that is no node. */
    public PeopleChanges(Holders holders, @Nullable NodeId self, TypedBus bus, Telemetry telemetry) {
        this.holders = holders;
        this.self = self;
        this.bus = bus;
        this.telemetry = telemetry;
    }

    CompletableFuture<Void> listen(Consumer<Changed> listener, Runnable onGap) {
        return CompletableFuture.allOf(
                bus.subscribe(EVERY_NODE, listener, onGap),
                self == null ? Futures.done() : bus.subscribe(inbox(self), listener, onGap));
    }

    /** Tries once. */
    CompletableFuture<Void> publish(Changed changed) {
        return publish(changed, bus);
    }

    static CompletableFuture<Void> publish(Changed changed, TypedBus bus) {
        return bus.publish(EVERY_NODE, changed);
    }

    void tellEveryNode(Changed changed) {
        bus.tellOtherLoops(EVERY_NODE, changed);
        bus.send(EVERY_NODE, changed);
    }

    void tellHolders(Changed changed) {
        bus.tellOtherLoops(EVERY_NODE, changed);
        List<UserId> users = Stream.concat(changed.profiles().stream(), changed.friends().stream())
                .toList();
        CompletableFuture<Void> told = Futures.each(users, holders::of).handle((found, failure) -> {
            if (failure != null || found.stream().anyMatch(Optional::isEmpty)) {
                bus.send(EVERY_NODE, changed);
            } else {
                found.stream()
                        .flatMap(nodes -> nodes.orElseThrow().stream())
                        .distinct()
                        .forEach(node -> bus.send(inbox(node), changed));
            }
            return null;
        });
        Futures.detach(telemetry.during(Level.UNANNOUNCED, told));
    }

    private static Topic<Changed> inbox(NodeId node) {
        return Topic.inbox(node, "people", Changed.class).redundantly();
    }
}

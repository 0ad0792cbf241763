package dev.muster.core.nearby;

import dev.muster.core.model.NodeId;
import dev.muster.core.model.Position;
import dev.muster.core.model.UserId;
import java.time.Instant;
import java.util.Comparator;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A user's position at one version, as it travels between nodes and as a node remembers it. Released nodes read these field names.
 *
 * @param spot null when they no longer have a position
 * @param counter the node that counts the user on the heatmap: one of those that hold their devices
 * @param held whether a cell's cap held it back, so that it is late on purpose; null from a released node, which does not say
 */
record PositionUpdate(
        UserId user,
        long version,
        @Nullable LivePosition spot,
        @Nullable NodeId counter,
        @Nullable Boolean held) {
    PositionUpdate(UserId user, long version, @Nullable LivePosition spot, @Nullable NodeId counter) {
        this(user, version, spot, counter, false);
    }
    /** A position, the version of the rules that govern it, and when it expires by the store's clock. */
    record LivePosition(Position position, long rulesVersion, Instant until) {}

    static PositionUpdate of(UserId user, long version, @Nullable Fix fix, Set<NodeId> holders, Instant now) {
        LivePosition spot =
                fix == null ? null : new LivePosition(fix.position(), fix.rulesVersion(), now.plus(fix.left()));
        return new PositionUpdate(
                user,
                version,
                spot,
                holders.stream().min(Comparator.comparing(NodeId::toString)).orElse(null));
    }

    PositionUpdate heldBack() {
        return new PositionUpdate(user, version, spot, counter, true);
    }

    @Nullable
    Position position() {
        return spot == null ? null : spot.position();
    }
}

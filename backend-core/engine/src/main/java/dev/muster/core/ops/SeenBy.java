package dev.muster.core.ops;

import dev.muster.core.model.SchemaName;
import dev.muster.core.model.UserId;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A user as another sees them, and why. It holds no coordinates and no distance.
 *
 * @param state {@code online}, {@code away}, {@code offline} or {@code unknown}
 * @param nearbyReason the first thing that keeps the user off the viewer's list, or that nothing does
 */
@SchemaName("SeenBy")
public record SeenBy(
        UserId user,
        UserId viewer,
        String state,
        @Nullable Instant lastSeen,
        String presenceReason,
        boolean nearby,
        String nearbyReason) {}

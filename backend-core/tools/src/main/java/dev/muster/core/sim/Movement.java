package dev.muster.core.sim;

import dev.muster.core.model.Position;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** How one simulated person moves. */
interface Movement {
    /**
     * Returns where they are at a time, which is {@code elapsed} after the last that was asked about. Returns null while
     * their city's streets are still being read.
     */
    @Nullable
    Position next(Instant at, Duration elapsed);
}

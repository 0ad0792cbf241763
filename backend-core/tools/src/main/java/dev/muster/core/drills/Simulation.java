package dev.muster.core.drills;

import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * What is made up in the demo.
 *
 * @param size such as "10,000 simulated users, sized for 2 cores"
 * @param past null if the demo has no history from before its start
 */
public record Simulation(String size, @Nullable Past past) {
    /**
     * A simulated week.
     *
     * @param until all history before this is simulated, and all since has really happened
     * @param stored completes when the whole week has been written, which goes on in the background
     */
    public record Past(Instant until, CompletableFuture<Void> stored) {}
}

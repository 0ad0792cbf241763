package dev.muster.core.nearby;

import dev.muster.core.model.Position;
import java.time.Duration;
import java.time.Instant;

/**
 * A user's position in the cache.
 *
 * @param at when the device measured it, to the millisecond
 * @param version outranks every earlier fix and rules of this user
 * @param rulesVersion of the rules in force
 * @param left how long it had to live when the store answered
 */
public record Fix(Position position, Instant at, long version, long rulesVersion, Duration left) {}

package dev.muster.core.nearby;

import dev.muster.core.model.Position;
import java.time.Duration;
import java.time.Instant;

/**
 * A user's position as the live store holds it.
 *
 * @param at when the device measured it, to the millisecond
 * @param version higher than that of every earlier fix and rules of this user
 * @param rulesVersion the version of the sharing rules in force
 * @param left its time to live when the store answered
 */
public record Fix(Position position, Instant at, long version, long rulesVersion, Duration left) {}

package dev.muster.core.fleet;

import java.time.Duration;

/**
 * A time in which the live store was away or unreliable.
 *
 * @param length from the last check that found it well to the one that found it back
 * @param lostWrites whether it lost data or changed a primary, as against only being away
 */
public record StoreIncident(Duration length, boolean lostWrites) {}
